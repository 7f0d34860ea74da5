"""A few prompts, of which one was said."""

from collections.abc import Sequence

from sse_py.core.errors import RecordingError
from sse_py.text.lexicon import Lexicon
from sse_py.text.prompt import Prompt, check_phones, parse_prompt

MAX_CHOICES, MAX_CHOICE_WORDS = 20, 50


def parse_choices(choices: str | Sequence[str], lexicon: Lexicon) -> list[Prompt]:
    """A text has `|` between them. One that is given twice counts once."""
    given = choices.split("|") if isinstance(choices, str) else choices
    texts = {text.strip().casefold(): text.strip() for text in given if text.strip()}
    if not 2 <= len(texts) <= MAX_CHOICES:
        raise RecordingError(
            "bad_choices",
            f"Give 2 to {MAX_CHOICES} different choices, as in ship|sheep. There are {len(texts)}.",
        )
    prompts = []
    for number, text in enumerate(texts.values(), 1):
        try:
            prompts.append(parse_prompt(text, lexicon))
        except RecordingError as error:
            raise RecordingError(
                "bad_choices", f"Choice {number} cannot be used. {error}"
            ) from None
        if len(prompts[-1].words) > MAX_CHOICE_WORDS:
            raise RecordingError(
                "bad_choices", f"Choice {number} is over the limit of {MAX_CHOICE_WORDS} words."
            )
        check_phones(sum(word.size for prompt in prompts for word in prompt.words))
    return prompts
