# Option parsing for bash scripts. Values are never evaluated.
# shellcheck shell=bash

wrong_call() {
  echo "$(basename "$0"): $1" >&2
  exit 2
}

# usage: parse_options USAGE "NAME..." ARGUMENTS...
# Calls the script's `take_option NAME VALUE` for each `--name value` or `--name=value`.
parse_options() {
  local usage=$1 known=$2 name value
  shift 2
  while (($#)); do
    if [[ $1 == -h || $1 == --help ]]; then
      echo "$usage"
      exit 0
    fi
    name=${1%%=*}
    if [[ $name != --* || $name == *" "* || " $known " != *" ${name#--} "* ]]; then
      wrong_call "there is no option '$name'. The options are --${known// /, --}. See --help."
    elif [[ $1 == *=* ]]; then
      value=${1#*=}
      shift
    elif (($# > 1)) && [[ $2 != --* ]]; then
      value=$2
      shift 2
    else
      wrong_call "$name needs a value. See --help."
    fi
    take_option "${name#--}" "$value"
  done
}

# usage: number_up_to MAX NAME VALUE
number_up_to() {
  if [[ ! $3 =~ ^[0-9]{1,6}$ ]] || ((10#$3 > $1)); then
    wrong_call "--$2 takes a number from 0 to $1, not '$3'."
  fi
  echo $((10#$3))
}
