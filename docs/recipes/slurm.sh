#!/usr/bin/env bash
# Gates a corpus as a Slurm job array, waits for it, then merges the shards. The exit code is the gate's.
# Usage: slurm.sh SHARDS OUTPUT-FOLDER GATE-ARGUMENTS...
# The nodes must share the current folder. SBATCH_PARTITION and the like choose where the jobs run.
set -euo pipefail
shards=$1 out=$2 llrefine=${LLREFINE:-llrefine}
shift 2
mkdir -p "$out"
rm -f "$out"/shard-*.json

# A shard with failures exits with a code of its own. The merge decides, and refuses if a shard left no report.
sbatch --wait --job-name llrefine --array "1-$shards" --output "$out/shard-%a.log" \
    /dev/stdin "$llrefine" "$out" "$@" <<'END' || true
#!/bin/sh
llrefine=$1 out=$2
shift 2
exec "$llrefine" gate "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --report "json=$out/shard-$SLURM_ARRAY_TASK_ID.json"
END
"$llrefine" merge "$out"/shard-*.json --report "html=$out/report.html"
