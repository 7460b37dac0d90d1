"""Recall@5 on LoCoMo: the share of a question's evidence that its top five facts cover."""

import statistics
import tempfile
from pathlib import Path

from common import DATA, json_lines, table
from mwe_core import Memory, Skipped


def recall_at_five(**parts: str) -> float:
    facts = json_lines(DATA / "recall" / "locomo-facts.jsonl")
    questions = json_lines(DATA / "recall" / "locomo-questions.jsonl")
    shares = []
    with tempfile.TemporaryDirectory() as scratch:
        for conversation in sorted({fact["conversation"] for fact in facts}):
            with Memory.open(Path(scratch, conversation), user="ana", **parts) as memory:
                evidence: dict[str, set[str]] = {}
                for fact in facts:
                    if fact["conversation"] == conversation:
                        result = memory.capture(fact["text"])
                        skipped = isinstance(result, Skipped)
                        kept = result.matched_fact_id if skipped else result.fact_id
                        evidence.setdefault(kept, set()).update(fact["evidence"])
                for question in questions:
                    if question["conversation"] == conversation:
                        hits = memory.search(question["question"], limit=5)
                        found = set().union(*(evidence[hit.fact.id] for hit in hits))
                        wanted = set(question["evidence"])
                        shares.append(len(wanted & found) / len(wanted))
    return 100 * statistics.mean(shares)


if __name__ == "__main__":
    searches = {
        "keyword": {},
        "hybrid, `onnx`": {"embedder": "onnx"},
        "hybrid, `sentence-transformers`": {"embedder": "sentence-transformers"},
        "hybrid, `onnx`, reranked": {"embedder": "onnx", "reranker": "cross-encoder"},
        "hybrid, `sentence-transformers`, reranked": {
            "embedder": "sentence-transformers",
            "reranker": "cross-encoder",
        },
    }
    rows = [[name, f"{recall_at_five(**parts):.1f}"] for name, parts in searches.items()]
    table(["Search", "Recall@5"], rows)
