"""What the tests read from assessments."""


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
