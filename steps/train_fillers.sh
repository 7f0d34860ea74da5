#!/usr/bin/env bash
# Learn to hear "um" and "uh".
# usage: steps/train_fillers.sh [options] ALI OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step train_fillers "$@"
