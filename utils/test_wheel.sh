#!/usr/bin/env bash
# Install the wheel twice, as a user does, and try every way in on both. Arguments go to pytest.
# usage: utils/test_wheel.sh [PYTEST ARGUMENTS]
set -euo pipefail
. "$(dirname "$0")/../path.sh"
cd "$SSE_ROOT"
. utils/pythons.sh
utils/setup.sh
SSE_INSTALLS=$(mktemp -d)
export SSE_INSTALLS
trap 'rm -rf "$SSE_INSTALLS"' EXIT
uv() { "$SSE_PYTHON" -m uv --quiet "$@"; }

# Compiled dependencies follow a new Python by some months.
newest_python() {
  local version
  for version in 3.{20..14}; do
    uv pip compile --python-version "$version" --only-binary :all: pyproject.toml &>/dev/null &&
      python_of "$version" && return
  done
  echo "No Python has wheels for all of the dependencies, or they cannot be reached." >&2
  return 1
}

# usage: install NAME PYTHON RESOLUTION
# The dependencies are named apart, since uv would not count the wheel's as direct ones.
install() {
  uv venv --python "$2" "$SSE_INSTALLS/$1"
  uv pip install --python "$SSE_INSTALLS/$1" --only-binary :all: --resolution "$3" \
    --requirements pyproject.toml "$SSE_INSTALLS"/*.whl
  echo "$1: $("$2" --version), $(uv pip freeze --python "$SSE_INSTALLS/$1" | grep '==' | xargs)"
}

"$SSE_PYTHON" -m hatchling build -t wheel -d "$SSE_INSTALLS" >/dev/null
newest=$(newest_python)
oldest=$(python_of "$(<.python-version)")
install newest "$newest" highest
install lowest "$oldest" lowest-direct
OMP_NUM_THREADS=1 "$SSE_PYTHON" -m pytest --timeout 600 tests/wheel "$@"
