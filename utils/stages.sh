# The `stage` and `step` of run.sh.
# shellcheck shell=bash

# usage: start_stages WORK FIRST LAST
start_stages() {
  local scratch
  work=$1 first=$2 last=$3 scratch=$(mktemp -d)
  # Calls go to the skipper on descriptor 7, and its answers come on 8. It ends when 7 closes.
  mkfifo "$scratch/answers"
  exec 7> >(exec "$SSE_PYTHON" -P -m sse_py.recipe.engine.skipper >"$scratch/answers" 9>&-)
  exec 8<"$scratch/answers"
  rm -r "$scratch"
}

# usage: stage NUMBER TITLE
stage() {
  ((first <= $1 && $1 <= last)) && echo "$(date '+%F %T') == Stage $1: $2" >&2
}

# usage: step SCRIPT PATH...   A path that is not absolute lies in the work folder.
step() {
  local path answer words=(--config "$work/config.json" --log-dir "$work/log")
  for path in "${@:2}"; do
    if [[ $path == /* ]]; then words+=("$path"); else words+=("$work/$path"); fi
  done
  printf '%s\0' "$(basename "$1" .sh)" "${words[@]}" '' >&7
  read -r -u 8 answer
  [[ $answer == skip ]] || "$SSE_ROOT/$1" "${words[@]}" 7>&- 8<&-
}
