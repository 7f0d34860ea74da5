#!/usr/bin/env bash
# Check the native corpora, and write their lhotse manifests.
# usage: local/prepare_native.sh [options] CORPORA OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step prepare_native "$@"
