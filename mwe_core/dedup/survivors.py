"""Which of two duplicates stays. It depends on nothing that two machines could see apart."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from mwe_core.seams.matching import Standing


def precedence(standing: Standing) -> tuple[int, int, str]:
    """Lowest first: the most recently verified memory, then the newest, then the smallest id."""
    verified = standing.verified if standing.kind == "memory" else None
    return -_ordinal(verified), -_ordinal(standing.created), standing.id


def precedence_of(curator: object) -> Callable[[Standing], Any]:
    return getattr(curator, "precedence", precedence)


def why_it_won(survivor: Standing, loser: Standing) -> str:
    reasons = ("verified more recently", "newer", "as new, with the smaller id")
    for reason, own, other in zip(reasons, precedence(survivor), precedence(loser), strict=True):
        if own != other:
            return reason if (own,) < (other,) else "the curator's choice"
    return "the curator's choice"


def cycle_breakers(successors: Mapping[str, str], standing: Callable[[str], Standing]) -> list[str]:
    """For each ring of facts that supersede one another, the one that must be active again."""
    breakers = []
    seen: set[str] = set()
    for at in successors:
        path: dict[str, int] = {}
        while at in successors and at not in seen:
            seen.add(at)
            path[at], at = len(path), successors[at]
        if at in path:
            breakers.append(min(list(path)[path[at] :], key=lambda id_: precedence(standing(id_))))
    return sorted(breakers)


def _ordinal(day: date | None) -> int:
    return day.toordinal() if day else 0
