#!/usr/bin/env bash
# Score test recordings under noise, telephone band, reverberation and wrong prompts.
# usage: steps/shift_channels.sh [options] DATA UNCERTAINTY MODEL OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step shift_channels "$@"
