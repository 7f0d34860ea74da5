#!/usr/bin/env bash
# Take the listener from the initial model.
# usage: steps/reuse_listener.sh [options] OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step reuse_listener "$@"
