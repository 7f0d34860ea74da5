"""An open answer, whose transcript is held against the sounds before it is shown."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.phrases import MIN_PAUSE_FRAMES
from sse_py.asr.prompt_graph import NO_WORD
from sse_py.asr.search import align_reading
from sse_py.assess.assessment import Assessment, Pause, WordResult
from sse_py.assess.part import Part, Recording, readers_part
from sse_py.assess.timeline import Timeline, Turn, spans_of
from sse_py.core.frames import FRAME_RATE
from sse_py.features.heard import Heard
from sse_py.model.folder import Model
from sse_py.model.prompt_match import match_evidence
from sse_py.text.prompt import PromptWord, bare
from sse_py.text.usage import rank_of

MAX_UNWRITTEN_FRAMES = 2 * FRAME_RATE
"""Of speech at a stretch, and less in a short answer. Whisper leaves out a restart on purpose."""
PASSAGE_FRAMES, LEAST_VOICE_FRAMES = 2 * FRAME_RATE, FRAME_RATE
MAX_SLURRED_WORDS = 2
WRITTEN_FILLERS = {"um", "umm", "uh", "uhh", "uhm", "er", "erm", "hmm", "hm", "mm", "mmm"}


def speakers_part(
    transcript: Sequence[PromptWord],
    english: float,
    english_in: Callable[[slice], float],
    recording: Recording,
    model: Model,
) -> Part:
    """Every voice is transcribed, so none gives words to another."""
    heard, model_of_one = (
        recording.heard,
        replace(model, listener=replace(model.listener, voices=None)),
    )
    part = readers_part(transcript, None, recording, model_of_one)
    timeline, slurred = _with_doubtful_words(part, recording, model)
    passages = _passages([turn for turn in timeline.turns if turn.role == "reading"])
    loose = [own for own in passages if passages[1:] and not _fits(own, transcript, heard, model)]
    # After some English, Whisper translates another language or spells it as English. It also
    # doubts the language of a strong accent, but then its words fit the sounds.
    english = min([english, *(english_in(_frames_of(own)) for own in loose)])
    if english < model.policy.min_english and len(loose) < len(passages):
        foreign = {turn.start for turn in itertools.chain(*loose)}
        turns = [replace(t, role="talk") if t.start in foreign else t for t in timeline.turns]
        timeline = timeline.with_turns(turns)
    own = Part.of(replace(timeline, has_rival=_has_second_voice(timeline, heard, model)))
    most = min(MAX_UNWRITTEN_FRAMES, max(own.alignment.spoken_frames[0] // 3, FRAME_RATE))
    found, longest = _without_chance_words(own.alignment, most)
    talk = [np.diff(spans_of(run)).sum() for run in timeline.runs_of_talk()]
    return replace(
        own,
        alignment=found,
        excused={*part.excused, *slurred},
        is_cut_off=part.is_cut_off,
        is_unclear=bool(max([longest, *talk]) > most),
        english=english,
    )


def without_written_fillers(words: Sequence[WordResult], result: Assessment) -> list[WordResult]:
    """The words that were found. Any filler that Whisper wrote down joins `result`'s."""
    kept = []
    for word in words:
        if bare(word.text).lower() not in WRITTEN_FILLERS:
            kept += [word] * (word.error != "omitted")
        elif word.start is not None and word.end:
            result.filled_pauses.append(Pause(start=word.start, end=word.end))
    result.filled_pauses.sort(key=lambda filler: filler.start)
    return kept


def rewrite_text(result: Assessment) -> None:
    """It becomes the words that were found, so that the two agree."""
    said = [word for word in result.words if word.in_prompt]
    offsets = itertools.accumulate((len(word.text) + 1 for word in said), initial=0)
    for word, offset in zip(said, offsets, strict=False):
        word.offset = offset
    result.text, result.completeness = " ".join(word.text for word in said), None


