#!/usr/bin/env bash
# Train on adults and test on children, and the reverse.
# usage: steps/shift_ages.sh [options] DATA FEATURES ANCHOR OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step shift_ages "$@"
