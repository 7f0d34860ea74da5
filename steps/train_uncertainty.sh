#!/usr/bin/env bash
# Train and calibrate uncertainty.
# usage: steps/train_uncertainty.sh [options] SCORER LISTENER OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step train_uncertainty "$@"
