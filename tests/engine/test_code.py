import shutil
import subprocess
import sys

import pytest

from sse_py.recipe.engine.code import SOURCE_ROOT, code_digest

STEPS = ["cache_frames", "train_tdnn", "make_features", "train_scorer"]
ROOTS = [f"sse_py.recipe.steps.{name}:STEP" for name in STEPS]


@pytest.mark.parametrize(
    ("path", "old", "new", "stale"),
    [
        ("features/gop.py", "return ", "return 2 * ", ["make_features"]),
        ("audio/prosody.py", "70.0", "75.0", ["cache_frames"]),
        ("train/asr/lfmmi.py", "(competing - wanted)", "(wanted - competing)", ["train_tdnn"]),
        ("audio/prosody.py", '"""[frames', '# A comment.\n    """Reworded: [frames', []),
        ("report/terminal.py", "= 40", "= 50", []),
    ],
)
def test_an_edit_changes_the_digests_of_the_steps_that_run_it(tmp_path, path, old, new, stale):
    ignored = shutil.ignore_patterns("*.safetensors", "__pycache__")
    edited = shutil.copytree(SOURCE_ROOT / "sse_py", tmp_path / "sse_py", ignore=ignored) / path
    assert old in edited.read_text()
    edited.write_text(edited.read_text().replace(old, new))
    program = (
        f"from sse_py.recipe.engine.code import code_digest; print(*map(code_digest, {ROOTS}))"
    )
    after = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    pairs = zip(STEPS, map(code_digest, ROOTS), after.split(), strict=True)
    assert [step for step, first, second in pairs if first != second] == stale
