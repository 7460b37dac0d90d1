"""Checks what a metric or curator answers, since a malformed answer could pass for a match.

Each function raises a plain error, for `blame` to name the plugin.
"""

from collections.abc import Iterable
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mwe_core.seams import Keys, Verdict

_ROUNDING = 1e-4


def as_score(answer: Any) -> float:
    if type(answer) is float and 0 <= answer <= 1:
        return answer
    if not hasattr(answer, "__float__") or isinstance(answer, str | bytes):
        raise TypeError(f"A score must be a number, not {answer!r}.")
    if not -_ROUNDING <= float(answer) <= 1 + _ROUNDING:
        raise ValueError(f"A score must be from 0 to 1, not {answer!r}.")
    return min(1.0, max(0.0, float(answer)))


def as_verdicts(answer: Iterable[object], pairs: int) -> list[Verdict]:
    verdicts = list(map(_as_verdict, answer))
    if len(verdicts) != pairs:
        raise ValueError(f"judge must give one Verdict for each pair: {len(verdicts)} for {pairs}.")
    return verdicts


def as_keys(answer: Any, texts: int) -> Keys:
    keys = _integers(answer, "keys")
    if texts and (keys.ndim != 2 or len(keys) != texts or not keys.size):
        raise ValueError(f"keys must give a row for each text: shape {keys.shape} for {texts}.")
    return keys


def as_fingerprints(answer: Any, texts: int) -> Keys:
    return _integers(answer, "fingerprints").reshape(texts)


def as_mask(answer: Any, pairs: int) -> NDArray[np.bool_]:
    mask = np.asarray(answer)
    if mask.shape != (pairs,) or (pairs and mask.dtype != np.bool_):
        raise TypeError("plausible must give True or False for each pair.")
    return mask.astype(np.bool_, copy=False)


def _as_verdict(answer: object) -> Verdict:
    if not isinstance(answer, Verdict):
        raise TypeError(f"judge must give one Verdict for each pair, not {type(answer).__name__}.")
    duplicate: object = answer.duplicate
    reason: object = answer.reason
    if not (isinstance(duplicate, bool | np.bool_) and isinstance(reason, str)):
        raise TypeError(f"A Verdict holds True or False, and a string. This is {answer!r}.")
    return answer if type(duplicate) is bool else Verdict(bool(duplicate), reason)


def _integers(answer: Any, method: str) -> Keys:
    if isinstance(answer, np.ndarray) and answer.dtype.kind in "iu":
        return answer.astype(np.uint64, copy=False)
    # NumPy would read a list of small and large integers as floats, and round them.
    cells = np.asarray(answer, object)
    try:
        integers = [index(cell) % 2**64 for cell in cells.flat]
    except TypeError:
        raise TypeError(f"{method} must give integers, as many for each text.") from None
    return np.array(integers, np.uint64).reshape(cells.shape)
