import numpy as np
import torch

from sse_py.asr.tdnn import FRAMES_A_CALL
from sse_py.core.config import TdnnConfig
from sse_py.train.asr.tdnn import TrainableTdnn


def test_padding_does_not_change_the_output():
    torch.manual_seed(0)
    model, frames = TrainableTdnn(6, TdnnConfig(width=8)).eval(), torch.randn(1, 20, 6)
    alone = model(frames[:, :12], torch.ones(1, 12))
    padded = model(frames, (torch.arange(20) < 12)[None].float())
    for short, long in zip(alone, padded, strict=True):
        torch.testing.assert_close(short, long[:, :12])


@torch.no_grad()
def test_the_exported_tdnn_is_the_trained_one():
    torch.manual_seed(0)
    model, frames = (
        TrainableTdnn(6, TdnnConfig(width=8, dilations=[1, 3])).eval(),
        torch.randn(FRAMES_A_CALL + 20, 6),
    )
    model.mean, model.scale = torch.randn(6), torch.rand(6)
    exported = model.export().listen(frames.numpy())
    for ours, trained in zip(
        vars(exported).values(), model(frames[None], torch.ones(1, len(frames))), strict=True
    ):
        np.testing.assert_allclose(ours, trained[0], rtol=1e-3)
