#!/usr/bin/env bash
# Check a rated corpus and write its lhotse manifests.
# usage: local/prepare_data.sh [options] CORPUS OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step prepare_data "$@"
