#!/usr/bin/env bash
# Set up, then run the linters and the tests. Arguments go to pytest.
# usage: utils/test.sh [PYTEST ARGUMENTS]
set -euo pipefail
. "$(dirname "$0")/../path.sh"
cd "$SSE_ROOT"
utils/setup.sh
# The cluster tests start a Slurm of their own, which takes root. Elsewhere they are skipped.
if ((EUID == 0)) && ! command -v slurmctld >/dev/null && command -v apt-get >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    slurmctld slurmd slurm-client munge >/dev/null
fi

"$SSE_PYTHON" -m ruff check .
"$SSE_PYTHON" -m ruff format --check .
"$SSE_PYTHON" -m mypy
PATH=$(dirname "$SSE_PYTHON"):$PATH shellcheck ./*.sh local/*.sh steps/*.sh utils/*.sh .ci/run
"$(k2_python)" -m pytest tests/asr/k2
"$SSE_PYTHON" -m pytest --ignore tests/asr/k2 "$@"
