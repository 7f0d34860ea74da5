"""`python -m sse_py.recipe STEP [options] INPUTS... OUTPUT`, which each step's script calls."""

from sse_py.recipe.engine import cli, runner

if __name__ == "__main__":
    cli.exit_after(runner.main)
