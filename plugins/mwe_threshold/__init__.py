"""The `threshold` curator, which trusts the score alone and so may drop a correction."""

from collections.abc import Callable, Sequence

from mwe_core.seams import Curator, Pair, Setup, Verdict, hookimpl


class Threshold:
    quick = True

    def judge(self, pairs: Sequence[Pair]) -> list[Verdict]:
        return [
            Verdict(True, f"scores at least {pair.threshold:g}")
            if pair.similarity >= pair.threshold
            else Verdict(False, f"scores under {pair.threshold:g}")
            for pair in pairs
        ]


@hookimpl
def mwe_curators() -> dict[str, Callable[[Setup], Curator]]:
    return {"threshold": lambda setup: Threshold()}
