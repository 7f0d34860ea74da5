"""Goodness of pronunciation, with Kaldi's definitions."""

import numpy as np


def log_posterior_ratios(lpp: np.ndarray, phones: np.ndarray) -> np.ndarray:
    """LPR: how far each mean log posterior in `lpp`, [spans, phones], is below the expected."""
    return np.asarray(np.take_along_axis(lpp, phones[:, None], axis=1) - lpp)


def gop(lpp: np.ndarray, phones: np.ndarray) -> np.ndarray:
    """0 where the expected phone is the likeliest, and lower the more another beats it."""
    return np.asarray(log_posterior_ratios(lpp, phones).min(axis=1))
