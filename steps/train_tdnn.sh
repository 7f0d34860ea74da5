#!/usr/bin/env bash
# Train the TDNN with LF-MMI, or take the initial model's.
# usage: steps/train_tdnn.sh [options] NATIVE_DATA NATIVE_FRAMES LANG OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step train_tdnn "$@"
