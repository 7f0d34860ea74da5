"""The recipe's steps: one module for each script in steps/ and local/."""

STAGE_OF = {
    "get_corpus": 0,
    "prepare_data": 1,
    "prepare_native": 1,
    "prepare_dict": 2,
    "prepare_lang": 2,
    "cache_frames": 3,
    "train_tdnn": 4,
    "reuse_tdnn": 4,
    "align": 5,
    "decode_pseudo": 6,
    "label_pseudo": 7,
    "make_features": 8,
    "train_anchor": 9,
    "train_scorer": 10,
    "train_uncertainty": 11,
    "export_model": 12,
    "evaluate": 13,
}
