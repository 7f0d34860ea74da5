"""A recording's features against a prompt that it has not been aligned to yet."""

from sse_py.asr.prompt_graph import Words
from sse_py.asr.search import align_reading
from sse_py.asr.tdnn import Acoustics
from sse_py.core.config import AlignConfig
from sse_py.core.frames import Frames
from sse_py.features.phone_features import FeatureMaker, PhoneFeatures


def features_against(
    words: Words, frames: Frames, acoustics: Acoustics, costs: AlignConfig
) -> PhoneFeatures | None:
    """None where no word of the prompt is found."""
    alignment = align_reading(words, acoustics.chain, costs)
    return FeatureMaker(frames, acoustics.posteriors)(alignment) if len(alignment.spans) else None
