#!/usr/bin/env bash
# Write the model folder.
# usage: steps/export_model.sh [options] UNCERTAINTY OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step export_model "$@"
