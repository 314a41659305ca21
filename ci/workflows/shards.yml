# The gate, divided among four machines. Copy it to .github/workflows/, and require the job `merge`.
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
      - uses: actions/checkout@v4
        with:
          submodules: true
          persist-credentials: false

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
      - uses: actions/checkout@v4
        with:
          submodules: true
          persist-credentials: false

      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards

      - uses: ./ci/action
        with:
          command: merge
          cases: |
            shards/shard-1
            shards/shard-2
            shards/shard-3
            shards/shard-4
          baseline: gpuconform.baseline.json
          options: --reduce
