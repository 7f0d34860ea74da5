#!/usr/bin/env bash
# Set up, then run the linters and the tests. Arguments go to pytest.
# usage: utils/test.sh [PYTEST ARGUMENTS]
set -euo pipefail
. "$(dirname "$0")/../path.sh"
cd "$SSE_ROOT"
utils/setup.sh

"$SSE_PYTHON" -m ruff check .
"$SSE_PYTHON" -m ruff format --check .
"$SSE_PYTHON" -m mypy
PATH=$(dirname "$SSE_PYTHON"):$PATH shellcheck ./*.sh local/*.sh steps/*.sh utils/*.sh .ci/run
"$(k2_python)" -m pytest tests/asr/k2
"$SSE_PYTHON" -m pytest --ignore tests/asr/k2 "$@"
