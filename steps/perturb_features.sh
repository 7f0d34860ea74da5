#!/usr/bin/env bash
# Compute features for perturbed copies, planted errors and phrases of natives.
# usage: steps/perturb_features.sh [options] DATA FRAMES TDNN ALI NATIVE_DATA NATIVE_FRAMES OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step perturb_features "$@"
