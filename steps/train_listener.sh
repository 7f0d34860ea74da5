#!/usr/bin/env bash
# Train the networks that judge the ear's evidence.
# usage: steps/train_listener.sh [options] EAR SCORER OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step train_listener "$@"
