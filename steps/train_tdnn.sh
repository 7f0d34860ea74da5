#!/usr/bin/env bash
# Train the TDNN with LF-MMI.
# usage: steps/train_tdnn.sh [options] DATA FRAMES LANG OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step train_tdnn "$@"
