#!/usr/bin/env bash
# Learn to tell the voices in a recording apart.
# usage: steps/train_voices.sh [options] DATA FRAMES NATIVE_FRAMES TDNN TAKES
#          NATIVE_DATA OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step train_voices "$@"
