"""`python -m sse_py.recipe STEP [options] INPUTS... OUTPUT`, which each step's script calls."""

import os
import shutil
import sys

from sse_py.recipe.engine.declared import declared


def main() -> None:
    # Taken out, so that the Python which this starts runs the step itself.
    k2_python = os.environ.pop("SSE_K2_PYTHON", None)
    if k2_python and declared(sys.argv[1]).environment == "k2":
        if not shutil.which(k2_python):
            sys.exit(f"There is no Python at {k2_python}. Run utils/setup.sh first.")
        os.execvp(k2_python, [k2_python, "-P", "-m", "sse_py.recipe", *sys.argv[1:]])
    from sse_py.recipe.engine import cli, runner

    cli.exit_after(runner.main)


if __name__ == "__main__":
    main()
