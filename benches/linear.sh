#!/usr/bin/env bash
# Times one changed instruction in the middle of many loops, and of many calls.
# Usage: benches/linear.sh     after ./dev build; it needs GNU time
set -euo pipefail
llrefine=${LLREFINE:-$(cd "$(dirname "$0")/.." && pwd)/target/release/llrefine}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Loops in a row with one bound. Each reads and writes an array, and hands its sum on to the next.
loops() {
    awk -v count="$1" -v middle="$2" 'BEGIN {
        print "define i32 @f(ptr %p, i64 %n, i32 %total0) {\nloop0:\n  br label %loop1"
        for (i = 1; i <= count; i++) {
            body = "loop#:\n  %i# = phi i64 [0, %loop@], [%next#, %loop#]\n" \
                "  %sum# = phi i32 [%total@, %loop@], [%total#, %loop#]\n" \
                "  %q# = getelementptr inbounds i32, ptr %p, i64 %i#\n  %x# = load i32, ptr %q#\n" \
                "  %y# = " (i == int(count / 2) ? middle : "mul i32 %x#, 8") "\n" \
                "  %total# = add i32 %sum#, %y#\n  store i32 %total#, ptr %q#\n  %next# = add nuw i64 %i#, 1\n" \
                "  %more# = icmp ult i64 %next#, %n\n  br i1 %more#, label %loop#, label %loop" (i + 1)
            gsub("#", i, body)
            gsub("@", i - 1, body)
            print body
        }
        printf "loop%d:\n  ret i32 %%total%d\n}\n", i, count
    }'
}

# Calls that may read and write anything. Each takes what follows from the one before.
calls() {
    awk -v count="$1" -v middle="$2" 'BEGIN {
        print "declare i32 @g(ptr, i32)\ndefine i32 @f(ptr %p, i32 %x1) {"
        for (i = 1; i <= count; i++) {
            body = "  %y# = " (i == int(count / 2) ? middle : "mul i32 %x#, 8") "\n  %x" (i + 1) " = call i32 @g(ptr %p, i32 %y#)"
            gsub("#", i, body)
            print body
        }
        printf "  ret i32 %%x%d\n}\n", i
    }'
}

measure() {
    local shape=$1 count=$2
    "$shape" "$count" 'mul i32 %x#, 8' >source.ll
    "$shape" "$count" 'shl i32 %x#, 3' >target.ll
    command time -q -o usage -f '%e %M' "$llrefine" check source.ll target.ll --no-config --timeout 60 >report 2>/dev/null || true
    awk -v count="$count" -v shape="$shape" -v verdict="$(awk -F': ' 'NR == 1 { print $2 }' report)" \
        '{ printf "%6d %-6s %-10s %8.2f %8.1f\n", count, shape, verdict, $1, $2 / 1024 }' usage
}

printf '%13s %-10s %8s %8s\n' '' verdict seconds 'peak MB'
for count in 10 100 1000; do measure loops "$count"; done
for count in 400 4000 40000; do measure calls "$count"; done
