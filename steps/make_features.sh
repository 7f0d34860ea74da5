#!/usr/bin/env bash
# Compute one vector for each phone.
# usage: steps/make_features.sh [options] FRAMES ALI OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step make_features "$@"
