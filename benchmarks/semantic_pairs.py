"""How often semantic matching merges labelled pairs of duplicates and of distinct texts."""

import random
import time
from pathlib import Path

import numpy as np

from common import DATA, json_lines, table
from mwe_core.seams import Pair, Setup
from mwe_core.seams.registry import Registry

SEED = 4
SAMPLE = 1100  # The guards were developed on the 1,300 rows that follow these in the shuffle.
THRESHOLD = 0.8


def part(seam: str, spec: str):
    return Registry().make(seam, Setup(Path(), spec, {}, part))


def cosines(embedder, rows: list[dict]) -> np.ndarray:
    a, b = (embedder.embed([row[side] for row in rows]) for side in "ab")
    return (a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)


def shares(merged: np.ndarray, labels: np.ndarray) -> list[str]:
    return [
        f"{own.sum()} of {len(own):,} ({own.mean():.1%})"
        for own in (merged[labels], merged[~labels])
    ]


def main() -> None:
    embedders = {name: part("embedder", name) for name in ("onnx", "sentence-transformers")}
    curator = part("curator", "nli")
    curator.judge([Pair("a big dog", "a large dog", 1, THRESHOLD)])  # Loads the model.
    results = []
    for path in sorted((DATA / "pairs").glob("*.jsonl")):
        rows = json_lines(path)
        random.Random(SEED).shuffle(rows)
        rows = rows[:SAMPLE]
        labels = np.array([row["duplicate"] for row in rows])
        scores = {name: cosines(embedder, rows) for name, embedder in embedders.items()}
        best = np.max(list(scores.values()), axis=0)
        nominated = np.flatnonzero(best >= THRESHOLD)
        pairs = [Pair(rows[at]["a"], rows[at]["b"], best[at], THRESHOLD) for at in nominated]
        started = time.process_time()
        accepted = np.zeros(len(rows), bool)
        accepted[nominated] = [verdict.duplicate for verdict in curator.judge(pairs)]
        cost = f"{(time.process_time() - started) / len(pairs) * 1000:.0f} ms"
        for name, score in scores.items():
            merged = accepted & (score >= THRESHOLD)
            results.append([path.stem, name, *shares(merged, labels), cost])
    header = ["Set", "Embedder", "Duplicates caught", "Distinct merged", "CPU a pair"]
    table(header, results)


if __name__ == "__main__":
    main()
