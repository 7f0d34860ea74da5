"""How often the shipped model tells the reader from other talk and other voices."""

import numpy as np
import pytest

from sse_py.audio.decode import load_audio
from sse_py.report.alignments import write_textgrid
from tests.assess.readings import SENTENCE, TALK
from tests.assess.results import codes, marked, share, total
from tests.speech import PASSAGE, RATE, real_reading, real_speech, say

SENTENCES = PASSAGE.rstrip(".").split(". ")


@pytest.fixture
def assess(scorer, tmp_path):
    def assess(parts, prompt=PASSAGE, **options):
        result = scorer.score(np.concatenate(parts), prompt, sample_rate=RATE, **options)
        write_textgrid(result, tmp_path / "times that overlap would be refused.TextGrid")
        return result

    return assess


def teacher(text):
    return say(text, voice="ljspeech")


def silence(seconds):
    return np.random.default_rng(0).normal(0, 1e-3, int(seconds * RATE))


def words_in(sentences):
    return len(" ".join(sentences).split())


def test_real_learners_are_mostly_told_apart_from_other_speech(assess, assess_real):
    (weak, text), (good, _) = map(real_reading, ("070010003", "000240060"))
    echoed = assess([load_audio(weak), load_audio(good)], text)
    audio, text = real_reading("020020285")
    talk = [load_audio(real_speech("LibriSpeech", f"118-47824-000{n}")) for n in (1, 2)]
    followed = assess([load_audio(audio), *talk], text)
    outcomes = {
        "an echo does not lift the score": abs(total(echoed) - total(assess_real("070010003")))
        < 0.5,
        "an echo is another voice": "other_voice" in codes(echoed),
        "the worst words are no talk": assess_real("096090027").completeness == 1,
        "talk leaves the score": abs(total(followed) - total(assess_real("020020285"))) < 0.3,
        "talk takes no word": [w.text for w in followed.words[:-1] if w.was_said] == text.split(),
        "talk is one insertion": [w for w in followed.words if not w.in_prompt]
        == followed.words[-1:],
    }
    assert share(outcomes.items()) >= 0.8


def test_a_real_reader_who_goes_on_with_other_sentences_repeats_nothing(assess):
    readings = [real_reading(f"118-47824-00{n:02}") for n in range(1, 13)]
    passage = " ".join(text for _, text in readings[:7])
    alone = assess([load_audio(audio) for audio, _ in readings[:7]], passage)
    result = assess([load_audio(audio) for audio, _ in readings], passage)
    assert len(marked(result, "repeated")) <= len(marked(alone, "repeated")) + 2
    assert result.words[-1].error == "inserted"
    assert result.words[-1].end - result.words[-1].start > result.duration - alone.duration - 2


def test_a_real_reader_of_a_long_passage_is_found_again_after_each_missed_sentence(assess):
    readings = [real_reading(f"118-47824-00{n:02}") for n in range(1, 46)]
    read = [reading for number, reading in enumerate(readings[:15]) if number % 3 != 1]
    result = assess([load_audio(a) for a, _ in read], " ".join(text for _, text in readings))
    said = sum(word.was_said for word in result.words)
    assert said == pytest.approx(words_in(text for _, text in read), rel=0.03)


def test_talk_around_a_reading_is_mostly_set_apart_from_it(assess):
    first, second = map(say, SENTENCES[:2])
    text, outcomes = ". ".join(SENTENCES[:2]), {}
    alone = assess([first, second], text)
    for voice in ("john", "ljspeech"):
        talk = say(TALK, voice=voice)
        result = assess([talk, first, talk, second, talk], text)
        rates = [own.words_correct_per_minute for own in (result, alone)]
        outcomes |= {
            (voice, "extras"): [w.error for w in result.words if not w.in_prompt]
            == ["inserted"] * 3,
            (voice, "score"): abs(total(result) - total(alone)) < 0.5,
            (voice, "rate"): rates[0] == pytest.approx(rates[1], rel=0.15),
            (voice, "status"): result.status == alone.status,
        }
    parts = [teacher("Read this aloud when I say go"), say(". ".join(SENTENCES[:4]))]
    result = assess([*parts, teacher("Stop there, well done")], timed=60)
    said = [word.text for word in result.words if word.was_said]
    outcomes |= {
        ("teacher", "words"): said == PASSAGE.split()[: words_in(SENTENCES[:4])],
        ("teacher", "extras"): [w.error for w in result.words if not w.in_prompt]
        == ["inserted"] * 2,
    }
    assert share(outcomes.items()) >= 0.8


def test_most_words_that_another_voice_gives_are_told(assess):
    parts = [
        *(say("The old farmer walked down to the"), silence(2), teacher("river")),
        *(say("every morning. He carried a"), silence(2), teacher("basket")),
        say("basket of bread for the ducks. One day he found a small boat under the"),
        *(silence(2), teacher("bridge")),
    ]
    told = marked(assess(parts, ". ".join(SENTENCES[:3]), timed=60), "told")
    assert set(told) <= {"river", "basket", "bridge"}
    outcomes = [(word, word in told) for word in ("river", "basket", "bridge")]
    for sentence, place in [(0, 6), (1, 4), (2, 8), (3, 2), (4, 4)]:
        words = SENTENCES[sentence].split()
        before, after = (say(" ".join(part)) for part in (words[:place], words[place:]))
        result = assess([before, silence(2), teacher(words[place]), after], SENTENCES[sentence])
        outcomes.append((words[place], marked(result, "told") == [words[place]]))
    assert share(outcomes) >= 0.6


def test_of_two_who_read_it_all_the_first_is_scored_and_a_person_is_asked(assess):
    first = say("My sister. plays. tennis. every. day", slowness=1.6)
    result = assess([first, teacher(SENTENCE)], SENTENCE)
    assert result.status == "review"
    assert "other_voice" in codes(result)
    assert max(word.end for word in result.words if word.was_said) < len(first) / RATE


def test_one_who_stalls_or_reads_it_twice_is_seldom_taken_for_two(assess):
    results = [assess([say(SENTENCES[0], 1.4), say(SENTENCES[0])], SENTENCES[0])]
    for text in ("a horse", "the bridge", "two ducks", "my boat", "he painted"):
        first, second = map(say, text.split())
        results.append(assess([first, silence(2), second], text))
    is_one = [not marked(own, "told") and "other_voice" not in codes(own) for own in results]
    assert share(zip((own.text for own in results), is_one, strict=True)) >= 0.8


def test_another_passage_is_off_the_prompt_when_timed_too(assess):
    result = assess([say(TALK)], timed=60)
    assert (result.status, result.reading.words_correct) == ("off_prompt", 0)
