"""Run one step: check its inputs, and build its output unless that is current."""

import argparse
import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from sse_py.core.config import load_config, parse_setting
from sse_py.core.errors import UserError
from sse_py.core.files import folder_digest
from sse_py.model.location import initial_model
from sse_py.recipe.engine.artifacts import Artifact, Opener, build, key_of, skips
from sse_py.recipe.engine.cli import add_config_options, start_logging
from sse_py.recipe.engine.inputs import MAKERS, open_inputs
from sse_py.recipe.engine.step import Job, Step, load_step, missing_package


class Call:
    """`STEP [options] INPUTS... OUTPUT`, with its inputs checked."""

    def __init__(self, words: Sequence[str], opener: Opener = Artifact.open) -> None:
        name, step = words[0], load_step(words[0])
        args = _parser(name, step).parse_args(words[1:])
        output = Path(os.path.abspath(args.output))
        log_dir = (args.log_dir or output.parent / "log").absolute()
        start_logging(name, log_dir / f"{name}.{output.name}.log")
        config = load_config(args.config, [parse_setting(setting) for setting in args.set])
        paths = {k: Path(os.path.abspath(vars(args)[k])) for k in [*step.arguments, *step.inputs]}
        self.opener, self.inputs = opener, open_inputs(step, paths, opener)
        paths |= {key: artifact.path for key, artifact in self.inputs.items()}
        self.job = Job(name, config, paths, output, log_dir)
        self.step, root = _for_start(name, initial_model(config.init_model))
        self.code = [f"sse_py.recipe.steps.{name}:{root}"] * step.follows_its_code(self.job)

    def skip_if_current(self) -> bool:
        step, job = self.step, self.job
        key = key_of(job.step, step.options(job), self.inputs, self.code)
        if skipped := skips(job.output, key, lambda: step.is_intact(job), self.opener):
            step.finish(job)
        return skipped

    def run(self) -> None:
        step, job = self.step, self.job
        if step.environment == "k2":
            _enter_k2(job.step)
        build(
            job.step,
            job.output,
            step.options(job),
            self.inputs,
            lambda folder: step.run(replace(job, folder=folder)),
            lambda: step.is_intact(job),
            self.code,
        )
        step.finish(job)


def main() -> None:
    Call(sys.argv[1:]).run()


def _for_start(name: str, initial: Path | None) -> tuple[Step, str]:
    """The step, and the name of its code. `inherit` stands apart, to have a digest of its own."""
    step = load_step(name)
    inherit = getattr(sys.modules[f"sse_py.recipe.steps.{name}"], "inherit", None)
    if not initial or not inherit:
        return step, "STEP"
    inheriting = Step(
        step.stage, lambda job: inherit(job, initial), options=lambda job: folder_digest(initial)
    )
    return inheriting, "inherit"


def _enter_k2(name: str) -> None:
    # Taken out, so that the Python which this starts runs the step itself.
    if python := os.environ.pop("SSE_K2_PYTHON", None):
        if not shutil.which(python):
            raise UserError(f"There is no Python at {python}. Run utils/setup.sh first.")
        os.execvp(python, [python, "-P", "-m", "sse_py.recipe", *sys.argv[1:]])
    if not find_spec("k2"):
        raise missing_package(name, "k2")


def _parser(name: str, step: Step) -> argparse.ArgumentParser:
    summary = sys.modules[f"sse_py.recipe.steps.{name}"].__doc__
    parser = argparse.ArgumentParser(
        f"{name}.sh", description=f"Stage {step.stage}. {summary}", allow_abbrev=False
    )
    add_config_options(parser)
    parser.add_argument("--log-dir", type=Path, metavar="DIR", help="default: log, beside OUTPUT")
    made = {key: f"the output of {MAKERS[key]}" for key in step.inputs}
    for key, meaning in {**step.arguments, **made, "output": "the folder to write"}.items():
        parser.add_argument(key, metavar=key.upper(), help=meaning)
    return parser
