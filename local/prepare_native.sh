#!/usr/bin/env bash
# Check LibriSpeech and write its lhotse manifests.
# usage: local/prepare_native.sh [options] CORPUS OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step prepare_native "$@"
