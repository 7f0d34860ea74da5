#!/usr/bin/env bash
# Check the rated and unrated corpora, and write their lhotse manifests.
# usage: local/prepare_data.sh [options] CORPORA OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step prepare_data "$@"
