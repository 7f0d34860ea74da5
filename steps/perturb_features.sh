#!/usr/bin/env bash
# Compute features for perturbed copies of the rated training recordings.
# usage: steps/perturb_features.sh [options] DATA FRAMES TDNN ALI OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step perturb_features "$@"
