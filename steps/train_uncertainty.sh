#!/usr/bin/env bash
# Train and calibrate uncertainty.
# usage: steps/train_uncertainty.sh [options] DATA FRAMES TDNN ALI SCORER LISTENER
#          PSEUDO FEATURES PERTURBED UNRATED_DATA UNRATED_FRAMES SPOILT ANSWERS OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step train_uncertainty "$@"
