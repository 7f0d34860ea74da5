#!/usr/bin/env bash
# Download a public corpus, or synthesise the demo's.
# usage: local/get_corpus.sh [options] CORPORA/NAME
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step get_corpus "$@"
