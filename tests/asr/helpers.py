import numpy as np

from sse_py.text.phones import PHONE_ID, PHONES


def words_of(text):
    """`K AE T | S AE T` as one pronunciation a word."""
    return [[tuple(word.split())] for word in text.split("|")]


def heard(text, frames=5, seed=0):
    """Log probabilities of clear speech in which each phone of `text` lasts `frames`."""
    ids = np.repeat([PHONE_ID[phone] for phone in text.split()], frames)
    logits = np.random.default_rng(seed).normal(0, 0.3, (len(ids), len(PHONES)))
    logits[np.arange(len(ids)), ids] += 12
    return (logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)).astype(np.float32)
