#!/usr/bin/env bash
# Times one changed instruction in functions of growing length: once changed validly, and once not.
# Each is timed with `!noundef` loads, and with plain ones, whose values may be undef.
# Usage: benches/large.sh [INSTRUCTIONS...]     after ./dev build; it needs GNU time
set -euo pipefail
llrefine=${LLREFINE:-$(cd "$(dirname "$0")/.." && pwd)/target/release/llrefine}
(($#)) || set -- 1000 10000
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# A chain in which every value is used, with loads and stores. The instruction in the middle, and what follows
# each load, are given.
generate() {
    awk -v count="$1" -v middle="$2" -v metadata="$3" 'BEGIN {
        print "define i32 @f(i32 noundef %v0, i32 noundef %y, ptr noundef %p) {"
        split("add nsw,xor,mul,sub,xor,add", ops, ",")
        for (i = 1; size < count; i++) {
            if (size >= count / 2 && !changed++) {
                printf "  %%any = or i32 %%v%d, %%y\n  %%both = and i32 %%v%d, %%y\n", i - 1, i - 1
                gsub("PREVIOUS", "%v" (i - 1), middle)
                printf "  %%v%d = %s\n", i, middle
                size += 3
            } else if (i % 50 == 0) {
                printf "  %%q%d = getelementptr inbounds i32, ptr %%p, i64 %d\n", i, i / 50 % 16
                printf "  %%l%d = load i32, ptr %%q%d%s\n  store i32 %%v%d, ptr %%q%d\n", i, i, metadata, i - 1, i
                printf "  %%v%d = xor i32 %%v%d, %%l%d\n", i, i - 1, i
                size += 4
            } else {
                other = i % 6 == 2 ? 2 * i + 1 : i % 6 == 0 ? 1 : i % 6 == 3 ? "%y" : i > 7 ? "%v" (i - 7) : "%y"
                printf "  %%v%d = %s i32 %%v%d, %s\n", i, ops[i % 6 + 1], i - 1, other
                size++
            }
        }
        printf "  ret i32 %%v%d\n}\n", i - 1
    }'
}

measure() {
    local count=$1 loads=$2 metadata=$3 change
    generate "$count" 'add i32 %any, %both' "$metadata" >source.ll
    for change in 'add i32 PREVIOUS, %y' 'sub i32 PREVIOUS, %y'; do
        generate "$count" "$change" "$metadata" >target.ll
        command time -q -o usage -f '%e %M' "$llrefine" check source.ll target.ll --no-config --timeout 20 >report 2>/dev/null || true
        awk -v count="$count" -v loads="$loads" -v verdict="$(awk -F': ' 'NR == 1 { print $2 }' report)" \
            '{ printf "%12d  %-8s %-10s %8.2f %8.1f\n", count, loads, verdict, $1, $2 / 1024 }' usage
    done
}

printf '%12s  %-8s %-10s %8s %8s\n' instructions loads verdict seconds 'peak MB'
for count; do
    measure "$count" noundef ', !noundef !{}'
    measure "$count" plain ''
done
