# Finds a Python of a given version, or fetches it into $SSE_ENVS. It needs path.sh.
# shellcheck shell=bash

# usage: python_of VERSION   Prints the path of one that can make environments.
python_of() {
  find_python "$1" && return
  echo "Fetching Python $1 into $SSE_ENVS, since PATH has none with its venv module." >&2
  { fetch_with_micromamba "$1" || fetch_with_uv "$1"; } >&2 && find_python "$1"
}

find_python() {
  local candidate
  # The path is the real one, since PATH starts with an environment that may be about to be rebuilt.
  local check='import ensurepip, os, sys
assert "%d.%d" % sys.version_info[:2] == sys.argv[1]
print(os.path.realpath(sys.executable))'
  for candidate in "python$1" python3 "$SSE_ENVS"/pythons/*/bin/"python$1"; do
    "$candidate" -I -c "$check" "$1" 2>/dev/null && return
  done
  return 1
}

fetch_with_micromamba() {
  local prefix=$SSE_ENVS/pythons/conda-$1
  hash micromamba 2>/dev/null || return
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
    "python=$1"
}

fetch_with_uv() (
  scratch=$(mktemp -d) || exit
  trap 'rm -rf "$scratch"' EXIT
  PATH=$PATH:$scratch/uv/bin
  hash uv 2>/dev/null || borrow_pip "$scratch" install --quiet --disable-pip-version-check \
    --constraint "$SSE_ROOT/utils/requirements/main.txt" --target "$scratch/uv" uv || exit
  uv python install --no-bin --install-dir "$SSE_ENVS/pythons" "$1"
)

# usage: borrow_pip SCRATCH ARGUMENTS...   Runs pip, with no root and no change to the system.
borrow_pip() (
  cd "$1" || exit
  if python3 -m pip --version &>/dev/null; then
    python3 -m pip "${@:2}"
  elif python3 -m venv env &>/dev/null; then
    env/bin/python -m pip "${@:2}"
  else
    # Debian and Ubuntu come with neither, but anyone may unpack their package of pip.
    apt=(apt-get -qq -o "Dir::State::Lists=$1/lists" -o "Dir::Cache=$1")
    hash apt-get 2>/dev/null && mkdir -p lists/partial || exit
    # One source that is out of date does not matter.
    "${apt[@]}" update || true
    "${apt[@]}" download python3-pip-whl && dpkg-deb --extract ./*.deb . &&
      PYTHONPATH=$(echo usr/share/python-wheels/pip-*.whl) python3 -m pip "${@:2}"
  fi
)
