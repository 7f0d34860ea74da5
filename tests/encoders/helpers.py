import torch
import transformers

from sse_py.core.config import EncoderConfig


def save_small_model(folder, family, large):
    """A random model, with the norms of the family's large or base models."""
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        family,
        hidden_size=16,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=16,
        conv_dim=[8] * 7,
        num_conv_pos_embedding_groups=2,
        do_stable_layer_norm=large,
        feat_extract_norm="layer" if large else "group",
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor().save_pretrained(folder)
    return EncoderConfig(name=str(folder), tdnn_layers=[1], pooled_layers=[2])
