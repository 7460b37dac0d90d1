"""`mwe compare` agrees with figures worked out apart from it, and with capture."""

import csv
import io
import json
import tomllib

import pytest
from scipy.stats import binomtest

from mwe_core import InvalidInput, Memory, Skipped
from mwe_core.seams import hookimpl
from mwe_core.study import as_csv, as_html, compare
from support import ROOT

# Ten words against ten, of which this many are shared, score shared / (20 - shared).
SHARED = [
    (10, True),
    (9, False),
    (8, True),
    (7, True),
    (6, False),
    (5, True),
    (2, False),
    (1, False),
]
WORDS = {"metrics": ["token-jaccard"], "curators": ["threshold"]}


def jsonl(rows):
    return io.StringIO("\n".join(map(json.dumps, rows)))


def graded(shares=SHARED):
    own, other = ([f"{start}{end}x" for end in "bcdfghjklm"] for start in "pq")
    return jsonl(
        {"a": " ".join(own), "b": " ".join(other[n:] + own[:n][::-1]), "duplicate": label}
        for n, label in shares
    )


def test_figures_worked_out_by_hand():
    """The scores are 1, .82, .67, .54, .43, .33, .11 and .05, so 0.5 merges the first four."""
    (result,) = compare(graded(), threshold=0.5, **WORDS).results
    for share, count in ((result.caught, 3), (result.wrongly_merged, 1), (result.precision, 3)):
        assert (share.count, share.total, share.value) == (count, 4, count / 4)
        wilson = binomtest(count, 4).proportion_ci(method="wilson")
        assert (share.low, share.high) == pytest.approx(tuple(wilson))
    assert result.f1.value == 0.75
    assert result.average_precision.value == pytest.approx((1 + 2 / 3 + 3 / 4 + 4 / 6) / 4)
    assert result.f1.low < 0.75 < result.f1.high


def test_average_precision_is_scikit_learns():
    metrics = pytest.importorskip("sklearn.metrics")
    for result in compare().results:
        labels = [one.pair.duplicate for one in result.outcomes]
        limits = [one.merged_up_to for one in result.outcomes]
        expected = metrics.average_precision_score(labels, limits)
        assert result.average_precision.value == pytest.approx(expected)


@pytest.mark.parametrize("curator", ["careful", "threshold"])
def test_each_outcome_is_what_capture_does(curator, tmp_path, home):
    (result,) = compare(metrics=["jaccard6"], curators=[curator]).results
    assert "model-labelled" in result.set
    assert not home.exists()
    with Memory.open(tmp_path / "other", curator=curator) as memory:
        for one in result.outcomes:
            wiki = memory.create_wiki(f"pair{one.pair.line}").name
            memory.capture(one.pair.a, wiki=wiki)
            assert isinstance(memory.capture(one.pair.b, wiki=wiki), Skipped) == one.merged


def test_the_tuned_threshold_keeps_the_budget_and_is_measured_on_the_rest():
    shares = [(9, True), (6, True), (4, True), (5, False), (1, False)] * 20
    (result,) = compare(graded(shares), budget=0, **WORDS).results
    tuned = result.tuned
    assert tomllib.loads(tuned.toml) == {
        "metric": "token-jaccard",
        "curator": "threshold",
        "threshold": 0.4285,  # Just under 6 / 14.
    }
    assert (tuned.caught.total, tuned.wrongly_merged.total) == (30, 20)
    assert tuned.wrongly_merged.count == 0 < tuned.caught.count < 30


def test_a_combination_that_breaks_the_budget_on_the_rest_is_not_recommended():
    """The distinct pair that scores like the duplicates falls in one half or in the other."""
    shares = [(9, True), (9, True), (9, False), (1, False)]
    runs = [compare(graded(shares), seed=seed, **WORDS) for seed in range(8)]
    broke = [run for run in runs if run.results[0].tuned.wrongly_merged.count]
    assert broke and not any(run.best_on(run.sets[0]) for run in broke)


def test_no_threshold_fits_when_distinct_pairs_score_one():
    (result,) = compare(graded([(9, True), (10, False)] * 4), **WORDS).results
    assert result.tuned is None


def test_a_seed_repeats_a_run(mwe):
    def run(seed):
        found = mwe("compare", "--json", "--sample", 30, "--seed", seed).json
        assert found["seed"] == seed and "mwe" in found["versions"]
        return [one | {"pairs_per_second": 0} for one in found["results"]]

    assert run(1) == run(1) != run(2)


