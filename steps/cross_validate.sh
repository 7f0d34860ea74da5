#!/usr/bin/env bash
# Cross-validate the scorer's settings over the training speakers.
# usage: steps/cross_validate.sh [options] DATA LABELS FEATURES SCENES ANCHOR OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step cross_validate "$@"
