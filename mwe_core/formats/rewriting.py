"""A file again, without some of its rows."""

import io
import json
from collections.abc import Collection, Sequence


def without_rows(
    data: bytes, encoding: str | None, layout: str, starts: Sequence[int], dropped: Collection[int]
) -> bytes:
    """`starts` numbers every row. The other lines keep their encoding, quoting and line ends."""
    encoding = encoding or json.detect_encoding(data[:4])
    # By an explicit byte order, or the machine's own would replace the file's.
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data.startswith(b"\xff\xfe") else "-be"
    lines = io.TextIOWrapper(io.BytesIO(data), encoding, "surrogateescape", newline="")
    if layout == "array":
        items = enumerate(json.loads(lines.read().removeprefix("\ufeff")), 1)
        kept = [item for number, item in items if number not in dropped]
        return (json.dumps(kept, ensure_ascii=False, indent=2) + "\n").encode(encoding)
    # A row of a table may take several lines, and lasts until the next one starts.
    spanning = set(starts) if layout == "csv" else None
    written, dropping = [], False
    for number, line in enumerate(lines, 1):
        if spanning is None or number in spanning:
            dropping = number in dropped
        if not dropping:
            written.append(line)
    return "".join(written).encode(encoding, "surrogateescape")
