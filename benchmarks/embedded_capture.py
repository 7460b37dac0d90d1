"""A whole durable capture with `onnx`, against sentence-transformers only encoding the text."""

import statistics
import tempfile
import time

from sentence_transformers import SentenceTransformer

from common import corpus, table
from mwe_core import Memory

TURN = 25


def main() -> None:
    lines = corpus(500)
    with tempfile.TemporaryDirectory() as home, Memory.open(home, embedder="onnx") as memory:
        model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
        calls = {
            "capture with `onnx`": memory.capture,
            "`SentenceTransformer.encode`": model.encode,
        }
        times = {name: [] for name in calls}
        for start in range(0, len(lines), TURN):
            for name, call in calls.items():
                for line in lines[start : start + TURN]:
                    began = time.perf_counter()
                    call(line)
                    times[name].append((time.perf_counter() - began) * 1000)
    medians = [statistics.median(taken) for taken in times.values()]
    rows = [
        [name, f"{ms:.1f}", f"{ms / medians[0]:.1f}"]
        for name, ms in zip(calls, medians, strict=True)
    ]
    table(["One line", "Median ms", "Time / capture"], rows)


if __name__ == "__main__":
    main()
