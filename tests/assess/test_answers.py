"""An open answer shows only words that were said, and goes to a person if it leaves speech out."""

import shutil
import subprocess

import numpy as np
import pytest

from sse_py.assess.answer import PASSAGE_FRAMES, _passages
from sse_py.assess.turns import Turn
from sse_py.audio.decode import load_audio
from tests.speech import RATE, real_reading, real_speech


def codes(result):
    return {reason.code for reason in result.reasons}


@pytest.fixture(scope="module", params=["trn04", "trn06", "trn08"])
def meeting(scorer, request):
    return scorer.score(real_speech("meetings", request.param))


def test_the_text_is_the_words(meeting):
    said = [word for word in meeting.words if word.in_prompt]
    assert meeting.text.split() == [word.text for word in said]
    assert all(meeting.text[word.offset :].startswith(word.text) for word in said)
    assert all(word.start < word.end for word in said)


def test_real_talk_has_possible_rates_and_no_invented_repeats(meeting):
    assert "thinking" not in meeting.text
    assert sum(word.error == "repeated" for word in meeting.words) <= 4
    assert meeting.delivery.words_per_minute < 300
    assert meeting.delivery.pauses_per_minute < 60


def test_speech_that_the_transcript_leaves_out_is_doubted(meeting):
    longest = max([len(word.phones) for word in meeting.words if not word.in_prompt], default=0)
    assert ("unclear" in codes(meeting)) == (longest > 25)


@pytest.mark.parametrize("key", ["000940012", "020300147", "024500228"])
def test_a_native_before_a_learner_goes_to_a_person(scorer, key):
    parts = real_speech("arctic", "bdl_a0004"), real_reading(key)[0]
    result = scorer.score(np.concatenate(list(map(load_audio, parts))), sample_rate=RATE)
    assert result.status == "review"
    assert codes(result) & {"other_voice", "unclear"}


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
def test_another_language_after_english_is_one_insertion(scorer, german):
    english = "I live in a small town near the river, and I like to play football with my friends."
    parts = [
        load_audio(subprocess.check_output(["espeak-ng", "-v", voice, "-s150", "--stdout", text]))
        for voice, text in (("en-us", english), ("de", german))
    ]
    result = scorer.score(np.concatenate(parts), sample_rate=RATE)
    assert result.status == "review"
    assert [word.error for word in result.words[18:]] == ["inserted"]


def test_phrases_are_joined_across_their_shortest_pauses():
    third = PASSAGE_FRAMES // 3 + 1
    starts = np.cumsum([0, 10, 10, 60, 10, 20, 15]) + third * np.arange(7)
    turns = [Turn(start, start + third, []) for start in starts]
    assert _passages(turns) == [turns[:3], turns[3:]]
