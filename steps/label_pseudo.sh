#!/usr/bin/env bash
# Label the pseudo references with NMI.
# usage: steps/label_pseudo.sh [options] DATA PSEUDO OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step label_pseudo "$@"
