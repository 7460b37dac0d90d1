"""Facts or notes that someone has chosen to keep side by side, which are never paired again."""

from collections.abc import Iterable


class Apart:
    def __init__(self, groups: Iterable[Iterable[str]]) -> None:
        self._groups: dict[str, set[int]] = {}
        for number, group in enumerate(groups):
            for member in group:
                self._groups.setdefault(member, set()).add(number)

    def holds(self, one: str, other: str) -> bool:
        groups = self._groups.get(one)
        return groups is not None and not groups.isdisjoint(self._groups.get(other, ()))


def clusters(merges: Iterable[tuple[str, str]]) -> list[list[str]]:
    """Each survivor with all that yielded to it. Undone, those stay apart from each other too."""
    found: dict[str, list[str]] = {}
    for loser, survivor in merges:
        found.setdefault(survivor, [survivor]).append(loser)
    return list(found.values())
