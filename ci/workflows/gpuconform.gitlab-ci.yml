# A gate on merge requests and a hunt on schedules, for GitLab. Include it from .gitlab-ci.yml.
# A merge request's own pipeline decides the merge, so make your other jobs run in it too, as with `workflow:rules`.

# The same variables at the top level of your own file replace these.
variables:
  # The folder of gpuconform's source in your checkout.
  GPUCONFORM_SOURCE: .
  GPUCONFORM_BACKENDS: dawn,wgpu-native,opencl
  GPUCONFORM_BASELINE: gpuconform.baseline.json

.gpuconform:
  image: condaforge/miniforge3
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  before_script:
    - mamba install --yes nodejs=24
    - npm ci --include=dev --prefix "$GPUCONFORM_SOURCE"
    - gpuconform() { node "$GPUCONFORM_SOURCE/dist/cli/main.js" "$@"; }
    - gpuconform setup
  artifacts:
    when: always
    paths:
      - gpuconform-out
    reports:
      junit: gpuconform-out/junit.xml

conformance-gate:
  extends: .gpuconform
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - gpuconform run --backend "$GPUCONFORM_BACKENDS" --baseline "$GPUCONFORM_BASELINE"

conformance-hunt:
  extends: .gpuconform
  timeout: 90 minutes
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - gpuconform hunt --backend "$GPUCONFORM_BACKENDS" --baseline "$GPUCONFORM_BASELINE" --budget 1h
