#!/usr/bin/env bash
# Compare the model with the raters, test its hearing, and make any shifted test sets.
# usage: steps/evaluate.sh [options] MODEL OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step evaluate "$@"
