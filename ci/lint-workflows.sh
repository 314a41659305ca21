#!/usr/bin/env bash
# Lints the GitHub workflows in ci/workflows with actionlint, and the action's script with ShellCheck.
# Both are installed from conda-forge into the user's cache.
set -euo pipefail
cd "$(dirname "$0")/.."

version=1.7.12
tools="${GPUCONFORM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/gpuconform}/actionlint-$version"
if [[ ! -e $tools/installed ]]; then
  installer=$(command -v micromamba || command -v mamba || command -v conda) ||
    { echo "None of micromamba, mamba and conda is on PATH." >&2 && exit 125; }
  rm -rf "$tools"
  "$installer" create --yes --prefix "$tools" --override-channels --channel conda-forge \
    "actionlint=$version" shellcheck
  touch "$tools/installed"
fi
export PATH="$tools/bin:$PATH"

# actionlint checks the inputs of a local action only in a repository whose workflows are in .github/.
repository=$(mktemp -d)
trap 'rm -rf "$repository"' EXIT
mkdir -p "$repository"/{.git,.github,ci}
cp -R ci/action "$repository/ci/"
cp -R ci/workflows "$repository/.github/"
rm "$repository"/.github/workflows/*.gitlab-ci.yml
(cd "$repository" && actionlint)
shellcheck ci/action/run.sh ci/package.sh ci/lint-workflows.sh
echo "The workflows pass actionlint $version."
