#!/usr/bin/env bash
# Takes the loops in loops.c through Clang's -O3 with --each-pass, for SSE2 and for AVX2.
# Usage: benches/loops.sh [OPTION...]     after ./dev build; the options go to `llrefine check`
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for vectors in sse2 avx2; do
    clang-22 -O3 "-m$vectors" -S -emit-llvm -Xclang -disable-llvm-passes loops.c -o "$work/$vectors.ll"
    "${LLREFINE:-../target/release/llrefine}" check "$work/$vectors.ll" --passes 'default<O3>' --each-pass --no-config "$@" |
        sed -nE 's/^@([a-z_]+) [^ ]*: ([a-z]+).*/\1 \2/p' | sort >"$work/$vectors" || true
done
join "$work/sse2" "$work/avx2" | awk '
    BEGIN { printf "%-18s %-10s %s\n", "", "SSE2", "AVX2" }
    { printf "%-18s %-10s %s\n", $1, $2, $3; both += $2 == "correct" && $3 == "correct" }
    END { print both + 0, "of", NR, "are proved on both" }'
