# shellcheck shell=bash

# usage: side_by_side FIRST SECOND   Runs two commands at once, and with pipefail fails if either does.
# They are a pipeline, since Ctrl-C would not reach a background job. FIRST prints to stderr.
side_by_side() {
  "$1" >&2 | "$2"
}
