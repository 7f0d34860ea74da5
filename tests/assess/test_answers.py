"""An open answer shows only words that were said, and goes to a person if it leaves speech out."""

import shutil
import subprocess

import numpy as np
import pytest

from sse_py.assess.answer import PASSAGE_FRAMES, _passages
from sse_py.assess.turns import Turn
from sse_py.audio.decode import load_audio
from tests.assess.results import codes, share
from tests.speech import RATE, real_reading, real_speech


@pytest.fixture(scope="module")
def meetings(scorer):
    return [scorer.score(real_speech("meetings", name)) for name in ("trn04", "trn06", "trn08")]


def test_the_text_is_the_words(meetings):
    for meeting in meetings:
        said = [word for word in meeting.words if word.in_prompt]
        assert meeting.text.split() == [word.text for word in said]
        assert all(meeting.text[word.offset :].startswith(word.text) for word in said)
        assert all(word.start < word.end for word in said)


def test_real_talk_has_possible_rates_and_few_repeats(meetings):
    assert not any("thinking" in own.text for own in meetings)
    assert share((w.text, w.error != "repeated") for own in meetings for w in own.words) >= 0.95
    assert max(own.delivery.words_per_minute for own in meetings) < 300
    assert max(own.delivery.pauses_per_minute for own in meetings) < 60


def test_real_talk_is_mostly_doubted_just_where_its_transcript_leaves_speech_out(meetings):
    def has_gap(result):
        return any(len(word.phones) > 25 for word in result.words if not word.in_prompt)

    assert share((own.id, ("unclear" in codes(own)) == has_gap(own)) for own in meetings) >= 0.6


def test_a_native_before_a_learner_mostly_goes_to_a_person(scorer):
    def is_doubted(key):
        parts = real_speech("arctic", "bdl_a0004"), real_reading(key)[0]
        result = scorer.score(np.concatenate(list(map(load_audio, parts))), sample_rate=RATE)
        return result.status == "review" and bool({"other_voice", "unclear"} & set(codes(result)))

    assert share((key, is_doubted(key)) for key in ("000940012", "020300147", "024500228")) >= 0.6


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
@pytest.mark.parametrize(
    "german",
    [
        "Heute sprechen wir über die Geschichte unserer Stadt, und danach gehen wir zusammen in "
        "das alte Rathaus am Marktplatz.",
        "Ich wohne mit meiner Familie in einem kleinen Haus. Am Wochenende fahren wir oft mit dem "
        "Fahrrad zum See, und abends kochen wir zusammen.",
    ],
    ids=["town", "house"],
)
def test_another_language_after_english_is_an_insertion(scorer, german):
    english = "I live in a small town near the river, and I like to play football with my friends."
    parts = [
        load_audio(subprocess.check_output(["espeak-ng", "-v", voice, "-s150", "--stdout", text]))
        for voice, text in (("en-us", english), ("de", german))
    ]
    result = scorer.score(np.concatenate(parts), sample_rate=RATE)
    assert result.status == "review"
    assert result.words[-1].error == "inserted"
    assert sum(word.in_prompt for word in result.words) == pytest.approx(18, abs=2)


def test_phrases_are_joined_across_their_shortest_pauses():
    third = PASSAGE_FRAMES // 3 + 1
    starts = np.cumsum([0, 10, 10, 60, 10, 20, 15]) + third * np.arange(7)
    turns = [Turn(start, start + third, []) for start in starts]
    assert _passages(turns) == [turns[:3], turns[3:]]
