"""Reading labelled pairs, under the names and spellings that public sets use."""

import hashlib
import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, cast

import orjson
from attrs import frozen

from mwe_core.formats.lines import Source
from mwe_core.formats.records import format_named_by, rows
from mwe_core.formats.tables import column_name
from mwe_core.model.errors import InvalidInput
from mwe_core.study.duplicates import check_text
from mwe_core.study.frames import is_file, rows_in
from mwe_core.study.results import LabelledPair, PairSet

_TEXTS = [
    ("a", "b"),
    *(
        (f"{stem}{gap}{one}", f"{stem}{gap}{other}")
        for stem in ("text", "sentence", "question", "string", "sent", "s", "q")
        for gap in ("", "_")
        for one, other in ("12", "ab")
    ),
    ("#1_string", "#2_string"),
    ("premise", "hypothesis"),
    ("left", "right"),
    ("older", "newer"),
]
_LABELS = ("duplicate", "is_duplicate", "label", "labels", "gold_label", "is_paraphrase")
_LABELS_TOO = ("paraphrase", "quality", "same", "match", "target")
_YES = "1 true t yes y duplicate dup same paraphrase equivalent match positive wahr vrai vero"
_NO = "0 -1 false f no n distinct different unique negative contradiction falsch faux falso"
_SPELLINGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_SPELLINGS |= {
    f"{negation}_{word}": False for negation in ("not", "non", "no") for word in _YES.split()
}


@frozen
class Columns:
    """Names given by the user. One left as None is found by its usual names."""

    a: str | None = None
    b: str | None = None
    label: str | None = None
    category: str | None = None
    positive: Collection[str] = ()


def read_pairs(
    name: str, source: object, columns: Columns, format: str | None, encoding: str | None
) -> list[LabelledPair]:
    texts = (
        [(column_name(columns.a), column_name(columns.b))] if columns.a and columns.b else _TEXTS
    )
    labels = [column_name(columns.label)] if columns.label else [*_LABELS, *_LABELS_TOO]
    known = {*labels, *(column for both in texts for column in both)}
    pairs = []
    place = name
    try:
        with _rows(source, format, encoding, known) as found:
            for line, row in found:
                place = f"{name}, line {line}"
                pairs.append(_pair(line, row, texts, labels, columns))
    except InvalidInput as error:
        raise type(error)(f"{place}: {error}") from None
    if columns.category and pairs and all(pair.category is None for pair in pairs):
        raise InvalidInput(f"{name}: No row has a value in a column named {columns.category!r}.")
    return pairs


def pair_set(name: str, pairs: Sequence[LabelledPair], sample: int | None, seed: int) -> PairSet:
    if sample is not None and sample < len(pairs):
        pairs = sorted(random.Random(seed).sample(pairs, sample), key=lambda pair: pair.line)
    if not pairs:
        raise InvalidInput(f"{name} holds no pairs.")
    duplicates = sum(pair.duplicate for pair in pairs)
    if duplicates in (0, len(pairs)):
        raise InvalidInput(
            f"{name}: All {len(pairs):,} pairs are labelled "
            f"{'duplicate' if duplicates else 'distinct'}, and a comparison needs both kinds. "
            "Check --label, --positive and --sample."
        )
    digest = hashlib.sha256(orjson.dumps([(pair.a, pair.b, pair.duplicate) for pair in pairs]))
    return PairSet(name, duplicates, len(pairs) - duplicates, digest.hexdigest(), tuple(pairs))


@contextmanager
def _rows(
    source: object, format: str | None, encoding: str | None, known: Collection[str]
) -> Iterator[Iterator[tuple[int, Any]]]:
    if not is_file(source):
        yield enumerate(rows_in(source), 1)
        return
    file = cast(Source, source)
    if format is None and format_named_by(file) == "lines":
        format = "csv"  # Tab-separated sets often end in .txt.
    wanted = "the two texts and a label, such as a, b and duplicate (see --a, --b and --label)"
    with rows(file, format, encoding, known, wanted, True) as (_, found):
        yield found


def _pair(
    line: int, row: object, texts: Sequence[tuple[str, str]], labels: list[str], columns: Columns
) -> LabelledPair:
    if isinstance(row, InvalidInput):
        raise row
    if not isinstance(row, Mapping):
        raise InvalidInput("The row has no columns. Use JSON objects, dicts, CSV or TSV.")
    cells = {column_name(str(key)): cell for key, cell in row.items()}
    sides = next((both for both in texts if both[0] in cells and both[1] in cells), None)
    label = next((name for name in labels if name in cells), None)
    if sides is None or label is None:
        missing = (
            f"text columns (such as {' and '.join(texts[0])}). Name them with --a and --b"
            if sides is None
            else f"label column (such as {labels[0]}). Name it with --label"
        )
        raise InvalidInput(f"The row has the columns {', '.join(cells)}, but no {missing}.")
    a, b = (_text(cells, side) for side in sides)
    category = cells.get(column_name(columns.category or "category"))
    named = None if category is None else str(category).strip() or None
    return LabelledPair(line, a, b, _is_duplicate(cells[label], label, columns.positive), named)


def _text(cells: Mapping[str, object], column: str) -> str:
    text = cells[column]
    if not isinstance(text, str) or not text.strip():
        raise InvalidInput(f"The column {column} holds no text.")
    check_text(text)
    return text.strip()


def _is_duplicate(value: object, column: str, positive: Collection[str]) -> bool:
    if value is None or not (spelling := _spelling(value)):
        raise InvalidInput(f"The label in the column {column} is empty.")
    if positive:
        return spelling in map(_spelling, positive)
    if spelling not in _SPELLINGS:
        raise InvalidInput(
            f"The label {value!r} in the column {column} is neither duplicate (1, true, yes) nor "
            "distinct (0, false, no). Mend it, or name the duplicates' labels with --positive."
        )
    return _SPELLINGS[spelling]


def _spelling(value: object) -> str:
    text = str(value).strip()
    try:
        return f"{float(text.replace(',', '.').replace('−', '-')):g}"
    except ValueError:
        return column_name(text)
