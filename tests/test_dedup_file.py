"""`mwe dedup` lists what scoring every pair would, and writes a file back without its repeats."""

import json
import random
from itertools import combinations

import numpy as np
import pytest

from mwe_careful.curator import Careful
from mwe_core import InvalidInput, LimitExceeded
from mwe_core.dedup import candidates
from mwe_core.seams import hookimpl
from mwe_core.study import dedup
from mwe_jaccard.metrics import GramJaccard, WordJaccard

DOSE = (
    "Grandfather takes {} mg of amlodipine with breakfast and sees the nurse at the clinic monthly"
)


def edited_lines():
    """Families of small edits, and one template that is large enough to crowd its buckets."""
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdéfgh日本", k=chance.randint(2, 8))) for _ in range(200)]
    lines = [f"Order {n * 37} was shipped to the locker by the station today" for n in range(200)]
    for _ in range(25):
        base = chance.choices(words, k=chance.randint(1, 30))
        for _ in range(5):
            base[chance.randrange(len(base))] = chance.choice(words)
            lines.append(" ".join(base))
    return list(dict.fromkeys(lines))


def numbers(result):
    return [(pair.a, pair.b) for pair in result.pairs]


@pytest.mark.parametrize("threshold", [0.6, 0.8, 0.85, 1.0])
@pytest.mark.parametrize("metric", [GramJaccard(), WordJaccard()], ids=["grams", "words"])
def test_it_finds_what_scoring_every_pair_finds(metric, threshold):
    lines = edited_lines()
    expected = [
        (a, b)
        for (a, one), (b, other) in combinations(enumerate(lines, 1), 2)
        if metric.score(one, other) >= threshold
    ]
    assert expected or threshold == 1
    found = dedup(lines, metric=metric, curator="threshold", threshold=threshold, forms=False)
    assert numbers(found) == expected


def test_a_keyed_metric_needs_no_join():
    class Keyed:
        inner = GramJaccard()
        threshold, lowest_keyed_threshold = 0.85, 0.82
        score, keys, key_scheme = inner.score, inner.keys, inner.key_scheme

    lines = edited_lines()[150:]
    assert dedup(lines, metric=Keyed()).pairs == dedup(lines).pairs != ()


def test_lines_of_one_template_are_not_all_scored():
    class Counting(GramJaccard):
        scores = 0

        def score(self, a, b):
            self.scores += 1
            return super().score(a, b)

    metric = Counting()
    lines = [f"Order {n} was shipped to locker {n * 7919 % 100_003} today" for n in range(3000)]
    found = dedup(lines, metric=metric, forms=False)
    assert metric.scores < len(found.pairs) + len(lines)


def test_fingerprints_spare_the_curator_and_lose_no_pair():
    class Unaided:
        judge = Careful().judge

    lines = [*edited_lines(), "It occurred to me", "it occured to me", "Buy the milk", "buy milk"]
    found = dedup(lines)
    assert found.pairs == dedup(lines, curator=Unaided()).pairs
    assert found.dropped[-2:] == (len(lines) - 2, len(lines))


def test_vectors_nominate():
    class Initials:
        model = "initials"

        def embed(self, texts):
            return np.eye(128)[[ord(text[0]) for text in texts]]

    class Plugin:
        @hookimpl
        def mwe_embedders(self):
            return {"initials": lambda setup: Initials()}

    chosen = {"metric": "cosine", "embedder": "initials", "plugins": [Plugin()]}
    assert numbers(dedup(["apple", "pear", "avocado"], **chosen)) == [(1, 3)]


def test_the_json_has_near_pairs_and_low_scoring_duplicates(mwe, home):
    lines = ["buy milk", "", DOSE.format(5), "Buy milk.", DOSE.format(50), "buy milk", "buy milk"]
    pairs = mwe("dedup", "-", "--json", stdin="\n".join(lines).encode()).json["pairs"]
    assert [(one["a"], one["b"], one["duplicate"], one["reason"]) for one in pairs] == [
        (1, 4, True, "the same words"),
        (1, 6, True, "identical"),
        (1, 7, True, "identical"),
        (3, 5, False, "5 -> 50"),
    ]
    assert pairs[0]["similarity"] == 0.75
    assert not home.exists()


def test_a_row_is_dropped_only_for_one_that_stays():
    chain = ["b c d e f", "c d e f g", "d e f g h"]
    found = dedup(chain, metric="token-jaccard", curator="threshold", threshold=0.6)
    assert (numbers(found), found.dropped) == ([(1, 2), (2, 3)], (2,))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "start", "repeat", "end"),
    [
        ("a.txt", "Buy café\r\n\r\n", "buy café.\r\n", "\r\nCall Ben"),
        ("a.jsonl", '{"text":  "Buy café"}\n', '{"text": "buy café."}\n', '"Call Ben"\n'),
        ("a.csv", 'List\r\nid;text\r\n1;"Buy café"\r\n', '2;"buy\ncafé."\r\n', "3;Call Ben\r\n"),
    ],
)
def test_output_keeps_every_other_byte(mwe, tmp_path, encoding, name, start, repeat, end):
    path = tmp_path / name
    path.write_bytes((start + repeat + end).encode(encoding))
    assert mwe("dedup", path, "--output", path).code == 0
    assert path.read_bytes() == (start + end).encode(encoding)


def test_a_json_array_stays_one(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(["Buy milk", "buy milk", {"text": "Call Ben"}]))
    dedup(tmp_path / "a.json", output=tmp_path / "b.json")
    assert json.loads((tmp_path / "b.json").read_text()) == ["Buy milk", {"text": "Call Ben"}]


def test_a_bad_row_is_named_and_nothing_is_written(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Buy milk"}\n{"text": \n')
    with pytest.raises(InvalidInput, match="Line 2: The line is not one JSON value"):
        dedup(tmp_path / "a.jsonl", output=tmp_path / "b.jsonl")
    assert not (tmp_path / "b.jsonl").exists()


@pytest.mark.parametrize("lines", [[], [""], ["one"], ["one", "another thing"]])
def test_too_little_to_pair(lines):
    assert dedup(lines).pairs == ()


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(candidates, "MOST_PAIRS", 100)
    with pytest.raises(LimitExceeded, match="Raise --threshold"):
        dedup([f"{DOSE} {n}" for n in range(50)])
