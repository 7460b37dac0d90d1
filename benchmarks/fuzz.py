"""Fuzz a parser with atheris, against the properties that the tests hold it to.

python benchmarks/fuzz.py markers|front-matter [libFuzzer's flags, such as -max_total_time=90]
"""

import sys
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).parents[1] / "tests"))
with atheris.instrument_imports(include=["mwe_core", "parser_properties"]):
    import parser_properties as properties

TEXTS = [None, "text", "}a{", "two\nlines\n", "/"]
VALUES = [None, "superseded", "0123", "a: b", ["x", "no"]]


def spelt(data: bytes, pieces: list[bytes]) -> bytes:
    """High bytes stand for whole tokens, which mutation alone would seldom spell."""
    return b"".join(
        pieces[byte - 128] if 0 <= byte - 128 < len(pieces) else bytes([byte]) for byte in data
    )


def chosen(data: bytes, names: list[str], values: list) -> dict:
    picks = zip(names, (byte % (len(values) + 1) for byte in data), strict=False)
    return {name: values[pick] for name, pick in picks if pick < len(values)}


def fuzz_markers(data: bytes) -> None:
    page = spelt(data[4:], properties.PAGE_PIECES)
    properties.check_parsing(page)
    properties.check_rewriting(page, chosen(data, properties.IDS, TEXTS))
    properties.check_redaction(page)


def fuzz_front_matter(data: bytes) -> None:
    pieces = [piece.encode() for piece in properties.NOTE_PIECES]
    text = spelt(data[3:], pieces).decode(errors="ignore")
    settings = chosen(data, ["status", "superseded_by", "title"], VALUES)
    for source in (text, f"---\n{text}\n---\nBody\n", f"---\ncreated: {text}\n---\n"):
        properties.check_note(source, settings)


if __name__ == "__main__":
    targets = {"markers": fuzz_markers, "front-matter": fuzz_front_matter}
    if len(sys.argv) < 2 or sys.argv[1] not in targets:
        sys.exit(__doc__)
    flags = ["-max_total_time=90", "-max_len=256", "-seed=1", "-timeout=10", *sys.argv[2:]]
    atheris.Setup([sys.argv[0], *flags], atheris.instrument_func(targets[sys.argv[1]]))
    atheris.Fuzz()
