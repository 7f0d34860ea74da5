#!/usr/bin/env bash
# Take the TDNN from the initial model.
# usage: steps/reuse_tdnn.sh [options] OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step reuse_tdnn "$@"
