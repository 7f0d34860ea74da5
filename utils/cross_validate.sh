#!/usr/bin/env bash
# Cross-validate the scorer in a work folder that has passed stage 9, and print the figures.
# usage: utils/cross_validate.sh WORK [--set KEY=VALUE]...
set -euo pipefail
. "$(dirname "$0")/parse_options.sh"
[[ -f ${1:-}/config.json ]] || wrong_call "usage: utils/cross_validate.sh WORK [--set KEY=VALUE]..."
exec "$(dirname "$0")/../steps/cross_validate.sh" --config "$1/config.json" "${@:2}" \
  "$1"/{data/learners,labels,features,scenes,anchor,cross_validation}
