#!/usr/bin/env bash
# Learn to hear "um" and "uh".
# usage: steps/train_fillers.sh [options] DATA FRAMES NATIVE_DATA NATIVE_FRAMES TDNN ALI OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step train_fillers "$@"
