#!/usr/bin/env bash
# Compile the lang folder's graphs.
# usage: steps/prepare_lang.sh [options] DICT OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step prepare_lang "$@"
