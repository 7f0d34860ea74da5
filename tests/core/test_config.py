from pathlib import Path

import pytest

from sse_py.core.config import load_config, parse_setting
from sse_py.core.errors import UserError

RECIPES = sorted((Path(__file__).parents[2] / "egs").glob("*/config.toml"))


@pytest.mark.parametrize("path", RECIPES, ids=lambda path: path.parent.name)
def test_a_recipe_survives_being_resolved_and_reread(path, tmp_path):
    config = load_config(path)
    (tmp_path / "config.json").write_text(config.model_dump_json())
    assert load_config(tmp_path / "config.json") == config


def test_a_setting_changes_one_option_and_keeps_its_neighbours():
    settings = ["anchor.network.layers=1", "encoders.0.name=my folder", "tdnn.dilations=[1, 3]"]
    config = load_config(None, [parse_setting(setting) for setting in settings])
    assert (config.anchor.network.layers, config.anchor.network.width) == (1, 24)
    assert (config.encoders[0].name, config.tdnn.dilations) == ("my folder", [1, 3])


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("tdnn.epoch=2", "Did you mean 'epochs'"),
        ("tdn.epochs=2", "Did you mean 'tdnn'"),
        ("tdnn.epochs=0", "tdnn.epochs: Input should be greater than 0"),
        ("encoders.3.name=x", "no option 'encoders.3.name'"),
        ("scorer.network.heads=7", "multiple of heads"),
        ("epochs", "KEY=VALUE"),
    ],
)
def test_a_wrong_setting_is_named(setting, message):
    with pytest.raises(UserError, match=message):
        load_config(None, [parse_setting(setting)])
