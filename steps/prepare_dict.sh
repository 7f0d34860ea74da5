#!/usr/bin/env bash
# Write the lexicon and the language models.
# usage: steps/prepare_dict.sh [options] DATA NATIVE_DATA OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step prepare_dict "$@"
