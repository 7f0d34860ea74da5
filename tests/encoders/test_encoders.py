import io

import numpy as np
import pytest
import safetensors.torch
import torch
import transformers

from sse_py.audio.level import normalise
from sse_py.core.config import EncoderConfig
from sse_py.core.errors import UserError
from sse_py.core.frames import FRAME_SAMPLES
from sse_py.encoders.hub import locate
from sse_py.encoders.registry import load_encoder
from sse_py.encoders.tensors import read_part
from sse_py.encoders.whisper_decoder import WhisperDecoder
from sse_py.encoders.whisper_onnx import log_mel, mel_filters
from sse_py.encoders.whisper_torch import WhisperEncoder
from tests.encoders.helpers import save_small_model
from tests.speech import say

TINY = EncoderConfig(name="openai/whisper-tiny", tdnn_layers=[2], pooled_layers=[4])
DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


def waves(*frames):
    rng = np.random.default_rng(0)
    return [rng.normal(0, 0.1 * n / 50, n * FRAME_SAMPLES).astype(np.float32) for n in frames]


def assert_same_frames(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        assert ours.keys() == theirs.keys()
        for layer in ours:
            np.testing.assert_allclose(ours[layer], theirs[layer], atol=0.01, rtol=0.002)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("large", [False, True], ids=["base", "large"])
@pytest.mark.parametrize("family", ["wav2vec2", "hubert", "wavlm"])
def test_a_batch_does_not_change_the_wav2vec2_familys_frames(tmp_path, family, large, device):
    config, batch = save_small_model(tmp_path, family, large), waves(30, 700, 2)
    together = load_encoder(config, device).encode(batch, batch_size=16)
    assert [frames["2"].shape for frames in together] == [(30, 16), (700, 16), (2, 16)]
    assert_same_frames(together, load_encoder(config).encode(batch))


@pytest.mark.parametrize("device", DEVICES)
def test_batched_torch_and_onnx_in_32_bits_give_whisper_the_same_frames(
    device, tmp_path, monkeypatch
):
    monkeypatch.setenv("SSE_CACHE", str(tmp_path))
    monkeypatch.setattr(
        "sse_py.encoders.whisper_graphs._Encoder.product",
        lambda graph, values, matrix: graph("MatMul", values, matrix.T),
    )
    batch = waves(40, 650, 3)
    together = WhisperEncoder(TINY, locate(TINY).with_weights(), device).encode(
        batch, batch_size=16
    )
    assert_same_frames(together, load_encoder(TINY).encode(batch))


def test_the_frames_of_speech_in_8_bits_are_near_those_in_32():
    wave = normalise(say("The old farmer walked down to the river"))[0]
    (exact,) = WhisperEncoder(TINY, locate(TINY).with_weights(), "cpu").encode([wave])
    (found,) = load_encoder(TINY).encode([wave])
    for layer, frames in exact.items():
        assert np.corrcoef(frames.ravel(), found[layer].ravel())[0, 1] > 0.97


def test_the_log_mel_is_whispers_own():
    (wave,), folder = waves(80), locate(TINY).folder
    extractor = transformers.WhisperFeatureExtractor.from_pretrained(folder)
    expected = extractor(wave, sampling_rate=16000, padding="longest").input_features
    found = log_mel(wave, mel_filters(80))[None]
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_layer_that_the_encoder_lacks_is_named():
    with pytest.raises(UserError, match="layers 1 to 4, and no 6"):
        load_encoder(EncoderConfig(name="openai/whisper-tiny"))


def test_filterbanks_follow_a_tone_in_time_and_in_pitch():
    times = np.arange(25 * FRAME_SAMPLES) / 16000
    wave = np.concatenate([np.sin(2 * np.pi * hertz * times) for hertz in (300, 3000)])
    encoder = load_encoder(EncoderConfig(name="fbank", tdnn_layers=[1], pooled_layers=[]))
    (frames,) = encoder.encode([wave.astype(np.float32)])
    assert frames["1"].shape == (50, 160)
    loudest = frames["1"][:, :80].argmax(1)
    assert loudest[2:24].max() < 25 < 45 < loudest[26:48].min()


def test_a_converted_encoder_that_was_cut_short_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("SSE_CACHE", str(tmp_path))
    config = EncoderConfig(name=TINY.name, tdnn_layers=[1], pooled_layers=[])
    before = load_encoder(config).encode(waves(20))
    (cached,) = tmp_path.iterdir()
    cached.write_bytes(cached.read_bytes()[:100_000])
    assert_same_frames(load_encoder(config).encode(waves(20)), before)


def test_an_encoder_runs_where_its_cache_cannot_be_written(tmp_path, monkeypatch):
    before = load_encoder(TINY).encode(waves(20))
    (tmp_path / "a file").touch()
    monkeypatch.setenv("SSE_CACHE", str(tmp_path / "a file" / "cache"))
    assert_same_frames(load_encoder(TINY).encode(waves(20)), before)


def test_a_folder_as_transformers_saves_it_is_taken_only_when_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("SSE_CACHE", str(tmp_path / "cache"))
    original, config = locate(TINY).with_weights(), TINY.model_copy(update={"name": str(tmp_path)})
    transformers.WhisperProcessor.from_pretrained(original).save_pretrained(tmp_path)
    whisper = transformers.WhisperForConditionalGeneration.from_pretrained(original)
    whisper.save_pretrained(tmp_path, max_shard_size="90MB")
    assert_same_frames(load_encoder(config).encode(waves(20)), load_encoder(TINY).encode(waves(20)))
    shard = max(tmp_path.glob("model-*.safetensors"))
    shard.unlink()
    with pytest.raises(UserError, match=f"lacks {shard.name}"):
        load_encoder(config)


@torch.no_grad()
def test_the_decoder_says_what_transformers_says():
    source, wave = locate(TINY), normalise(say("The old farmer walked down to the river"))[0]
    last = load_encoder(TINY.model_copy(update={"tdnn_layers": [4]}))
    padded, decoder = np.pad(wave, (0, 480_000 - len(wave))), WhisperDecoder(source)
    tokens, english, _ = decoder.decode(last.encode_batch([padded])[0][0], 30)
    whisper = transformers.WhisperForConditionalGeneration.from_pretrained(source.with_weights())
    mel = torch.tensor(log_mel(padded, mel_filters(80))[None])
    assert tokens == whisper.generate(mel, language="en", task="transcribe")[0].tolist()
    assert "farmer walked down" in decoder.text_of(tokens)
    assert english > 0.9


@pytest.mark.parametrize("kind", [torch.float32, torch.float16, torch.bfloat16])
def test_a_part_of_the_weights_is_read_without_the_rest(kind):
    sizes = {"model.decoder.a": 10_000, "model.encoder.a": 3, "model.encoder.b": 2}
    stream = io.BytesIO(
        safetensors.torch.save({n: torch.arange(s).to(kind) for n, s in sizes.items()})
    )
    lengths, read = [], stream.read
    stream.read = lambda length: lengths.append(length) or read(length)
    assert {n: a.tolist() for n, a in read_part(stream, "encoder").items()} == {
        "a": [0, 1, 2],
        "b": [0, 1],
    }
    assert sum(lengths) < 500
