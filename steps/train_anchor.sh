#!/usr/bin/env bash
# Train the anchor on the pseudo references.
# usage: steps/train_anchor.sh [options] FRAMES ALI PSEUDO LABELS OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step train_anchor "$@"
