"""Cuts a text into pieces that a model can read whole."""

from collections.abc import Callable


def windows_of(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Halves it, at a space if one is near the middle, until each piece fits."""
    if len(text) < 2 or fits(text):
        return [text]
    middle = len(text) // 2
    space = text.rfind(" ", middle // 2 + 1, middle + 1)
    cut = space if space > 0 else middle
    return windows_of(text[:cut], fits) + windows_of(text[cut:], fits)


def token_count(tokenizer: Callable[..., dict[str, list[int]]], *texts: str) -> int:
    """The length of one text or a pair, with the tokenizer's own marks."""
    return len(tokenizer(*texts, truncation=False, verbose=False)["input_ids"])
