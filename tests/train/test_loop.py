import pytest
import torch

from sse_py.core.errors import UserError
from sse_py.encoders.devices import choose_device
from sse_py.train.loop import fit, shuffled_batches


def train(checkpoint, fail_at=None):
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(3, 8), torch.nn.Dropout(), torch.nn.Linear(8, 1))
    data, steps = torch.randn(20, 3), []

    def loss_of(rows):
        steps.append(rows)
        if len(steps) == fail_at:
            raise KeyboardInterrupt
        return (model(data[rows]) - 1).pow(2).mean()

    options = {"name": "test", "epochs": 4, "learning_rate": 0.1, "seed": 1}
    fit(
        model,
        lambda rng: shuffled_batches(range(20), 4, rng),
        loss_of,
        checkpoint=checkpoint,
        **options,
    )
    return model.state_dict(), len(steps)


def test_an_interrupted_run_resumes_at_its_epoch_and_ends_the_same(tmp_path):
    straight, _ = train(tmp_path / "straight")
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "killed", fail_at=13)
    resumed, steps = train(tmp_path / "killed")
    assert steps == 10
    torch.testing.assert_close(resumed, straight, atol=0, rtol=0)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a torch that cannot run on a GPU")
def test_a_gpu_that_torch_has_no_kernels_for_is_passed_over(monkeypatch, caplog):
    def no_kernel(*_arguments, **_options):
        raise RuntimeError("CUDA error: no kernel image is available\nFor debugging, ...")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    assert choose_device.__wrapped__("auto") == "cpu"
    assert "no kernel image" in caplog.text
    with pytest.raises(UserError, match="cannot use this GPU"):
        choose_device.__wrapped__("cuda")
