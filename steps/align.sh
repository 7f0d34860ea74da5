#!/usr/bin/env bash
# Align each recording to its prompt.
# usage: steps/align.sh [options] DATA FRAMES TDNN OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step align "$@"
