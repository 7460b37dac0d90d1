"""How often a capture is skipped, for labelled pairs of duplicates and of distinct texts."""

import io
import json
import tempfile

from common import DATA, json_lines, table
from mwe_core import Memory


def skipped(pairs: list[dict], **parts: str) -> list[bool]:
    """Each pair goes to a wiki of its own, so that it meets no other."""
    with tempfile.TemporaryDirectory() as home, Memory.open(home, user="ana", **parts) as memory:
        rows = []
        for number, pair in enumerate(pairs):
            wiki = memory.create_wiki(f"pair{number}").name
            rows += [json.dumps({"text": pair[side], "wiki": wiki}) for side in "ab"]
        memory.import_file(io.StringIO("\n".join(rows)), format="jsonl")
        wikis = {logged.entry.wiki for logged in memory.log() if logged.entry.action == "skipped"}
    return [f"pair{number}" in wikis for number in range(len(pairs))]


def main() -> None:
    rows = []
    for path in sorted((DATA / "pairs").glob("*.jsonl")):
        pairs = json_lines(path)
        for curator in ("careful", "threshold"):
            outcomes = list(zip(pairs, skipped(pairs, curator=curator), strict=True))
            rows.append([path.stem, curator])
            for label in (True, False):
                merged = [skip for pair, skip in outcomes if pair["duplicate"] == label]
                rows[-1].append(
                    f"{sum(merged)} of {len(merged):,} ({sum(merged) / len(merged):.2%})"
                )
    table(["Set", "Curator", "Duplicates skipped", "Distinct pairs skipped"], rows)


if __name__ == "__main__":
    main()
