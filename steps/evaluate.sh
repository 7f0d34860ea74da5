#!/usr/bin/env bash
# Compare the model with the raters.
# usage: steps/evaluate.sh [options] DATA FEATURES ANCHOR SCORER MODEL OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step "$SSE_PYTHON" evaluate "$@"
