import pytest

from sse_py.core.errors import UserError
from sse_py.recipe.engine.artifacts import SCRATCH, Artifact, UnusableArtifactError, build


def make(path, text, source=None):
    """Build an artifact that holds `text`, and return whether any work was done."""
    calls = []
    inputs = {"source": Artifact.open(source)} if source else {}
    build("step", path, text, inputs, lambda folder: calls.append((folder / "a").write_text(text)))
    return bool(calls)


def test_work_is_redone_only_for_a_new_option_a_new_input_or_damage(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    assert make(first, "one")
    assert make(second, "two", first)
    assert not make(second, "two", first)
    assert make(second, "TWO", first)
    assert make(first, "ONE")
    assert make(second, "TWO", first)
    (second / "a").write_text("bad")
    assert make(second, "TWO", first)
    assert (second / "a").read_text() == "TWO"


def test_staleness_is_seen_through_a_chain(tmp_path):
    a, b, c = (tmp_path / name for name in "abc")
    make(a, "1"), make(b, "2", a), make(c, "3", b), make(a, "changed")
    with pytest.raises(UnusableArtifactError, match=r"/b is stale"):
        Artifact.open(c)


def test_a_failure_keeps_the_old_output_and_the_unfinished_work(tmp_path):
    output, found = tmp_path / "out", []
    make(output, "old")

    def fail(folder):
        found.append((folder / SCRATCH / "half").exists())
        (folder / SCRATCH / "half").touch()
        raise RuntimeError

    for options in ("new", "new", "newer"):
        with pytest.raises(RuntimeError):
            build("step", output, options, {}, fail)
    assert found == [False, True, False]
    assert Artifact.open(output).options == "old"


def test_a_folder_of_the_users_is_never_replaced(tmp_path):
    (tmp_path / "thesis.txt").touch()
    with pytest.raises(UserError, match="not made by this recipe"):
        make(tmp_path, "one")
    assert (tmp_path / "thesis.txt").exists()


def test_two_runs_cannot_write_one_output(tmp_path):
    with pytest.raises(UserError, match="Another run"):
        build("step", tmp_path / "out", 1, {}, lambda folder: make(tmp_path / "out", "two"))
