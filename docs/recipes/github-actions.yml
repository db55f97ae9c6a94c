# Gates a corpus in four shards on GitHub Actions. It assumes runners that have llrefine on PATH.
name: llrefine
on: [pull_request]

jobs:
  shard:
    runs-on: self-hosted
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/llrefine
          key: llrefine-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: llrefine-${{ matrix.shard }}-
      # The merge decides, and refuses if a shard left no report.
      - run: llrefine gate tests --budget 20000000 --shard ${{ matrix.shard }}/4 --report json=shard-${{ matrix.shard }}.json || true
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  gate:
    needs: shard
    # A skipped job would count as a pass.
    if: always()
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: llrefine merge shard-*.json --format github --report "markdown=$GITHUB_STEP_SUMMARY" --report html=report.html
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report.html
