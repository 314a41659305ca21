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
  node-version:
    description: The Node to set up, which later steps get too; with none, the one on PATH is used
    default: "24"
  out:
    description: The folder for results and reports
    default: gpuconform-out
  artifact:
    description: The name of the artifact that holds that folder, another for each use in a workflow; with none, nothing is uploaded
    default: gpuconform-report

outputs:
  exit-code:
    description: 0 nothing unexpected, 1 a failure, 2 bad input, 125 could not test
    value: ${{ steps.test.outputs.exit-code }}

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      if: inputs.node-version != ''
      with:
        node-version: ${{ inputs.node-version }}
        package-manager-cache: false

    - name: Build gpuconform
      shell: bash
      working-directory: ${{ github.action_path }}/../..
      run: npm ci --include=dev

    - name: Look for micromamba
      id: micromamba
      shell: bash
      run: command -v micromamba || echo "missing=true" >>"$GITHUB_OUTPUT"

    - uses: mamba-org/setup-micromamba@v3
      if: inputs.software-devices == 'true' && steps.micromamba.outputs.missing
      with:
        # It will not replace a copy that an earlier job left in a self-hosted runner's home.
        micromamba-binary-path: ${{ runner.temp }}/micromamba-bin/micromamba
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

    - uses: actions/upload-artifact@v6
      if: always() && inputs.artifact != ''
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.out }}
        overwrite: ${{ github.run_attempt != '1' }}
