#!/usr/bin/env bash
# Transcribe rated speech as if it had no prompt, alone and joined into long answers.
# usage: steps/transcribe_answers.sh [options] FEATURES LISTENER OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step transcribe_answers "$@"
