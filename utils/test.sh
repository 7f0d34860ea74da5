#!/usr/bin/env bash
# Set up, then run the linters and the tests. Arguments go to pytest.
# --quick leaves out the tests that run whole recipes.
# usage: utils/test.sh [--quick] [PYTEST ARGUMENTS]
set -euo pipefail
. "$(dirname "$0")/../path.sh"
cd "$SSE_ROOT"
. utils/side_by_side.sh
[[ ${1:-} != --quick ]] || set -- --ignore tests/recipes --dist worksteal "${@:2}"

# Some tests start a Slurm, open pages, or use other programs' files. Without these, they are skipped.
install_programs() {
  local programs=(slurmctld espeak-ng chromium firefox-esr ffmpeg sox sctk strace)
  if ((EUID == 0)) && hash apt-get 2>/dev/null && ! hash "${programs[@]}" 2>/dev/null; then
    apt-get update -qq
    # Only those that there are: Ubuntu has no package of either browser.
    apt-cache madison "${programs[@]}" slurmd slurm-client munge libsox-fmt-base fonts-dejavu-core |
      cut -d '|' -f 1 |
      DEBIAN_FRONTEND=noninteractive xargs apt-get install -qq --no-install-recommends >/dev/null
  fi
}

lint() {
  "$SSE_PYTHON" -m ruff check .
  "$SSE_PYTHON" -m ruff format --check .
  "$SSE_PYTHON" -m mypy
  "$(dirname "$SSE_PYTHON")/lint-imports" --no-cache
  PATH=$(dirname "$SSE_PYTHON"):$PATH shellcheck ./*.sh local/*.sh steps/*.sh utils/*.sh .ci/run
}

utils/setup.sh
side_by_side install_programs lint
"$(k2_python)" -m pytest tests/asr/k2
# The tests start Python hundreds of times, also where it may not write bytecode itself.
"$SSE_PYTHON" -m compileall -q sse_py
# The timeout is for a test that hangs. The first of the recipes' tests waits for the whole demo.
OMP_NUM_THREADS=1 "$SSE_PYTHON" -m pytest -n 2 --dist loadgroup --timeout 1800 \
  --ignore tests/asr/k2 "$@"
