#!/usr/bin/env bash
# Build the Python environments under .venv, unless they are current. See docs/setup.md.
# usage: utils/setup.sh
set -euo pipefail
. "$(dirname "$0")/../path.sh"
. "$SSE_ROOT/utils/parse_options.sh"
. "$SSE_ROOT/utils/side_by_side.sh"
parse_options "usage: utils/setup.sh

Builds .venv/main and, where that has no k2, .venv/k2. See docs/setup.md." "" "$@"

pins=$SSE_ROOT/utils/requirements

base_python() {
  local candidate
  for candidate in python3.11 python3; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info[:2] != (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "Set-up needs Python 3.11 on PATH, the newest that PyPI's k2 runs on. See docs/setup.md." >&2
  return 1
}

# usage: build NAME INSTALLER FILES...   It is rebuilt when one of the files changes.
build() {
  local env=$SSE_ENVS/$1 wanted python
  wanted="$SSE_ROOT $(cat "${@:3}" | cksum)"
  if [[ $(cat "$env/built-from" 2>/dev/null) != "$wanted" || ! -x $env/bin/python ]]; then
    echo "Building $env, which takes a few minutes." >&2
    python=$(base_python)
    "$python" -m venv --clear "$env"
    "$2" "$env/bin/python" -m pip install --quiet --disable-pip-version-check >&2
    echo "$wanted" >"$env/built-from"
  fi
}

install_main() {
  "$@" --constraint "$pins/main.txt" --editable "${SSE_ROOT}[recipe,dev]"
}

install_k2() {
  "$@" --requirement "$pins/k2-env.txt"
  "$@" --no-deps --requirement "$pins/k2.txt"
}

build_main() {
  [[ $SSE_PYTHON != "$SSE_ENVS/main/bin/python" ]] ||
    build main install_main "$pins/main.txt" "$SSE_ROOT/pyproject.toml"
}

needs_k2() { [[ $(k2_python) == "$SSE_ENVS/k2/bin/python" ]]; }
pypi_has_k2() { [[ $(uname -sm) == "Linux x86_64" ]]; }
build_k2() { build k2 install_k2 "$pins/k2-env.txt" "$pins/k2.txt"; }

if needs_k2 && pypi_has_k2; then
  side_by_side build_main build_k2
else
  build_main
  # A main environment that was rebuilt has lost its own k2.
  if needs_k2; then
    if ! pypi_has_k2; then
      echo "PyPI has k2 for Linux on x86-64 only. Install k2 and set K2_PYTHON: docs/setup.md." >&2
      exit 1
    fi
    build_k2
  fi
fi
