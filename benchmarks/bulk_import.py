"""`mwe import`, durable and with pages written, against datasketch's loop in memory.

Each is a whole process. Usage: bulk_import.py [LINES]
"""

import sys
import tempfile
from pathlib import Path

from common import corpus, grams, run, table


def datasketch_loop(path: str) -> None:
    """Insert and query as datasketch's documentation shows, then check candidates exactly."""
    from datasketch import MinHash, MinHashLSH

    lines = Path(path).read_text("utf-8").splitlines()
    index = MinHashLSH(threshold=0.85, num_perm=128)
    for number, line in enumerate(lines):
        own, sketch = grams(line), MinHash(num_perm=128)
        sketch.update_batch([gram.encode() for gram in own])
        candidates = (grams(lines[other]) for other in index.query(sketch))
        if not any(len(own & other) / len(own | other) >= 0.85 for other in candidates):
            index.insert(number, sketch)


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        lines, home = Path(scratch, "lines.txt"), Path(scratch, "home")
        lines.write_text("\n".join(corpus(count)), "utf-8")
        ours = run("-m", "mwe_core.cli", "import", lines, "--home", home)
        theirs = run(__file__, "--peer", lines)
        disk = sum(path.stat().st_size for path in home.rglob("*"))
    table(
        [f"{count:,} lines", "Seconds", "Peak MB", "Time / mwe"],
        [
            [name, f"{seconds:.1f}", f"{peak:.0f}", f"{seconds / ours[0]:.1f}"]
            for name, (seconds, peak) in {"mwe import": ours, "datasketch loop": theirs}.items()
        ],
    )
    print(f"\nThe home takes {disk / count:,.0f} bytes for each line.")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        datasketch_loop(sys.argv[2])
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
