#!/usr/bin/env bash
# Times --each-pass on modules of many small functions, and a plain check of a long chain of calls that has not changed.
# Usage: benches/each_pass.sh [COUNT...]     after ./dev build; it needs GNU time
set -euo pipefail
llrefine=${LLREFINE:-$(cd "$(dirname "$0")/.." && pwd)/target/release/llrefine}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Each function has work for SROA and InstCombine, and calls the one before.
chain() {
    awk -v count="$1" 'BEGIN {
        print "declare i32 @f0(i32)"
        for (i = 1; i <= count; i++) {
            printf "define i32 @f%d(i32 noundef %%x) noinline {\n  %%slot = alloca i32\n  store i32 %%x, ptr %%slot\n", i
            printf "  %%y = load i32, ptr %%slot\n  %%z = mul i32 %%y, 8\n  %%w = add i32 %%z, %d\n", i
            printf "  %%r = call i32 @f%d(i32 %%w)\n  ret i32 %%r\n}\n", i - 1
        }
    }'
}

measure() {
    local count=$1 name=$2
    shift 2
    command time -q -o usage -f '%e %U %S %M' "$llrefine" check module.ll "$@" --no-config >report 2>/dev/null || true
    awk -v count="$count" -v name="$name" -v proved="$(grep -c '^@.*: correct' report)" \
        '{ printf "%9d %-10s %7d %8.2f %8.2f %8.1f\n", count, name, proved, $1, $2 + $3, $4 / 1024 }' usage
}

(($#)) || set -- 100 1000 10000
printf '%9s %-10s %7s %8s %8s %8s\n' functions '' proved seconds CPU 'peak MB'
for count; do
    chain "$count" >module.ll
    measure "$count" each-pass --passes 'default<O2>' --each-pass
    measure "$count" one --passes 'default<O2>' --each-pass --function f1
    measure "$count" unchanged module.ll
done
