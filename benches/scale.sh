#!/usr/bin/env bash
# Gates generated corpora of growing size, to show that time is linear in the count and memory flat.
# Then kills a run with SIGKILL, and checks that the next one finds every finished result in the cache.
# Usage: benches/scale.sh [PAIRS...]     after ./dev build; it needs GNU time
set -euo pipefail
llrefine=${LLREFINE:-$(cd "$(dirname "$0")/.." && pwd)/target/release/llrefine}
(($#)) || set -- 2500 5000 10000 20000
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Every pair is different. One in a hundred is a miscompile, and says so.
generate() {
    rm -rf corpus cache
    mkdir corpus
    awk -v pairs="$1" 'BEGIN {
        for (i = 1; i <= pairs; i++) {
            file = sprintf("corpus/%06d.srctgt.ll", i)
            wrong = i % 100 == 0
            printf "; EXPECT: %s\n", wrong ? "incorrect" : "correct" > file
            printf "define i32 @src(i32 %%x) {\n  %%a = add i32 %%x, %d\n  %%b = mul i32 %%a, 2\n  ret i32 %%b\n}\n", i > file
            printf "define i32 @tgt(i32 %%x) {\n  %%a = shl i32 %%x, 1\n  %%b = add %s i32 %%a, %d\n  ret i32 %%b\n}\n", wrong ? "nsw" : "", 2 * i > file
            close(file)
        }
    }'
}

gate=("$llrefine" gate corpus --no-config --cache cache --format json)

measure() {
    command time -o usage -f '%e %U %S %M' "${gate[@]}" >report.json 2>/dev/null
    awk -v pairs="$1" -v run="$2" '{
        printf "%8d  %-5s %8.2f %8.2f %12.3f %9.1f\n", pairs, run, $1, $2 + $3, 1000 * ($2 + $3) / pairs, $4 / 1024
    }' usage
}

printf '%8s  %-5s %8s %8s %12s %9s\n' pairs cache 'wall s' 'CPU s' 'CPU ms/pair' 'peak MB'
for pairs; do
    generate "$pairs"
    measure "$pairs" cold
    measure "$pairs" warm
done

rm -rf cache
mkdir cache
"${gate[@]}" >/dev/null 2>&1 &
run=$!
while kill -0 "$run" && (($(find cache -type f | wc -l) < pairs / 3)); do sleep 0.1; done
kill -KILL "$run"
wait "$run" 2>/dev/null || true
finished=$(grep -rl '{"result":' cache | wc -l)
"${gate[@]}" >report.json 2>/dev/null
resumed=$(grep -c '"cached": true' report.json)
echo "killed with $finished of $pairs results finished; the next run took $resumed from the cache"
((resumed == finished))
