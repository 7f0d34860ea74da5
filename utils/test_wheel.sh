#!/usr/bin/env bash
# Install the wheel as a user does: with unpinned dependencies, on the newest Python that they have
# wheels for, and away from the checkout. Then score a recording. Pythons come from conda-forge.
# usage: utils/test_wheel.sh
set -euo pipefail
. "$(dirname "$0")/../path.sh"
if ! hash micromamba 2>/dev/null; then
  echo "This needs micromamba on PATH, to fetch the newest Python." >&2
  exit 1
fi
"$SSE_ROOT/utils/setup.sh"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$SSE_ROOT"
"$SSE_PYTHON" -m hatchling build -t wheel -d "$scratch" >/dev/null
"$SSE_PYTHON" -c 'import sys; from tests.speech import encode, say
encode(sys.argv[1], say("We call it bear"), "aac")' "$scratch/take.m4a"
cd "$scratch"
unset PYTHONPATH

# Compiled dependencies follow a new Python by some months, so it may go back two releases.
wanted=python
for attempt in 1 2 3; do
  micromamba create --quiet --yes --prefix "$scratch/$attempt" --channel conda-forge "$wanted" pip
  bin=$scratch/$attempt/bin
  "$bin/python" -m pip install --no-compile --only-binary :all: ./*.whl \
    >install.log 2>&1 && break
  if ((attempt == 3)) || ! grep -E 'No matching distribution|ResolutionImpossible' install.log; then
    tail -n 30 install.log >&2
    exit 1
  fi
  wanted=$("$bin/python" -c 'import sys; print(f"python<3.{sys.version_info.minor}")')
done

"$bin/python" --version
SSE_CACHE=$scratch/cache "$bin/sse" score take.m4a --text "We call it bear." | tee scored.txt
grep -q '^take: scored' scored.txt
