#!/usr/bin/env bash
# Times `llrefine run` beside `lli -force-interpreter`, on C programs that both must finish with the same output.
# Usage: benches/interpreter.sh     after ./dev build; it needs clang-22 and GNU time
set -euo pipefail
llrefine=${LLREFINE:-$(cd "$(dirname "$0")/.." && pwd)/target/release/llrefine}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cat >sieve.c <<'END'
int printf(const char *, ...);
static char composite[400000];
int main(void) {
    int count = 0;
    for (int i = 2; i < 400000; i++) {
        if (composite[i]) continue;
        count++;
        for (int j = 2 * i; j < 400000; j += i) composite[j] = 1;
    }
    printf("%d\n", count);
}
END
cat >calls.c <<'END'
int printf(const char *, ...);
static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
int main(void) { printf("%d\n", fibonacci(27)); }
END
cat >floats.c <<'END'
int printf(const char *, ...);
static double a[70][70], b[70][70];
int main(void) {
    double sum = 0;
    for (int i = 0; i < 70; i++)
        for (int j = 0; j < 70; j++) a[i][j] = i / (j + 1.0), b[i][j] = j / (i + 3.0);
    for (int i = 0; i < 70; i++)
        for (int j = 0; j < 70; j++)
            for (int k = 0; k < 70; k++) sum += a[i][k] * b[k][j];
    printf("%f\n", sum);
}
END

# Prints the processor time and the peak memory, and leaves the output in the file that is named first.
measure() {
    /usr/bin/time --format '%U s, %M KB' --output time "${@:2}" >"$1" 2>/dev/null
    cat time
}

echo '| Program | llrefine run | lli -force-interpreter |'
echo '|---|---|---|'
for program in sieve calls floats; do
    clang-22 -O0 -ffp-contract=off -S -emit-llvm "$program.c"
    echo "| $program | $(measure ours "$llrefine" run "$program.ll") | $(measure theirs lli-22 -force-interpreter "$program.ll") |"
    cmp ours theirs
done
