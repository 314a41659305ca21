# The gate, divided among four machines. Copy it to .github/workflows/, and require the job `merge`.
# To test again, re-run all jobs: a shard is green whatever it finds.
name: Conformance gate in shards

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
          persist-credentials: false

      # Fetch your backend here. Build it in an earlier job: `merge` refuses builds that differ in a single byte.

      # The path of gpuconform's ci/action in your checkout. The verdict and reduction are left to `merge`.
      - uses: ./ci/action
        with:
          backend: dawn,wgpu-native,opencl
          baseline: gpuconform.baseline.json
          options: --shard ${{ matrix.index }}/${{ strategy.job-total }} --report-only --no-reduce
          artifact: shard-${{ matrix.index }}

  merge:
    needs: shard
    # GitHub counts a skipped job as passed, so this one runs even if a shard failed, and names it.
    if: always()
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
          persist-credentials: false

      # Fetch the same build here. Only a new failure needs it, so a green run does not show that it is missing.

      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: shards

      - uses: ./ci/action
        with:
          command: merge
          cases: shards/shard-*
          baseline: gpuconform.baseline.json
          options: --reduce
