name: gpuconform
description: Test GPU compute backends against a CPU reference, and keep the report as an artifact

inputs:
  command:
    description: run, hunt, check or merge
    default: run
  cases:
    description: Patterns of case ids or, for check, files or, for merge, folders; one on each line
    default: ""
  backend:
    description: Backends, with commas between them (default, all that are available)
    default: ""
  baseline:
    description: The file of known failures, for run, hunt and merge
    default: ""
  config:
    description: The config file (default, gpuconform.config.json if there is one)
    default: ""
  options:
    description: Further options, split at white space, such as --profile smoke
    default: ""
  software-devices:
    description: Whether to install lavapipe, wgpu-native and PoCL
    default: "true"
  out:
    description: The folder for results and reports
    default: gpuconform-out
  artifact:
    description: The name of the artifact that holds that folder; with none, nothing is uploaded
    default: gpuconform-report

outputs:
  exit-code:
    description: 0 nothing unexpected, 1 a failure, 2 bad input, 125 could not test
    value: ${{ steps.test.outputs.exit-code }}

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 20

    - name: Build gpuconform
      shell: bash
      working-directory: ${{ github.action_path }}/../..
      run: npm ci --include=dev

    - uses: mamba-org/setup-micromamba@v2
      if: inputs.software-devices == 'true'
      with:
        init-shell: none

    - name: Install the software devices
      if: inputs.software-devices == 'true'
      shell: bash
      run: node "$GITHUB_ACTION_PATH/../../dist/cli/main.js" setup

    # Inputs go through the environment, so that none is ever read as shell code.
    - name: Test
      id: test
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/run.sh"
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_CASES: ${{ inputs.cases }}
        INPUT_BACKEND: ${{ inputs.backend }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_OUT: ${{ inputs.out }}

    - uses: actions/upload-artifact@v4
      if: always() && inputs.artifact != ''
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.out }}
