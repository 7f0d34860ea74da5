"""Resolve run.sh's options into the work folder's config.json, before any work starts."""

import argparse
import logging
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from sse_py.core.config import Config, load_config, parse_setting
from sse_py.core.errors import UserError, require_known
from sse_py.core.files import read_json, write_json
from sse_py.recipe.engine.artifacts import take_lock
from sse_py.recipe.engine.cli import add_config_options, exit_after, start_logging

log = logging.getLogger("sse_py.recipe.configure")


def _names(text: str) -> list[str]:
    return [name.strip().lower() for name in text.split(",")]


def _model(text: str) -> str:
    return text if text in ("none", "shipped") else os.path.abspath(text)


REMEMBERED = {
    "corpus": ("corpus.path", os.path.abspath),
    "native-corpus": ("corpus.native_path", os.path.abspath),
    "noise": ("evaluation.noise", os.path.abspath),
    "init-model": ("init_model", _model),
    "scale": ("corpus.scale", _names),
    "aspects": ("corpus.aspects", _names),
}
"""Options that say what the data is, which a work folder keeps for its later runs."""
PATH_OPTIONS = (
    "corpus.path",
    "corpus.native_path",
    "corpus.lexicon",
    "lang.arpa",
    "evaluation.noise",
)


def main() -> None:
    start_logging("run.sh")
    parser = argparse.ArgumentParser("run.sh")
    add_config_options(parser)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--lock", type=int, required=True, help="an open file's descriptor")
    for name, (key, parse) in REMEMBERED.items():
        parser.add_argument(f"--{name}", dest=key, type=parse)  # type: ignore[arg-type]
    args = parser.parse_args()
    take_lock(args.lock, args.work)
    if not args.config.is_file():
        raise UserError(f"There is no {args.config}. --recipe takes a folder such as egs/demo.")

    memory = args.work / "remembered.json"
    given = {key: vars(args)[key] for key, _ in REMEMBERED.values() if vars(args)[key]}
    kept: dict[str, Any] = read_json(memory) if memory.exists() else {}
    for key in sorted(kept.keys() - given.keys()):
        log.info("%s is %s, as in the last run (%s)", key, kept[key], memory)
    kept |= given
    config = load_config(args.config, [*kept.items(), *map(parse_setting, args.set)])
    if config.corpus.kind != "speechocean762" and not config.corpus.path:
        raise UserError("This recipe needs your corpus, as in --corpus ratings.csv --scale 1,5.")
    resolved = _with_full_paths(config, must_exist=given.keys())
    _check_late_options(config)
    saved = args.work / "config.json"
    noise = resolved["evaluation"]["noise"]
    if noise and (not saved.exists() or read_json(saved)["evaluation"]["noise"] != noise):
        _check_noise(Path(noise))
    if config.init_model != "none":
        resolved |= _from_initial_model(config, args.work)
    write_json(memory, kept)
    write_json(saved, resolved)
    # run.sh reads these lines.
    paths = (resolved["corpus"][name] or "" for name in ("path", "native_path"))
    print(*paths, config.init_model, config.paper.seeds, sep="\n")


def _check_late_options(config: Config) -> None:
    """Now, and not an hour into the run. The imports are slow, so defaults are not checked."""
    if config.evaluation.natives:
        from sse_py.experiments.hearing_figures import native_rows

        for table in config.evaluation.natives:
            native_rows(Path(table))
    graders = [] if config.uncertainty.graders == "all" else config.uncertainty.graders
    if {*config.scorer.losses, *graders} - {*Config().scorer.losses, *Config().uncertainty.graders}:
        from sse_py.train.graders import GRADERS
        from sse_py.train.losses import LOSSES

        for name in config.scorer.losses:
            require_known(name, LOSSES, "loss")
        for name in graders:
            require_known(name, GRADERS, "grader")


def _check_noise(folder: Path) -> None:
    from sse_py.experiments.channels import load_noise, noise_files

    for path in noise_files(folder):
        load_noise(path)


def _from_initial_model(config: Config, work: Path) -> dict[str, Any]:
    """Its TDNN and its scorer fit only the frames that they learnt from."""
    from sse_py.model.folder import ModelInfo
    from sse_py.model.location import initial_model

    folder = initial_model(_model(config.init_model))
    assert folder is not None
    if folder.resolve() == (work / "model").resolve():
        raise UserError(f"This run would replace its own initial model. Copy {folder} elsewhere.")
    encoders = ModelInfo.read(folder).encoders
    if config.encoders not in (encoders, Config().encoders):
        raise UserError(
            f"{folder} has other encoders. Leave them unset, or pass --init-model none."
        )
    return {"init_model": _model(config.init_model), "encoders": [e.model_dump() for e in encoders]}


def _with_full_paths(config: Config, must_exist: Collection[str]) -> dict[str, Any]:
    """So that config.json means the same from any folder, and on any node of a cluster."""
    values = config.model_dump()
    for key in PATH_OPTIONS:
        section, name = key.split(".")
        if path := values[section][name]:
            if key in must_exist and not Path(path).exists():
                raise UserError(f"{path} does not exist. Check the path.")
            values[section][name] = os.path.abspath(path)
    values["evaluation"]["natives"] = list(map(os.path.abspath, config.evaluation.natives))
    for encoder in values["encoders"]:
        if Path(encoder["name"]).is_dir():
            encoder["name"] = os.path.abspath(encoder["name"])
    return values


if __name__ == "__main__":
    exit_after(main)
