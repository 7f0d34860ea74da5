#!/usr/bin/env bash
# Measure how well wrong sounds and stress are heard.
# usage: steps/measure_hearing.sh [options] DATA MODEL OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step measure_hearing "$@"
