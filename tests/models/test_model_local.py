"""The local embedders and the reranker, with their real models."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from model_support import FILLER, cosine, make, shared

from mwe_core import EmbedderError, PluginError
from mwe_core.seams import Pair
from mwe_onnx.files import folder_of

TEXTS = ["The kiln is serviced on Fridays", "Ana is allergic to peanuts", "周五开会", "🔥", " "] * 3
QUANTIZED = "onnx/model_quantized.onnx"
PARTS = [
    ("embedder", "onnx", "onnxruntime", "onnx"),
    ("embedder", "openai", "openai", "openai"),
    ("embedder", "sentence-transformers", "sentence_transformers", "semantic"),
    ("reranker", "cross-encoder", "sentence_transformers", "semantic"),
    ("curator", "nli", "sentence_transformers", "semantic"),
]


@pytest.fixture(params=["onnx", "sentence-transformers"])
def embedder(request):
    return shared("embedder", request.param)


@pytest.fixture
def folder(tmp_path):
    """The ONNX model, laid out as an export to a folder leaves it."""
    cached = folder_of("Xenova/all-MiniLM-L6-v2", QUANTIZED)
    folder = tmp_path / "minilm"
    folder.mkdir()
    (folder / "model.onnx").symlink_to(cached / QUANTIZED)
    (folder / "tokenizer.json").symlink_to(cached / "tokenizer.json")
    return folder


def run(code):
    prelude = f"import sys; sys.path.insert(0, {os.path.dirname(__file__)!r})\n"
    prelude += "from model_support import make\n"
    return subprocess.run([sys.executable, "-c", prelude + code], capture_output=True, text=True)


def test_a_rewording_is_nearer_than_another_subject(embedder):
    sofa, couch, tax = embedder.embed(["Ana bought a sofa", "Ana got a couch", "Tax is due"])
    assert cosine(sofa, couch) > 0.7 > 0.3 > cosine(sofa, tax)


def test_a_vector_does_not_depend_on_its_batch_or_thread(embedder):
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: embedder.embed([text])[0], TEXTS))
    np.testing.assert_allclose(embedder.embed(TEXTS), alone, atol=1e-5)


def test_the_end_of_a_long_text_counts(embedder):
    start = FILLER * 40
    ends = ["Volcanoes erupt molten lava. " * 60, "Penguins swim in icy seas. " * 60]
    lava, penguins, query = embedder.embed([start + ends[0], start + ends[1], "volcano"])
    assert cosine(lava, penguins) < 0.95
    assert cosine(lava, query) > cosine(penguins, query) + 0.1


def test_both_runtimes_give_the_same_model():
    full = make("embedder", "onnx", file="onnx/model.onnx").embed(TEXTS)
    reference = shared("embedder", "sentence-transformers").embed(TEXTS)
    np.testing.assert_allclose(full, reference, atol=1e-4)
    assert min(map(cosine, shared("embedder", "onnx").embed(TEXTS), reference, strict=True)) > 0.97


def test_whatever_changes_the_vectors_changes_the_identity():
    embedders = [
        make("embedder", "onnx"),
        make("embedder", "onnx:other/model"),
        make("embedder", "onnx", file="onnx/model.onnx"),
        make("embedder", "onnx", pooling="cls"),
        make("embedder", "onnx", window=64),
        make("embedder", "sentence-transformers"),
        make("embedder", "sentence-transformers", model="other/model"),
        make("embedder", "openai"),
        make("embedder", "openai", dimensions=8),
        make("embedder", "openai:all-minilm:l6-v2"),
    ]
    assert len({embedder.model for embedder in embedders}) == len(embedders)
    assert make("embedder", "onnx", threads=3).model == embedders[0].model


@pytest.mark.parametrize("name", ["onnx", "sentence-transformers", "openai"])
def test_the_spec_wins_over_the_option(name):
    assert "from/spec" in make("embedder", f"{name}:from/spec", model="from/option").model


def test_a_relative_folder_is_found_from_the_home(folder):
    vectors = make("embedder", "onnx:./minilm", home=folder.parent).embed(TEXTS)
    np.testing.assert_array_equal(vectors, shared("embedder", "onnx").embed(TEXTS))


def test_a_models_own_pooling_is_used_or_refused(folder):
    config = folder / "1_Pooling" / "config.json"
    config.parent.mkdir()
    config.write_text(json.dumps({"pooling_mode_cls_token": True}))
    vectors = make("embedder", f"onnx:{folder}").embed(TEXTS)
    np.testing.assert_array_equal(vectors, make("embedder", "onnx", pooling="cls").embed(TEXTS))
    assert not np.allclose(vectors, shared("embedder", "onnx").embed(TEXTS))
    config.write_text(json.dumps({"pooling_mode_max_tokens": True}))
    with pytest.raises(EmbedderError, match="pooling"):
        make("embedder", f"onnx:{folder}").embed(TEXTS)


@pytest.mark.parametrize("name", ["onnx", "sentence-transformers"])
def test_a_folder_with_no_model_is_named(name, tmp_path):
    with pytest.raises(EmbedderError, match="nothing-here"):
        make("embedder", f"{name}:{tmp_path / 'nothing-here'}").embed(["milk"])


@pytest.mark.parametrize(("seam", "name", "module", "extra"), PARTS)
def test_a_missing_extra_is_named(seam, name, module, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(PluginError, match=rf"\.\[{extra}\]"):
        make(seam, name)


@pytest.mark.parametrize(("seam", "name"), [part[:2] for part in PARTS])
def test_a_misspelt_option_is_named(seam, name):
    with pytest.raises(PluginError, match="modle"):
        make(seam, name, modle="x")


def test_making_a_part_imports_no_runtime():
    result = run(
        f"for seam, name, *_ in {PARTS}: getattr(make(seam, name), 'model', None)\n"
        "print({'torch', 'onnxruntime', 'openai', 'huggingface_hub'} & set(sys.modules))"
    )
    assert (result.stdout, result.stderr) == ("set()\n", "")


def test_cached_models_load_in_silence_and_without_the_network():
    shared("embedder", "onnx").embed(["milk"])
    shared("embedder", "sentence-transformers").embed(["milk"])
    shared("reranker", "cross-encoder").relevance("milk", ["milk"])
    shared("curator", "nli").judge([Pair("a big dog", "a large dog", 1, 1)])
    result = run(
        "import os\n"
        "network = ('socket.connect', 'socket.getaddrinfo')\n"
        "sys.addaudithook(lambda event, _: event in network and os._exit(3))\n"
        "make('embedder', 'onnx').embed(['milk ' * 900])\n"
        "assert 'torch' not in sys.modules\n"
        "make('embedder', 'sentence-transformers').embed(['milk ' * 900])\n"
        "make('reranker', 'cross-encoder').relevance('milk', ['milk ' * 900])\n"
        "from mwe_core.seams import Pair\n"
        "make('curator', 'nli').judge([Pair('a big dog', 'a large dog', 1, 1)])"
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_the_reranker_puts_the_answer_first():
    texts = ["The kiln is blue", "The kiln is serviced on Fridays", "Ana likes Fridays"]
    reranker = shared("reranker", "cross-encoder")
    assert np.argmax(reranker.relevance("When is the kiln serviced?", texts)) == 1
    assert reranker.relevance("kiln", []) == []


@pytest.mark.parametrize("repeats", [40, 400])
def test_the_reranker_finds_an_answer_at_the_end_of_a_long_text(repeats):
    texts = [FILLER * repeats, FILLER * repeats + "The kiln is serviced on Fridays."]
    without, with_answer = shared("reranker", "cross-encoder").relevance("kiln service day", texts)
    assert with_answer > without + 1


def test_the_reranker_takes_a_query_longer_than_its_window():
    texts = ["Penguins swim", "The committee met"]
    penguins, committee = shared("reranker", "cross-encoder").relevance(FILLER * 60, texts)
    assert committee > penguins


def test_the_reranker_refuses_a_classifier():
    reranker = make("reranker", "cross-encoder:cross-encoder/nli-deberta-v3-xsmall")
    with pytest.raises(PluginError, match="3 scores"):
        reranker.relevance("kiln", ["The kiln is blue"])
