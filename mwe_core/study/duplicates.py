"""The near-duplicate pairs of a file."""

import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any, cast

from mwe_core.dedup.all_pairs import judged_pairs
from mwe_core.dedup.matcher import Matcher
from mwe_core.formats.lines import Source, check
from mwe_core.formats.records import format_named_by, text_rows
from mwe_core.formats.rewriting import without_rows
from mwe_core.home import settings
from mwe_core.model import limits
from mwe_core.model.errors import InvalidInput
from mwe_core.operations.bulk import collector_paused
from mwe_core.operations.engine import Engine
from mwe_core.seams import Curator, Embedder, Metric, Pair
from mwe_core.study.frames import is_file, texts_in
from mwe_core.study.results import Deduplicated, NearPair
from mwe_core.study.saving import FilePath, check_target, save

Numbered = tuple[Sequence[int], Sequence[str]]


def dedup(
    source: Source | Iterable[Any],
    *,
    output: FilePath | None = None,
    threshold: float | None = None,
    metric: str | Metric | None = None,
    curator: str | Curator | None = None,
    embedder: str | Embedder | None = None,
    forms: bool = True,
    format: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    home: FilePath | None = None,
    plugins: Iterable[object] = (),
) -> Deduplicated:
    """Find every pair at or over the threshold, and every duplicate, in a file, a list or a table.

    `output` gets the file without the rows that repeat an earlier row that is kept. Without
    `forms`, only the score nominates. A home, if there is one, lends its settings.
    """
    chosen = {"metric": metric, "curator": curator, "embedder": embedder}
    engine = Engine(settings.find_home(home), chosen, plugins)
    if threshold is None and not _has_homes_metric(engine):
        threshold = engine.metric.threshold  # The home's is for the home's metric.
    matcher = engine.matcher(threshold)
    if not is_file(source):
        if output is not None:
            raise InvalidInput("Only a file can be written again. Use the result's `dropped`.")
        texts = texts_in(source, column)
        return _find(range(1, len(texts) + 1), texts, matcher, forms)
    file = cast(Source, source)
    if output is None:
        return _find(*_read(file, format, encoding, column)[1], matcher, forms)
    check_target(output)
    data, encoding = _whole(file, encoding)
    layout, rows = _read(io.BytesIO(data), format or format_named_by(file), encoding, column)
    result = _find(*rows, matcher, forms)
    save(output, without_rows(data, encoding, layout, rows[0], set(result.dropped)))
    return result


def check_text(text: str) -> None:
    """Refuse what a capture would find too large, or could not encode."""
    if not isinstance(text, str):
        raise InvalidInput(f"{text!r} is not text.")
    if len(text) <= limits.COMBINING_MARKS and text.isascii():
        return
    check(text)
    if len(text) > limits.COMBINING_MARKS:
        size = len(text.encode(errors="replace"))
        limits.require_within(size, limits.TEXT_BYTES, "The text", "bytes")
        limits.require_few_marks(text)


def _has_homes_metric(engine: Engine) -> bool:
    return engine.settings.parts["metric"] == settings.load(engine.home, {}).parts["metric"]


def _whole(source: Source, encoding: str | None) -> tuple[bytes, str | None]:
    try:
        is_path = isinstance(source, str | os.PathLike)
        data = Path(cast(str, source)).read_bytes() if is_path else cast(IO[str], source).read()
    except OSError as error:
        raise InvalidInput(f"Cannot read {source}: {error.strerror}.") from error
    return (data, encoding) if isinstance(data, bytes) else (data.encode(), "utf-8")


def _read(
    source: Source, format: str | None, encoding: str | None, column: str | None
) -> tuple[str, Numbered]:
    numbers, texts = [], []
    with text_rows(source, format, encoding, column) as (layout, records):
        for number, record in records:
            if isinstance(record, InvalidInput):
                raise type(record)(f"Line {number}: {record}")
            numbers.append(number)
            texts.append(cast(str, record["text"]))
    return layout, (numbers, texts)


@collector_paused()
def _find(
    numbers: Sequence[int], texts: Sequence[str], matcher: Matcher, forms: bool
) -> Deduplicated:
    first: dict[str, int] = {}
    copies = []
    for number, text in zip(numbers, texts, strict=True):
        try:
            check_text(text)
        except InvalidInput as error:
            raise type(error)(f"Line {number}: {error}") from None
        if (text := text.strip()) and first.setdefault(text, number) != number:
            copies.append((number, text))
    pairs, dropped = [], set()
    for pair, verdict in judged_pairs(list(first), matcher, forms):
        a, b = first[pair.older], first[pair.newer]
        judged = pair.similarity, verdict.duplicate, verdict.reason
        pairs.append(NearPair(a, b, *judged, pair.older, pair.newer))
        # Only for a row that stays, so that a chain A~B~C does not lose C.
        if verdict.duplicate and a not in dropped:
            dropped.add(b)
    repeated = list(dict.fromkeys(text for _, text in copies))
    selves = matcher.judge([Pair(text, text, 1.0, matcher.threshold) for text in repeated])
    verdicts = dict(zip(repeated, selves, strict=True))
    for number, text in copies:
        verdict = verdicts[text]
        pairs.append(
            NearPair(first[text], number, 1.0, verdict.duplicate, verdict.reason, text, text)
        )
        if verdict.duplicate:
            dropped.add(number)
    pairs.sort(key=lambda pair: (pair.a, pair.b))
    rows = len(first) + len(copies)
    return Deduplicated(
        tuple(pairs), tuple(sorted(dropped)), rows, matcher.metric_name, matcher.threshold
    )
