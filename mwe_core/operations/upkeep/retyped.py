"""What a region's changed text means, by how it stands to the texts that its fact has had."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from mwe_core.home.formatting import may_be_formatted
from mwe_core.text.differences import pieces


def doubt_about(text: str, current: str, earlier: Sequence[str]) -> str | None:
    """Why the text may not be a person's edit of the current one, if there is a reason."""
    if earlier:
        own = _profile(text)
        if min(_distance(own, one) for one in earlier) < _distance(own, current):
            return "typed on the page over an earlier text, perhaps in a stale editor"
    if may_be_formatted(current, text):
        return "its markup or spacing changed on the page, perhaps by a formatter"
    return None


def _profile(text: str) -> Counter[object]:
    """Whole words, so that 1000 is no nearer to 900 than to 950, and pairs of them, for order."""
    found = [piece for piece in pieces(text) if piece != " "]
    return Counter([*found, *pairwise(found)])


def _distance(own: Counter[object], text: str) -> int:
    other = _profile(text)
    return (own - other).total() + (other - own).total()
