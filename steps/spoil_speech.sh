#!/usr/bin/env bash
# Spoil held-out speech in ways that the scorer never learns from.
# usage: steps/spoil_speech.sh [options] FEATURES OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step spoil_speech "$@"
