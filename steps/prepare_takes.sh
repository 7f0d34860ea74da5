#!/usr/bin/env bash
# Gather and align the speech that the listener learns from.
# usage: steps/prepare_takes.sh [options] ALI OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step prepare_takes "$@"
