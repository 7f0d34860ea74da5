#!/usr/bin/env bash
# Compute features for perturbed copies, planted errors and phrases of natives.
# usage: steps/perturb_features.sh [options] ALI OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step perturb_features "$@"
