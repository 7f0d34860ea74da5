"""From what was measured to a status and its reasons. This is pure, and needs no model."""

from dataclasses import dataclass
from typing import Literal

from sse_py.assess import reasons
from sse_py.assess.assessment import Reason, Status
from sse_py.model.calibration import is_doubtful
from sse_py.model.policy import Policy


@dataclass(frozen=True)
class Amount:
    words: int
    speech_seconds: float
    seconds: float


@dataclass(frozen=True)
class Evidence:
    match: float
    """The log odds that the speech is a reading of the text."""
    score: float | None
    """The main aspect's, from -1 to 1. None where no word of the text was found."""
    std: float = 0.0
    has_speech: bool = True
    clipped_share: float = 0.0
    noise_level: float = float("-inf")
    english: float = 1.0
    novelty: float = 0.0
    answer: Amount | None = None
    """For speech without a prompt."""
    is_mostly_other: bool = False
    """Whether the reader says more besides the text than of it. The score is then of a scrap."""
    has_rival: bool = False
    """Whether another voice reads so much that the reading may be theirs."""
    is_unclear: bool = False
    """Whether a transcript leaves out a stretch of the speech."""
    is_cut_off: bool = False
    has_ended_early: bool = False
    """Whether a timed recording stops while the reader still has words and time."""

    @property
    def is_transcript(self) -> bool:
        return self.answer is not None


@dataclass(frozen=True)
class Verdict:
    status: Status
    reasons: list[Reason]
    scores: Literal["model", "lowest", "none"]


def decide(evidence: Evidence, policy: Policy, review_rate: float) -> Verdict:
    if not evidence.has_speech or (evidence.is_transcript and evidence.score is None):
        return Verdict("no_speech", [reasons.NO_SPEECH], "none")
    doubts = [
        *[reasons.CLIPPED] * (evidence.clipped_share > policy.clipped_share),
        *[reasons.NOISY] * (evidence.noise_level > policy.noise_level),
        *[reasons.UNFAMILIAR] * _is_unfamiliar(evidence, policy),
    ]
    is_reading = evidence.is_transcript or _is_reading(evidence, policy, bool(doubts))
    doubts += [reasons.NOT_ENGLISH] * (evidence.english < policy.min_english)
    if not is_reading:
        # Bad audio may hide a true reading, so the model gives no score and a person decides.
        if doubts:
            return Verdict("review", [*doubts, reasons.OFF_PROMPT], "none")
        return Verdict("off_prompt", [reasons.OFF_PROMPT], "lowest")
    doubts += [reasons.OTHER_VOICE] * evidence.has_rival
    doubts += [reasons.CUT_OFF] * evidence.is_cut_off
    doubts += [reasons.ENDED_EARLY] * evidence.has_ended_early
    if evidence.answer and _is_too_little(evidence.answer, policy):
        doubts.append(reasons.TOO_LITTLE_SPEECH)
    if evidence.match < 0 or evidence.is_unclear:
        doubts.append(reasons.UNCLEAR if evidence.is_transcript else reasons.WEAK_MATCH)
    if is_doubtful(evidence.std, policy.doubt_percentiles, review_rate):
        doubts.append(reasons.UNCERTAIN)
    return Verdict("review" if doubts else "scored", doubts, "model")


def _is_unfamiliar(evidence: Evidence, policy: Policy) -> bool:
    if evidence.match < 0 and not evidence.is_transcript:
        return evidence.novelty > max(policy.unfamiliar_above, policy.excusing_novelty)
    is_good = evidence.match >= 0 and (evidence.score or 0) >= policy.good_score
    return evidence.novelty > policy.unfamiliar_above and not is_good


def _is_too_little(answer: Amount, policy: Policy) -> bool:
    is_mostly_silent = (
        answer.speech_seconds < policy.min_speech_share * answer.seconds
        and answer.seconds - answer.speech_seconds >= policy.min_silent_seconds
    )
    return answer.words < policy.min_answer_words or is_mostly_silent


def _is_reading(evidence: Evidence, policy: Policy, in_bad_audio: bool) -> bool:
    """One that fails the prompt check narrowly, or in bad audio, is saved by a fair score."""
    if evidence.score is None:
        return False
    is_narrow = evidence.match >= policy.borderline_match and not evidence.is_mostly_other
    has_excuse = in_bad_audio or is_narrow
    return evidence.match >= 0 or (has_excuse and evidence.score > policy.fair_score)
