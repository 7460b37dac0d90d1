"""What a region's changed text means, by how it stands to the texts that its fact has had."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import pairwise

from mwe_core.home.formatting import may_be_formatted
from mwe_core.text.differences import pieces

_ACCENT_OR_GROUPING = re.compile(r"[\u0300-\u036f]|(?<=\d),(?=\d{3})")
_SAME_WORD = 0.85  # "mondy" scores 0.91 against "monday", and "tuesday" 0.8 against "thursday".
_COMPARED_PAIRS = 10_000


def doubt_about(text: str, current: str, earlier: Sequence[str]) -> str | None:
    """Why the text may not be a person's edit of the current one, if there is a reason."""
    if any(_is_nearer(text, one, current) for one in earlier):
        return "typed on the page over an earlier text, perhaps in a stale editor"
    if may_be_formatted(current, text):
        return "its markup or spacing changed on the page, perhaps by a formatter"
    return None


def _is_nearer(text: str, earlier: str, current: str) -> bool:
    """By words however they are spelt. If that is a tie, by words and signs as they are written."""
    texts = text, earlier, current
    words = _spelt_alike(*texts)
    own, old = set(words[0]), set(words[1])
    if 2 * len(own & old) < min(len(own), len(old)):  # A new text is nearer to any shorter one.
        return False
    written = ([piece for piece in pieces(one) if piece != " "] for one in texts)
    return (_lead(*words) or _lead(*written)) > 0


def _lead(own: list[str], earlier: list[str], current: list[str]) -> int:
    """By how much the earlier words are the nearer."""
    return _distance(own, current) - _distance(own, earlier)


def _distance(one: list[str], other: list[str]) -> int:
    """Whole words, so that 1000 is no nearer to 900 than to 950, and pairs of them, for order."""
    counts: Counter[object] = Counter([*one, *pairwise(one)])
    counts.subtract([*other, *pairwise(other)])
    return sum(map(abs, counts.values()))


def _spelt_alike(*texts: str) -> list[list[str]]:
    """Each text's words, without case or accents, and with the first text's respellings undone."""
    split = list(map(_plain_words, texts))
    whole = {word for words in split for word in words}
    own, earlier, current = (_joined(words, whole) for words in split)
    typed = {*filter(str.isalpha, own)} - {*earlier, *current}
    corrected = sorted(filter(str.isalpha, {*earlier} ^ {*current}))
    if len(typed) * len(corrected) <= _COMPARED_PAIRS:
        meant = {
            word: match
            for word in typed
            for match in get_close_matches(word, corrected, 1, _SAME_WORD)
        }
        own = [meant.get(word, word) for word in own]
    return [own, earlier, current]


def _plain_words(text: str) -> list[str]:
    plain = _ACCENT_OR_GROUPING.sub("", unicodedata.normalize("NFKD", text).casefold())
    return [piece for piece in pieces(plain) if piece[0].isalnum()]


def _joined(words: list[str], whole: set[str]) -> list[str]:
    """With two words as one, if one of the texts writes them so: "5 mg" and "5mg"."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] + word in whole:
            joined[-1] += word
        else:
            joined.append(word)
    return joined
