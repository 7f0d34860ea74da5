#!/usr/bin/env bash
# Train the scorer with iMSE.
# usage: steps/train_scorer.sh [options] FEATURES SCENES ANCHOR OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step train_scorer "$@"
