"""What a home has been promised to hold, and the check that it does.

Every text has a word of its own, by which it is counted in rows, files and searches. The ledger
knows nothing of the engine: it hears only that a call began, and whether it returned.
"""

import re
from collections import Counter
from typing import NamedTuple

from mwe_core import Memory

WORD = re.compile(r"\bzq[a-z]{10}k\b")
_REGION = re.compile(r"\{\{f=(.{36})\}\}(.*?)\{\{/\}\}", re.S)
_WORDS_IN_A_QUERY = 500

Words = tuple[str, ...]
Counts = tuple[int, ...]


class Call(NamedTuple):
    operation: str
    arguments: dict
    effects: dict[Words, tuple[Counts, Counts]]
    """For each set of words that change as one: how many facts hold them before, and after."""


class Ledger:
    def __init__(self) -> None:
        self.settled: dict[str, int] = {}
        """How many facts held each word at the last check."""
        self.open: dict[Words, set[Counts]] = {}
        """What the calls since then may have left."""
        self.ids: dict[str, str] = {}
        """The facts that a call may aim at: those that stand alone and are not yet aimed at."""
        self.tally: Counter[str] = Counter()

    def began(self, call: Call) -> None:
        """A call that does not return may have done all or nothing, but never a part."""
        for words, (before, after) in call.effects.items():
            self.open.setdefault(words, {before}).add(after)
        for allowed in self._twins(call):
            allowed.add((1,))

    def returned(self, call: Call) -> None:
        for words, (_, after) in call.effects.items():
            self.open[words] = {after}
        for allowed in self._twins(call):
            allowed.remove((2,))
        self.tally["acknowledged"] += 1

    def _twins(self, call: Call) -> list[set[Counts]]:
        """What may be left of each text that was stored twice, if this call merges those."""
        merges = call.operation == "consolidate"
        return [allowed for allowed in self.open.values() if merges and (2,) in allowed]

    def check(self, memory: Memory) -> list[str]:
        """Run upkeep, and name each promise that is broken."""
        tended = memory.upkeep()
        broken = [f"upkeep: {problem}" for problem in (*tended.problems, tended.skipped) if problem]
        return broken + self.audit(memory)

    def audit(self, memory: Memory) -> list[str]:
        facts = memory.list()
        stored = Counter(word for fact in facts for word in WORD.findall(fact.text))
        broken = self._settle(stored)
        self.ids = {
            word: fact.id for fact in facts for word in WORD.findall(fact.text) if stored[word] == 1
        }
        files = [path for path in (memory.home / "wikis").rglob("*") if path.is_file()]
        on_disk = "\n".join(path.read_text("utf-8", "replace") for path in files)
        words = list(self.settled)
        found = " ".join(
            hit.fact.text
            for at in range(0, len(words), _WORDS_IN_A_QUERY)
            for hit in memory.search(" ".join(words[at : at + _WORDS_IN_A_QUERY]), 1 << 20)
        )
        for where, text in (("the files", on_disk), ("a search", found)):
            seen = Counter(WORD.findall(text))
            broken += [
                f"{_fault(seen[word], stored[word])}: {word} in {where}"
                for word in seen | stored
                if seen[word] != stored[word]
            ]
        if sorted(_REGION.findall(on_disk)) != sorted((fact.id, fact.text) for fact in facts):
            broken.append("pages: the regions differ from the rows")
        self.tally["checks"] += 1
        return broken + [f"doctor: {one.where}: {one.what}" for one in memory.doctor()]

    def _settle(self, stored: Counter[str]) -> list[str]:
        unsettled = {word for words in self.open for word in words}
        promised = self.open | {
            (word,): {(self.settled.get(word, 0),)}
            for word in (*self.settled, *stored)
            if word not in unsettled
        }
        broken = []
        for words, allowed in promised.items():
            counts = tuple(stored[word] for word in words)
            if counts not in allowed:
                fault = _fault(sum(counts), max(map(sum, allowed)))
                broken.append(f"{fault}: {words} in {counts} rows, not one of {sorted(allowed)}")
            self.settled.update(zip(words, counts, strict=True))
        self.open = {(word,): {(2,)} for word, count in self.settled.items() if count == 2}
        return broken

    def took_effect(self, call: Call) -> bool:
        """Whether the last check found a change of this call's."""
        return any(
            tuple(map(self.settled.get, words)) == after
            for words, (_, after) in call.effects.items()
        )


def _fault(found: int, promised: int) -> str:
    if found == promised:
        return "torn"
    return "lost" if found < promised else "doubled" if promised else "not forgotten"
