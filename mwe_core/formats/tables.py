"""CSV as spreadsheets save it: any separator, titles above the header, empty rows."""

import csv
import logging
import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain, islice

from mwe_core.formats.lines import Line, check
from mwe_core.model import limits
from mwe_core.model.errors import InvalidInput

Record = dict[str, object]
IsHeader = Callable[[list[str]], bool]

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_LINES_ABOVE_HEADER = 50
_FENCE = re.compile(r"```\w*")  # Around a table that was copied from a chat.

log = logging.getLogger("mwe")


@lru_cache(maxsize=1024)
def column_name(heading: str) -> str:
    """`Valid From`, `validFrom` and `valid-from` are all `valid_from`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading)
    return "_".join(re.split(r"[\s_-]+", words.strip().casefold()))


def header_in(line: str, is_header: IsHeader) -> tuple[str, list[str]] | None:
    """The separator and the column names, if this line is the header."""
    for separator in (_NO_SEPARATOR, *sorted(_SEPARATORS, key=line.count, reverse=True)):
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        except csv.Error:
            continue
        names = list(map(column_name, cells))
        if is_header(names):
            return separator, names
    return None


def records(
    lines: Iterator[Line], is_header: IsHeader, wanted: str
) -> Iterator[tuple[int, Record | InvalidInput]]:
    """Each row by column name, with the line that it starts on."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    top = list(islice(lines, _LINES_ABOVE_HEADER))
    headers = [
        (at, found) for at, (_, line) in enumerate(top) if (found := header_in(line, is_header))
    ]
    if not headers:
        first = next((line.strip() for _, line in top if line.strip()), None)
        if first is None:
            return
        check(first)
        raise InvalidInput(f"No header names {wanted}. The first row is {first[:120]!r}.")
    # A title may itself read like a heading, as "Notes" does. The real header has more cells.
    at, (separator, names) = headers[0]
    if sum(map(bool, names)) == 1:
        wider = (one for one in headers[1:2] if one[0] <= at + 3 and sum(map(bool, one[1][1])) > 1)
        at, (separator, names) = next(wider, headers[0])
    if repeated := {name for name in names if name and names.count(name) > 1 and is_header([name])}:
        raise InvalidInput(f"Two columns are named {min(repeated)!r}. Rename one.")
    for number, line in top[:at]:
        if sum(bool(cell.strip()) for cell in line.split(separator)) >= max(2, len(names)):
            raise InvalidInput(
                f"Line {top[at][0]} reads like the header, but line {number} reads like a row. Put "
                "a header that names the text column first."
            )
        if line.strip(_SEPARATORS + " \n") and not line.startswith(("```", "sep=")):
            log.warning("Line %d is above the header, and was taken for a title.", number)
    for number, cells in _rows(chain(top[at + 1 :], lines), separator):
        if isinstance(cells, InvalidInput):
            yield number, cells
        elif any(cells[len(names) :]):
            problem = (
                f"The row has more cells than the header. Quote text that holds {separator!r}."
            )
            yield number, InvalidInput(problem)
        elif any(cells) and not _FENCE.fullmatch("".join(cells)):
            yield number, dict(zip(names, cells, strict=False))


def _rows(lines: Iterator[Line], separator: str) -> Iterator[tuple[int, list[str] | InvalidInput]]:
    again: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            # Spaces after a closing quote would trip the strict reader.
            yield line[1].rstrip() + "\n" if line[1].rstrip().endswith('"') else line[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield taken[0][0], _checked(cells, taken)
                taken.clear()
            return
        except csv.Error as error:
            number, line = taken[0]
            if separator == "\t":  # Most programs write TSV with no quoting at all.
                yield number, _checked(line.split(separator), taken[:1])
            else:
                yield number, InvalidInput(f"The row is not valid CSV: {error}. Check its quotes.")
            # A quote left open swallows the rows after it, so those are read again.
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _checked(cells: list[str], lines: list[Line]) -> list[str] | InvalidInput:
    try:
        check("".join(line for _, line in lines))
    except InvalidInput as refusal:
        return refusal
    return [cell.strip() for cell in cells]
