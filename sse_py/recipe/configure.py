"""Resolve run.sh's options into the work folder's config.json, before any work starts."""

import argparse
import logging
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from sse_py.core.config import Config, CorpusSource, load_config, parse_setting
from sse_py.core.errors import UserError, require_known
from sse_py.core.files import read_json, write_json
from sse_py.corpus.download import RELEASES
from sse_py.recipe.engine.artifacts import take_lock
from sse_py.recipe.engine.cli import add_config_options, exit_after, start_logging

log = logging.getLogger("sse_py.recipe.configure")


def _names(text: str) -> list[str]:
    return [name.strip().lower() for name in text.split(",")]


def _model(text: str) -> str:
    return text if text in ("none", "shipped") else os.path.abspath(text)


REMEMBERED = {
    "corpus": ("corpus.path", os.path.abspath),
    "native-corpus": ("corpus.native_path", lambda text: [os.path.abspath(text)]),
    "rooms": ("corpus.rooms", os.path.abspath),
    "noise": ("evaluation.noise", os.path.abspath),
    "init-model": ("init_model", _model),
    "scale": ("corpus.scale", _names),
    "aspects": ("corpus.aspects", _names),
}
"""Options that say what the data is, which a work folder keeps for its later runs."""
PATH_OPTIONS = (
    "corpus.path",
    "corpus.native_path",
    "corpus.rooms",
    "corpus.lexicon",
    "lang.arpa",
    "evaluation.noise",
    "evaluation.natives",
    "evaluation.drills",
)


def main() -> None:
    start_logging("run.sh")
    parser = argparse.ArgumentParser("run.sh")
    add_config_options(parser)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--lock", type=int, required=True, help="an open file's descriptor")
    for name, (key, parse) in REMEMBERED.items():
        action = "extend" if name == "native-corpus" else "store"
        parser.add_argument(f"--{name}", dest=key, type=parse, action=action)  # type: ignore[arg-type]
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
    roles = ["rated", "unrated", "rooms", *["native"] * (config.init_model == "none")]
    downloads = [source for source in config.sources(*roles) if not source.path]
    _check_downloads(config, downloads)
    resolved = _with_full_paths(config, must_exist=given.keys())
    saved = args.work / "config.json"
    _check_late_options(config, resolved, read_json(saved) if saved.exists() else {})
    if config.init_model != "none":
        resolved |= _from_initial_model(config, args.work)
    write_json(memory, kept)
    write_json(saved, resolved)
    # run.sh reads these lines.
    names = " ".join(source.name for source in downloads)
    print(names, config.paper.seeds, sep="\n")


def _check_downloads(config: Config, sources: list[CorpusSource]) -> None:
    for source in sources:
        if source.kind == config.corpus.kind != "speechocean762":
            raise UserError(
                "This recipe needs your corpus, as in --corpus ratings.csv --scale 1,5."
            )
        require_known(str(source.download), RELEASES, "download")


def _check_late_options(config: Config, resolved: dict[str, Any], last: dict[str, Any]) -> None:
    """Now, and not an hour into the run. It is slow, so what the last run passed is left."""
    noise = resolved["evaluation"]["noise"]
    if noise and noise != last.get("evaluation", {}).get("noise"):
        from sse_py.experiments.channels import load_noise, noise_files

        for path in noise_files(Path(noise)):
            load_noise(path)
    if rooms := [source for source in config.sources("rooms") if source.path]:
        from sse_py.corpus.rooms import load_room, room_files

        for path in room_files(rooms, Path()):
            load_room(path)
    if config.evaluation.natives or config.evaluation.drills:
        from sse_py.experiments.drills import drill_rows
        from sse_py.experiments.hearing_sets import native_rows

        for table in config.evaluation.natives:
            native_rows(Path(table))
        for table in config.evaluation.drills:
            drill_rows(Path(table))
    if all(resolved[name] == last.get(name) for name in ("scorer", "uncertainty")):
        return
    graders = [] if config.uncertainty.graders == "all" else config.uncertainty.graders
    if {*config.scorer.losses, *graders} - {*Config().scorer.losses, *Config().uncertainty.graders}:
        from sse_py.train.graders import GRADERS
        from sse_py.train.losses import LOSSES

        for name in config.scorer.losses:
            require_known(name, LOSSES, "loss")
        for name in graders:
            require_known(name, GRADERS, "grader")


def _from_initial_model(config: Config, work: Path) -> dict[str, Any]:
    """Its TDNN and its scorer fit only the frames that they learnt from."""
    from sse_py.model.folder import ModelInfo
    from sse_py.model.location import initial_model

    folder = initial_model(_model(config.init_model))
    assert folder is not None
    if folder.resolve() == (work / "model").resolve():
        raise UserError(f"This run would replace its own initial model. Copy {folder} elsewhere.")
    info = ModelInfo.read(folder)
    encoders, own = info.encoders, info.model_dump(include={"encoders", "segments"})
    if config.encoders not in (encoders, Config().encoders):
        raise UserError(
            f"{folder} has other encoders. Leave them unset, or pass --init-model none."
        )
    return {"init_model": _model(config.init_model), **own}


def _with_full_paths(config: Config, must_exist: Collection[str]) -> dict[str, Any]:
    """So that config.json means the same from any folder, and on any node of a cluster."""
    values = config.model_dump()
    for key in PATH_OPTIONS:
        section, name = key.split(".")
        values[section][name] = _full(values[section][name], key in must_exist)
    for source in values["corpora"]:
        source["path"] = _full(source["path"], False)
    for encoder in values["encoders"]:
        if Path(encoder["name"]).is_dir():
            encoder["name"] = os.path.abspath(encoder["name"])
    return values


def _full(path: str | list[str] | None, must_exist: bool) -> Any:
    if isinstance(path, list):
        return [_full(own, must_exist) for own in path]
    if path and must_exist and not Path(path).exists():
        raise UserError(f"{path} does not exist. Check the path.")
    return os.path.abspath(path) if path else None


if __name__ == "__main__":
    exit_after(main)
