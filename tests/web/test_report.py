import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sse_py.audio.decode import load_audio
from sse_py.core.errors import UserError
from sse_py.core.rubric import Scale
from sse_py.report.class_results import ClassResults
from sse_py.report.class_summary import distribution, missed_sounds
from sse_py.report.playback import as_flac, trace_of
from sse_py.report.site import write_site
from tests.speech import save, say


def test_a_new_report_leaves_none_of_the_old_recordings_and_all_else(results, tmp_path):
    site = tmp_path / "site"
    write_site(ClassResults.read(results), site)
    (site / "recordings" / "notes.txt").write_text("mine")
    results.write_text(results.read_text().splitlines()[0])
    write_site(ClassResults.read(results), site)
    assert {p.name for p in (site / "recordings").iterdir()} == {
        "1.html",
        "1.sse.flac",
        "notes.txt",
    }
    assert "/moved/" not in (site / "recordings" / "1.html").read_text()
    with pytest.raises(UserError, match="not empty"):
        write_site(ClassResults.read(results), results.parent)


def test_a_large_report_forks_no_process(results, tmp_path):
    """A caller may have threads, whose locks a forked child would wait on."""
    forks = []
    os.register_at_fork(before=lambda: forks.append(os.getpid()))
    good = ClassResults.read(results).assessments[0]
    copies = (good.model_copy(update={"id": str(number)}).to_json() for number in range(40))
    results.write_text("\n".join(copies))
    write_site(ClassResults.read(results), tmp_path / "site")
    assert len(list(tmp_path.glob("site/recordings/*.flac"))) == 40
    assert forks == []


def test_audio_that_has_been_replaced_is_not_passed_off_as_the_scored_one(results, tmp_path):
    save(results.with_name("good.wav"), say("hello there"))
    write_site(ClassResults.read(results), tmp_path / "site")
    assert "not the one that was scored" in (tmp_path / "site/recordings/1.html").read_text()


def test_results_saved_by_windows_read_the_same(results):
    clean = ClassResults.read(results)
    results.write_text("\r\n\r\n".join(results.read_text().splitlines()), encoding="utf-16")
    assert ClassResults.read(results) == clean


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[:-20], "Line 6 .* not whole JSON"),
        (lambda text: "\n", "no assessments"),
        (lambda text: text.replace('"format":1', '"format":2'), "newer release"),
        (lambda text: text.replace('"scale":[0.0,10.0]', '"scale":[1,5]', 1), "different rubrics"),
        (lambda text: text.replace('"status"', '"state"'), "status: Field required"),
    ],
)
def test_a_bad_results_file_names_the_cause(results, edit, message):
    results.write_text(edit(results.read_text()))
    with pytest.raises(UserError, match=message):
        ClassResults.read(results)


def test_missed_sounds_count_slips_and_not_skipped_words(results):
    assessments = ClassResults.read(results).assessments
    sounds = dict(missed_sounds(assessments[1:3]))
    assert sounds["t"].words["telephone"] == 1
    assert not any("river" in sound.words for sound in sounds.values())


@given(st.lists(st.floats(1, 5), min_size=1))
def test_the_distribution_counts_every_score_once(values):
    assert sum(count for *_, count in distribution(values, Scale(low=1, high=5))) == len(values)


def test_the_trace_and_the_sound_are_the_recordings():
    tone = (0.5 * np.sin(2 * np.pi * 200 * np.arange(16000) / 16000)).astype(np.float32)
    samples = np.pad(tone, (8000, 0))
    trace = trace_of(samples)
    assert (trace.peaks[10], trace.pitch[10], trace.peaks[50], trace.pitch[50]) == (0, 0, 100, 200)
    np.testing.assert_allclose(load_audio(as_flac(samples)), samples, atol=1e-4)


def test_no_page_tells_of_the_teachers_folders(results, tmp_path):
    write_site(ClassResults.read(results), tmp_path / "site")
    pages = "".join(path.read_text() for path in (tmp_path / "site").rglob("*.html"))
    assert "lost" in pages
    assert not any(folder in pages for folder in ("teacher", "/moved/", str(tmp_path)))
