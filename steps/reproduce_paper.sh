#!/usr/bin/env bash
# Train the paper's systems, and write its Table 1 and Figure 2.
# usage: steps/reproduce_paper.sh [options] LABELS FEATURES OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step reproduce_paper "$@"
