"""Data that is in memory already: a list, a dict of columns, or a data frame of any library."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from mwe_core.formats.records import TEXT_COLUMNS
from mwe_core.formats.tables import column_name
from mwe_core.model.errors import InvalidInput


def is_file(source: object) -> bool:
    # A frame answers to the names of its columns, and one may be "read".
    is_stream = callable(getattr(source, "read", None))
    return isinstance(source, str | os.PathLike) or is_stream


def rows_in(source: Any) -> list[Any]:
    """A table's rows as dicts, or a list's items. Iterating over a table gives its headings."""
    names = _headings(source)
    if names is None:
        return _items(source, "a path, an open file, a list or a table")
    if len(set(names)) != len(names):
        raise InvalidInput("Two columns of the table have one name. Rename one.")
    columns = [_items(source[name], f"a list of values as the column {name!r}") for name in names]
    if len(set(map(len, columns))) > 1:
        raise InvalidInput("The columns of the table differ in length.")
    headings = list(map(str, names))
    return [dict(zip(headings, row, strict=True)) for row in zip(*columns, strict=True)]


def texts_in(source: object, column: str | None) -> list[Any]:
    """Each row's text, as yet unchecked."""
    wanted = TEXT_COLUMNS if column is None else (column_name(str(column)),)
    return [_text(row, wanted) if isinstance(row, Mapping) else row for row in rows_in(source)]


def _text(row: Mapping[object, object], wanted: tuple[str, ...]) -> object:
    cells = {column_name(str(name)): cell for name, cell in row.items()}
    for name in wanted:
        if name in cells:
            return cells[name]
    raise InvalidInput(
        f"The table has the columns {', '.join(cells)}, but not {' or '.join(wanted)}. "
        "Name the one with the texts, as in column='title'."
    )


def _headings(source: Any) -> list[Any] | None:
    if isinstance(source, Mapping):
        return list(source)
    if hasattr(type(source), "collect"):
        raise InvalidInput("The frame is lazy. Give what its collect() returns.")
    for name in ("column_names", "columns"):  # Arrow's `columns` holds the data.
        if hasattr(type(source), name):
            return list(getattr(source, name))
    return None


def _items(values: Any, wanted: str) -> list[Any]:
    if hasattr(type(values), "to_pylist"):  # Arrow's own items are not strings.
        values = values.to_pylist()
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InvalidInput(f"Give {wanted}, not {type(values).__name__}.")
    return list(values)
