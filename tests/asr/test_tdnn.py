import torch

from sse_py.asr.tdnn import Tdnn
from sse_py.core.config import TdnnConfig


def test_padding_does_not_change_the_output():
    torch.manual_seed(0)
    model, frames = Tdnn(6, TdnnConfig(width=8)).eval(), torch.randn(1, 20, 6)
    alone = model(frames[:, :12], torch.ones(1, 12))
    padded = model(frames, (torch.arange(20) < 12)[None].float())
    for short, long in zip(alone, padded, strict=True):
        torch.testing.assert_close(short, long[:, :12])
