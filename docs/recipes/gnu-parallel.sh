#!/usr/bin/env bash
# Gates a corpus in shards with GNU parallel, then merges them. The exit code is the gate's.
# Usage: gnu-parallel.sh SHARDS OUTPUT-FOLDER GATE-ARGUMENTS...
# For several machines that share a file system, set PARALLEL='--sshloginfile nodes --workdir .'.
set -euo pipefail
shards=$1 out=$2 llrefine=${LLREFINE:-llrefine}
shift 2
mkdir -p "$out"
rm -f "$out"/shard-*.json

# A shard with failures exits with a code of its own. The merge decides, and refuses if a shard left no report.
seq "$shards" | parallel --quote \
    "$llrefine" gate "$@" --jobs 1 --shard "{}/$shards" --report "json=$out/shard-{}.json" >"$out/shards.log" || true
"$llrefine" merge "$out"/shard-*.json --report "html=$out/report.html"
