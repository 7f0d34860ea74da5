#!/usr/bin/env bash
# Make and encode the pool of scenes: other voices and rooms, flaws, talk and words alone.
# usage: steps/make_scenes.sh [options] CORPORA ALI OUTPUT
set -euo pipefail
. "$(dirname "$0")/../path.sh"
run_step make_scenes "$@"
