#!/usr/bin/env bash
# Build the Python environments under .venv, unless they are current. See docs/setup.md.
# usage: utils/setup.sh
set -euo pipefail
. "$(dirname "$0")/../path.sh"
. "$SSE_ROOT/utils/parse_options.sh"
. "$SSE_ROOT/utils/pythons.sh"
. "$SSE_ROOT/utils/side_by_side.sh"
parse_options "usage: utils/setup.sh

Builds .venv/main and, where that has no k2, .venv/k2. See docs/setup.md." "" "$@"

pins=$SSE_ROOT/utils/requirements
# The newest that PyPI's k2 runs on.
k2_version=3.11

# usage: sources_of NAME   An environment is rebuilt when this changes.
sources_of() {
  local files=("$pins/main.txt" "$SSE_ROOT/pyproject.toml" "$SSE_ROOT/.python-version")
  [[ $1 == main ]] || files=("$pins/k2-env.txt" "$pins/k2.txt")
  echo "$SSE_ROOT $(cat "${files[@]}" | cksum)"
}

is_current() {
  [[ -x $SSE_ENVS/$1/bin/python && $(cat "$SSE_ENVS/$1/built-from" 2>/dev/null) == "$(sources_of "$1")" ]]
}

# usage: build NAME PYTHON
build() {
  local env=$SSE_ENVS/$1 sources
  sources=$(sources_of "$1")
  echo "Building $env, which takes a few minutes." >&2
  "$2" -m venv --clear "$env"
  "install_$1" "$env/bin/python" -m pip install --quiet --disable-pip-version-check >&2
  echo "$sources" >"$env/built-from"
}

install_main() {
  "$@" --constraint "$pins/main.txt" --editable "${SSE_ROOT}[recipe,dev]"
}

install_k2() {
  "$@" --requirement "$pins/k2-env.txt"
  "$@" --no-deps --requirement "$pins/k2.txt"
}

build_main() { build main "$main_base"; }
build_k2() { build k2 "$k2_base"; }
lacks_main() { [[ $SSE_PYTHON == "$SSE_ENVS/main/bin/python" ]] && ! is_current main; }
lacks_k2() { [[ $(k2_python) == "$SSE_ENVS/k2/bin/python" ]] && ! is_current k2; }
pypi_has_k2() { [[ $(uname -sm) == "Linux x86_64" ]]; }

# usage: needed_python VERSION
needed_python() {
  python_of "$1" || {
    echo "Set-up needs Python $1, and could not fetch it." \
      "Check the network, or put python$1, uv or micromamba on PATH. See docs/setup.md." >&2
    return 1
  }
}

if lacks_main; then
  main_base=$(needed_python "$(<"$SSE_ROOT/.python-version")")
fi
if lacks_main && lacks_k2 && pypi_has_k2; then
  k2_base=$(needed_python "$k2_version")
  side_by_side build_main build_k2
elif lacks_main; then
  build_main
fi
# A main environment that was rebuilt has lost its own k2.
if lacks_k2; then
  if ! pypi_has_k2; then
    echo "PyPI has k2 for Linux on x86-64 only. Install k2 and set K2_PYTHON: docs/setup.md." >&2
    exit 1
  fi
  k2_base=$(needed_python "$k2_version")
  build_k2
fi