def test_an_embedder_adds_the_metrics_that_need_one():
    class Lengths:
        model = "lengths"

        def embed(self, texts):
            return [[len(text), 40] for text in texts]

    class Plugin:
        @hookimpl
        def mwe_embedders(self):
            return {"lengths": lambda setup: Lengths()}

    results = compare(embedders=["lengths"], curators=["careful"], plugins=[Plugin()]).results
    assert {("cosine", "lengths"), ("jaccard6", None)} <= {(r.metric, r.model) for r in results}
    with pytest.raises(InvalidInput, match="needs an embedder"):
        compare(metrics=["cosine"])
    with pytest.raises(InvalidInput, match="None of these metrics uses an embedder"):
        compare(metrics=["jaccard6"], embedders=["lengths"], plugins=[Plugin()])


def test_lines_pasted_under_a_table_are_refused_not_ignored(mwe, home):
    lines = compare(graded(), budget=0.5, **WORDS).results[0].tuned.toml
    home.mkdir(exist_ok=True)
    (home / "mwe.toml").write_text(f"[onnx]\nthreads = 1\n{lines}")
    assert "metric is under [onnx]" in mwe("config").err
    (home / "mwe.toml").write_text(f"{lines}\n[onnx]\nthreads = 1")
    assert "token-jaccard" in mwe("config", "metric").out
    assert "Unknown setting" in mwe("config", "onnx.metric", "cosine").err


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Sentence 1;Sentence 2;Label\nBuy milk;buy milk;TRUE\nTea;Rum;Not duplicate\n", []),
        ("question1\tquestion2\tis_duplicate\nBuy milk\tbuy milk\t1.0\nTea\tRum\t0\n", []),
        (
            "x,y,z\nBuy milk,buy milk,ok\nTea,Rum,bad\n",
            ["--a", "x", "--b", "y", "--label", "z", "--positive", "ok"],
        ),
    ],
)
def test_usual_and_named_columns(mwe, text, options):
    result = mwe("compare", "-", "--json", *options, stdin=text.encode()).json["results"][0]
    assert (result["caught"]["count"], result["wrongly_merged"]["total"]) == (1, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,label\nx,y,1\nx,z,maybe\n", "line 3: The label 'maybe'"),
        ("a,b,label\nx,y,\n", "line 2: The label in the column label is empty"),
        ("a,b,label\nx,,1\n", "line 2: The column b holds no text"),
        ("a,b,verdict\nx,y,1\n", "a, b, verdict, but no label column"),
        ("one,two,label\nx,y,1\n", "Name them with --a and --b"),
        ("one,two\nx,y\n", "No header names the two texts"),
        ("a,b,label\nx,y,1\nx,z,yes\n", "All 2 pairs are labelled duplicate"),
        ("", "holds no pairs"),
    ],
)
def test_bad_sets_are_explained(mwe, text, message):
    run = mwe("compare", "-", stdin=text.encode())
    assert run.code == 1 and message in run.err


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    (tmp_path / "=1+1.jsonl").write_text(graded().read())
    sheet = as_csv(compare(tmp_path / "=1+1.jsonl", threshold=0.5, **WORDS))
    (row,) = csv.DictReader(io.StringIO(sheet))
    assert (row["set"], row["caught"]) == ("'=1+1.jsonl", "0.75")


def test_the_report_stands_alone_and_users_text_is_inert():
    pytest.importorskip("matplotlib")
    pytest.importorskip("sklearn")
    tag = "<script>alert(1)</script>"
    rows = [
        {"a": f"{tag} {a}", "b": f"{tag} {b}", "duplicate": label, "category": tag}
        for a, b, label in (("sofa", "couch", True), ("tea", "rum", False))
    ]
    page = as_html(compare(jsonl(rows), **WORDS))
    assert "<script" not in page and "&lt;script&gt;" in page
    assert "<del>sofa</del>" in page and "<ins>couch</ins>" in page
    assert page.count("src=") == page.count('src="data:image/svg+xml') == 2


def test_the_example_metric_shows_up_everywhere(mwe, tmp_path, monkeypatch):
    example = ROOT / "examples" / "metric"
    points = tomllib.loads((example / "pyproject.toml").read_text())["project"]["entry-points"]
    installed = tmp_path / "site" / "mwe_dice-0.1.0.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Name: mwe-dice\nVersion: 0.1.0\n")
    (installed / "entry_points.txt").write_text(f"[mwe]\ndice = {points['mwe']['dice']}\n")
    monkeypatch.syspath_prepend(installed.parent)
    monkeypatch.syspath_prepend(example)
    lines = "Paint our front door red", "Paint our front door blue"

    assert "dice + careful" in mwe("compare").out
    found = mwe("dedup", "-", "--metric", "dice", "--json", stdin="\n".join(lines).encode())
    assert [pair["similarity"] for pair in found.json["pairs"]] == [0.8]
    monkeypatch.setenv("MWE_METRIC", "dice")
    mwe("capture", lines[0])
    assert mwe("capture", lines[1], "--json").json["similar"][0]["similarity"] == 0.8
