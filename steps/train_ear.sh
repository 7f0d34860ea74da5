#!/usr/bin/env bash
# Train the listener's ear and guide, with its heads for voices and fillers.
# usage: steps/train_ear.sh [options] SCENES OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step train_ear "$@"
