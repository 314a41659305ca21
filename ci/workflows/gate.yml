# Blocks a pull request that changes any verdict in the baseline. Copy it to .github/workflows/.
name: Conformance gate

on:
  pull_request:
  merge_group:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
          persist-credentials: false

      # Build your backend here, and name it in gpuconform.config.json and in `backend` below.

      # The path of gpuconform's ci/action in your checkout.
      - uses: ./ci/action
        with:
          backend: dawn,wgpu-native,opencl
          baseline: gpuconform.baseline.json
