"""`mwe consolidate` as a whole process, with 2% planted duplicates, against its baselines."""

import io
import random
import sys
import tempfile
from itertools import combinations
from pathlib import Path

from common import corpus, grams, run, table

TEMPLATE = "Locker {} on the second floor of the north building was checked and is empty"


def planted(texts: list[str]) -> list[str]:
    generator = random.Random(3)
    for at in generator.sample(range(len(texts)), len(texts) // 50):
        texts[at] = generator.choice(texts) + generator.choice(("", ".", " "))
    return texts


def write_notes(folder: Path, count: int) -> Path:
    """Each has a title of one corpus line and a body of two."""
    lines = corpus(3 * count)
    (folder / "memory").mkdir(parents=True)
    notes = ["\n".join(lines[at : at + 3]) for at in range(0, len(lines), 3)]
    for number, note in enumerate(planted(notes)):
        title, _, body = note.partition("\n")
        quoted = title.replace("'", "''")
        head = f"id: n{number}\ntitle: '{quoted}'\ncreated: 2024-01-{number % 28 + 1:02}\n"
        (folder / "memory" / f"n{number}.md").write_text(f"---\n{head}---\n{body}\n", "utf-8")
    return folder


def read_notes(folder: str) -> list[str]:
    import yaml

    texts = []
    for path in Path(folder).rglob("*.md"):
        head, _, body = path.read_text("utf-8")[4:].partition("\n---\n")
        texts.append(f"{yaml.load(head, yaml.CBaseLoader)['title']} {body}")
    return texts


def all_pairs(folder: str) -> None:
    close = 0
    for one, other in combinations(map(grams, read_notes(folder)), 2):
        shared = len(one & other)
        close += shared / (len(one) + len(other) - shared) >= 0.9


def filled(home: Path, lines: list[str]) -> Path:
    from mwe_core import Memory

    with Memory.open(home) as memory:
        memory.import_file(io.StringIO("\n".join(lines)), format="lines", dedup=False)
    return home


def main(scratch: Path) -> None:
    def mwe(*arguments: object) -> float:
        return run("-m", "mwe_core.cli", "consolidate", *arguments)[0]

    def in_store(name: str, lines: list[str]) -> float:
        return mwe("--home", filled(scratch / name, lines))

    rows = []
    for count, peer in ((2_000, "all_pairs"), (100_000, "read_notes")):
        folder = write_notes(scratch / f"notes{count}", count)
        baseline = run(__file__, peer, folder)[0]
        what = "all pairs in Python" if peer == "all_pairs" else "reading them with libyaml"
        rows.append((f"{count:,} notes", mwe("--notes", folder), what, baseline))
    for name, count, lines in (
        ("facts", 100_000, lambda count: planted(corpus(count))),
        ("copies of one text", 20_000, lambda count: [TEMPLATE] * count),
        ("facts of one template", 20_000, lambda count: list(map(TEMPLATE.format, range(count)))),
    ):
        small, large = (in_store(f"{name}{size}", lines(size)) for size in (count // 10, count))
        rows.append((f"{count:,} {name}", large, "a tenth as many", small))
    table(
        ["Consolidating", "Seconds", "Baseline", "Its seconds", "Ratio"],
        [
            [name, f"{own:.1f}", what, f"{base:.1f}", f"{own / base:.2f}"]
            for name, own, what, base in rows
        ],
    )


if __name__ == "__main__":
    if sys.argv[1:]:
        globals()[sys.argv[1]](sys.argv[2])
    else:
        with tempfile.TemporaryDirectory() as name:
            main(Path(name))
