"""Phone pieces: frequent runs of phones, which let the n-best spell what no dictionary has."""

import io
from collections.abc import Sequence

import sentencepiece

from sse_py.text.phones import PHONE_ID, PHONES, Pronunciation

# sentencepiece works on characters, so each phone borrows one.
FIRST_CHARACTER = 0x4E00


def piece_name(phones: Pronunciation) -> str:
    return "_".join(phones)


def split_into_pieces(words: Sequence[Pronunciation], count: int) -> list[list[Pronunciation]]:
    """Learn about `count` pieces from running words, and return each word's."""
    spelt = ["".join(chr(FIRST_CHARACTER + PHONE_ID[phone]) for phone in word) for word in words]
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(spelt),
        model_writer=model,
        model_type="bpe",
        vocab_size=count,
        hard_vocab_limit=False,
        character_coverage=1.0,
        add_dummy_prefix=False,
        num_threads=1,
        minloglevel=2,
    )
    splitter = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [
        [tuple(PHONES[ord(character) - FIRST_CHARACTER] for character in piece) for piece in pieces]
        for pieces in splitter.encode(spelt, out_type=str)
    ]
