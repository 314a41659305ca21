# Tries fresh seeds every night, and fails on a finding that the baseline does not list. Copy it to .github/workflows/.
name: Conformance hunt

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      budget:
        description: How long to hunt on each backend, up to 5h
        default: 1h

permissions:
  contents: read

jobs:
  hunt:
    runs-on: ubuntu-24.04
    timeout-minutes: 350
    strategy:
      fail-fast: false
      matrix:
        backend: [dawn, wgpu-native, opencl]
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
          persist-credentials: false

      # Build your backend here, and name it in gpuconform.config.json and in the matrix.

      # The path of gpuconform's ci/action in your checkout.
      - uses: ./ci/action
        with:
          command: hunt
          backend: ${{ matrix.backend }}
          baseline: gpuconform.baseline.json
          options: --budget ${{ inputs.budget || '1h' }}
          artifact: hunt-${{ matrix.backend }}
