#!/usr/bin/env bash
# Cache encoder frames and pitch.
# usage: steps/cache_frames.sh [options] DATA OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step cache_frames "$@"
