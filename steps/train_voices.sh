#!/usr/bin/env bash
# Learn to tell the voices in a recording apart.
# usage: steps/train_voices.sh [options] TAKES OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step train_voices "$@"
