# Sourced by every script. It finds the two Pythons, and puts the main one's tools on PATH.
# shellcheck shell=bash

SSE_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
SSE_ENVS=${SSE_ENVS:-$SSE_ROOT/.venv}
SSE_PYTHON=${SSE_PYTHON:-$SSE_ENVS/main/bin/python}
export SSE_ROOT SSE_ENVS SSE_PYTHON

# Scripts source this in turn, and one copy on each path is enough.
[[ :$PATH: == *":$SSE_ENVS/main/bin:"* ]] || export PATH=$SSE_ENVS/main/bin:$PATH
[[ :${PYTHONPATH:-}: == *":$SSE_ROOT:"* ]] || export PYTHONPATH=$SSE_ROOT${PYTHONPATH:+:$PYTHONPATH}
export HF_HUB_DISABLE_PROGRESS_BARS=1 TRANSFORMERS_VERBOSITY=error

has_k2() {
  "$1" -c 'import importlib.util, sys; sys.exit(not importlib.util.find_spec("k2"))' 2>/dev/null
}

# Prints the Python for k2's steps: the user's, the main one if it has k2, or the one set-up builds.
k2_python() {
  if [[ -n ${K2_PYTHON:-} ]]; then
    echo "$K2_PYTHON"
  elif has_k2 "$SSE_PYTHON"; then
    echo "$SSE_PYTHON"
  else
    echo "$SSE_ENVS/k2/bin/python"
  fi
}

# usage: run_step STEP [options] INPUTS... OUTPUT   The step itself says whether it needs k2.
run_step() {
  if ! command -v "$SSE_PYTHON" >/dev/null; then
    echo "There is no Python at $SSE_PYTHON. Run $SSE_ROOT/utils/setup.sh first." >&2
    exit 1
  fi
  SSE_K2_PYTHON=$(k2_python) exec "$SSE_PYTHON" -P -m sse_py.recipe "$@"
}
