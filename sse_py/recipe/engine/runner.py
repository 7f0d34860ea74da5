"""Run one step: check its inputs, and build its output unless that is current."""

import argparse
import os
import sys
from dataclasses import replace
from pathlib import Path

from sse_py.core.config import load_config, parse_setting
from sse_py.core.errors import UserError
from sse_py.recipe.engine.artifacts import Artifact, UnusableArtifactError, build
from sse_py.recipe.engine.cli import add_config_options, start_logging
from sse_py.recipe.engine.declared import declared
from sse_py.recipe.engine.step import Job, Step, load_step


def main() -> None:
    name = sys.argv[1]
    step = load_step(name)
    args = _parser(name, step).parse_args(sys.argv[2:])
    output = Path(os.path.abspath(args.output))
    log_dir = (args.log_dir or output.parent / "log").absolute()
    start_logging(name, log_dir / f"{name}.{output.name}.log")
    config = load_config(args.config, [parse_setting(setting) for setting in args.set])
    paths = {key: Path(os.path.abspath(vars(args)[key])) for key in [*step.arguments, *step.inputs]}
    inputs = {key: _open(paths[key], maker) for key, maker in step.inputs.items()}
    job = Job(name, config, paths, output, log_dir)
    build(
        name,
        output,
        step.options(job),
        inputs,
        lambda folder: step.run(replace(job, folder=folder)),
        lambda: step.is_intact(job),
        [f"sse_py.recipe.steps.{name}:STEP"] if step.follows_its_code(job) else [],
    )
    step.finish(job)


def _parser(name: str, step: Step) -> argparse.ArgumentParser:
    summary = sys.modules[f"sse_py.recipe.steps.{name}"].__doc__
    parser = argparse.ArgumentParser(
        f"{name}.sh", description=f"Stage {step.stage}. {summary}", allow_abbrev=False
    )
    add_config_options(parser)
    parser.add_argument("--log-dir", type=Path, metavar="DIR", help="default: log, beside OUTPUT")
    made = {key: f"the output of {maker}" for key, maker in step.inputs.items()}
    for key, meaning in {**step.arguments, **made, "output": "the folder to write"}.items():
        parser.add_argument(key, metavar=key.upper(), help=meaning)
    return parser


def _open(path: Path, maker: str) -> Artifact:
    makers = maker.split(" or ")
    try:
        artifact = Artifact.open(path)
    except UnusableArtifactError as error:
        step = error.step or makers[0]
        stage = declared(step).stage
        raise UserError(f"{error} Run stage {stage} ({step}) first: --stage {stage}.") from None
    if artifact.step not in makers:
        raise UserError(f"{path} is the output of {artifact.step}, not of {maker}. See --help.")
    return artifact
