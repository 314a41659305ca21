# Runs the Metal runner on a Mac, beside Dawn and wgpu-native on Metal. Copy it to .github/workflows/.
# Neither this workflow nor that runner has run on Apple hardware yet.
name: macOS

on:
  workflow_dispatch:
  schedule:
    - cron: "0 5 * * 1"

permissions:
  contents: read

jobs:
  metal:
    # A hosted runner's GPU is paravirtual. Name a self-hosted Mac here to test a real one.
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          cache: npm
      - run: brew install micromamba
      - run: npm ci
      - run: node dist/cli/main.js setup
      - run: node dist/cli/main.js doctor

      - name: Check the Metal runner against the contract, under Metal's own API validation
        run: node dist/cli/main.js contract metal
        env:
          MTL_DEBUG_LAYER: "1"

      # With no baseline for this device yet, only a missing backend or a fault of the harness fails the step.
      - name: Run the gate profile
        run: node dist/cli/main.js run --backend metal,dawn,wgpu-native --report-only --out gpuconform-out

      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: macos-report
          path: gpuconform-out
