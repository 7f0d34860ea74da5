"""Where a model folder is. This loads no network, so it is quick to import."""

from pathlib import Path

SHIPPED_MODEL = Path(__file__).with_name("shipped")


def initial_model(setting: str) -> Path | None:
    """The folder that `init_model` names."""
    return {"none": None, "shipped": SHIPPED_MODEL}.get(setting, Path(setting))
