#!/usr/bin/env bash
# Compare the model with the raters.
# usage: steps/evaluate.sh [options] DATA FRAMES ALI FEATURES ANCHOR SCORER UNCERTAINTY MODEL
#   CHANNELS AGES HEARING OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step evaluate "$@"