def _with_doubtful_words(
    part: Part, recording: Recording, model: Model
) -> tuple[Timeline, set[int]]:
    """Whisper writes the "is" that fluent speech all but swallows, but also invents phrases.

    It also returns the swallowed words. A transcript that fits nowhere is still no sign of silence.
    """
    prompt, omitted = list(part.timeline.prompt), set(part.alignment.omitted[:, 0].tolist())
    slurred, costs = set[int](), model.info.align
    for is_omitted, own in itertools.groupby(range(len(prompt)), omitted.__contains__):
        run = list(own)
        if is_omitted and run[0] and run[-1] < len(prompt) - 1 and len(run) <= MAX_SLURRED_WORDS:
            slurred.update(run)
    if slurred:
        costs = costs.model_copy(update={"skip": model.policy.transcript_skip})
        for index in omitted - slurred:
            prompt[index] = replace(prompt[index], optional=True)
    elif not len(part.alignment.spans):
        costs = costs.model_copy(update={"talk": costs.garbage})
    else:
        return part.timeline, slurred
    return Timeline.of(prompt, recording.heard, recording.fillers, costs), slurred


def _has_second_voice(timeline: Timeline, heard: Heard, model: Model) -> bool:
    phrases = spans_of([turn for turn in timeline.turns if turn.role != "filler"])
    if not (voices := model.listener.voices) or len(phrases) < 2:
        return False
    costs = np.tile([model.policy.other_voice_cost, 0], (len(phrases), 1))
    sizes = np.bincount(voices.group(heard.frames, phrases, costs), np.diff(phrases)[:, 0])
    return int((sizes >= LEAST_VOICE_FRAMES).sum()) > 1


def _fits(
    passage: Sequence[Turn], prompt: Sequence[PromptWord], whole: Heard, model: Model
) -> bool:
    if not (tried := [attempt.index for turn in passage for attempt in turn.attempts]):
        return True
    words, heard = prompt[min(tried) : max(tried) + 1], whole.at(_frames_of(passage))
    if sum(rank_of(bare(word.text).lower()) is None for word in words) > 1:
        return False
    ways = [word.pronunciations for word in words]
    found = match_evidence(
        ways, align_reading(ways, heard.acoustics.chain, model.info.align), heard
    )
    return model.trust.info.prompt_match.log_odds(found) > model.policy.plain_match


def _passages(turns: Sequence[Turn]) -> list[list[Turn]]:
    """Phrases, joined across the shortest pauses until each has enough speech to be judged."""
    passages = [[turn] for turn in turns]
    for _, number in sorted((b.start - a.end, n) for n, (a, b) in enumerate(pairwise(turns))):
        before, after = passages[number : number + 2]
        if min(sum(t.end - t.start for t in own) for own in (before, after)) < PASSAGE_FRAMES:
            first = number + 1 - len(before)
            passages[first : number + 1 + len(after)] = [before + after] * len(before + after)
    return [own for own, turn in zip(passages, turns, strict=True) if own[0] is turn]


def _frames_of(passage: Sequence[Turn]) -> slice:
    return slice(max(passage[0].start - MIN_PAUSE_FRAMES, 0), passage[-1].end + MIN_PAUSE_FRAMES)


def _without_chance_words(found: Alignment, most: int) -> tuple[Alignment, int]:
    """The search explains speech that is not in the transcript as any words at all.

    Between two words, all but a restart becomes one stretch. It also returns the longest's frames.
    """
    places, extras, longest = (
        np.searchsorted(found.starts, found.extras[:, 1]),
        list[list[int]](),
        0,
    )
    for place in np.unique(places) if len(found.spans) else ():
        run, following = (
            found.extras[places == place],
            found.words[min(place, len(found.spans) - 1)],
        )
        longest = max(longest, length := int(np.diff(run[:, 1:]).sum()))
        is_restart = (np.abs(run[:, 0] - following) <= len(run))[run[:, 0] != NO_WORD].all()
        extras += (
            run.tolist() if is_restart and length <= most else [[NO_WORD, run[0, 1], run[-1, 2]]]
        )
    return Alignment.of(found.spans, extras, found.omitted), longest
