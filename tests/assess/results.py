"""What the tests read from assessments, and the leans that they put into them."""

import itertools

from sse_py.assess.assessment import Assessment, PhoneResult, WordResult
from sse_py.assess.habits import habits_of
from sse_py.core.rubric import Score

SHIP_TEXT = "Six big pigs sit in this little pink ship."
SEVEN_OF_NINE = [3, 3, 3, 3, -3, -3, 3, 3, 3]
HEADLINE = "ship sounds like sheep, in 7 of 9 words"
HABIT_LINE = f"{HEADLINE} (/ɪ/ as /i/): six, big, pigs, sit, little"


def errors(result):
    return [word.error for word in result.words]


def marked(result, *kinds):
    return [word.text for word in result.words if word.error in kinds]


def codes(result):
    return [reason.code for reason in result.reasons]


def total(result):
    return result.scores["total"].value


def word_of(result, text):
    (word,) = (w for w in result.words if w.in_prompt and w.text.lower() == text)
    return word


def changes(word):
    return [(phone.phone, phone.heard) for phone in word.phones if phone.phone != phone.heard]


def share(outcomes):
    """Of a set's cases, each a name and whether it was right. A failed test shows the others."""
    outcomes = list(outcomes)
    missed = [name for name, is_right in outcomes if not is_right]
    print(f"{len(outcomes) - len(missed)} of {len(outcomes)} are right. Not: {missed}")
    return 1 - len(missed) / len(outcomes)


def with_leans(result, evidence, rival="IY"):
    """A copy whose words' first IH have these leans in turn, and that has no others."""
    result = result.model_copy(deep=True)
    for word, log_odds in itertools.zip_longest(result.words, evidence):
        for phone in word.phones:
            phone.leans = {}
        if log_odds is not None:
            next(own for own in word.phones if own.phone == "IH").leans = {rival: log_odds}
    result.habits = habits_of([result])
    return result


def leaning_reading(evidence, rival="IY", **fields):
    """With a word of `SHIP_TEXT` for each lean, and no model or audio behind it."""
    vowel = {"phone": "IH", "heard": "IH", "ipa": "ɪ", "heard_ipa": "ɪ", "accuracy": 2}
    words = [
        WordResult(text=text, error="none", accuracy=9, phones=[PhoneResult(**vowel)])
        for text in itertools.islice(itertools.cycle(SHIP_TEXT.split()), len(evidence))
    ]
    fields = {"scores": {"total": Score(value=5, std=1, low=4, high=6)}} | fields
    result = Assessment(status="scored", scale=(0, 10), words=words, **fields)
    return with_leans(result, evidence, rival)
