#!/usr/bin/env bash
# Train the listener's ear.
# usage: steps/train_ear.sh [options] TAKES OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step train_ear "$@"
