#!/usr/bin/env bash
# Decode n-best lists, draw off-task prompts, and align them.
# usage: steps/decode_pseudo.sh [options] DATA LANG ALI OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step decode_pseudo "$@"
