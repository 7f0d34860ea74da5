"""Habits over a learner's takes. The server keeps nothing, so the page holds the evidence."""

from collections import defaultdict
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from sse_py.assess.assessment import Assessment
from sse_py.assess.habits import HabitPool, habits_from
from sse_py.report.habits import shown_habit, words_to_play
from sse_py.text.phones import IPA

HABITS_PATH = "/v1/habits"
MAX_LOG_ODDS = 50

_PHONE = f"({'|'.join(IPA)})"
PairName = Annotated[str, Field(pattern=f"^{_PHONE}/{_PHONE}$")]
LogOdds = Annotated[float, Field(ge=-MAX_LOG_ODDS, le=MAX_LOG_ODDS, allow_inf_nan=False)]
Evidence = dict[PairName, Annotated[list[LogOdds], Field(min_length=1)]]


class TakeLeans(BaseModel):
    """By names such as IH/IY. The page sends `evidence` back, and plays `words`."""

    evidence: dict[str, list[float]]
    words: dict[str, list[dict[str, Any]]]

    @classmethod
    def of(cls, assessment: Assessment) -> TakeLeans:
        pool = HabitPool([assessment])
        pairs = {"/".join(pair): pair for pair in pool.evidence}
        return cls(
            evidence={name: pool.evidence[pair] for name, pair in pairs.items()},
            words={name: words_to_play(pool, *pair) for name, pair in pairs.items()},
        )


def habit_routes() -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.post(HABITS_PATH)
    def pool(takes: list[Evidence]) -> list[dict[str, Any]]:
        evidence = defaultdict(list)
        for name, log_odds in (item for take in takes for item in take.items()):
            phone, heard = name.split("/")
            evidence[phone, heard].extend(log_odds)
        return list(map(shown_habit, habits_from(evidence)))

    return router
