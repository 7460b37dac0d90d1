"""Helpers for several test modules."""

import io
import re
import subprocess
import sys
from pathlib import Path
from zlib import crc32

import pytest

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
KILN = "The kiln is serviced on Fridays"


def slow(parameter):
    return pytest.param(parameter, marks=pytest.mark.slow)


def texts(found):
    return [getattr(one, "fact", one).text for one in found]


def page_of(memory, page="inbox.md", wiki=None):
    return memory.home / "wikis" / (wiki or memory.user) / page


def regions(memory):
    """The id and text of every region in the home, read without the engine's parser."""
    pages = sorted((memory.home / "wikis").rglob("*.md"))
    found = r"\{\{f=(.{36})\}\}(.*?)\{\{/\}\}"
    return [pair for page in pages for pair in re.findall(found, page.read_text("utf-8"), re.S)]


def assert_pages_agree(memory):
    active = [fact for fact in memory.list(all=True) if fact.status == "active"]
    assert sorted(regions(memory)) == sorted((fact.id, fact.text) for fact in active)


def import_lines(memory, lines, **options):
    return memory.import_file(io.StringIO("\n".join(lines)), format="lines", **options)


def start(code, *arguments):
    """Python in another process, with `memory` open on the test's home."""
    opening = "import os, sys; from mwe_core import Memory; memory = Memory.open()\n"
    command = [sys.executable, "-c", opening + code, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def at_once(code, count):
    """Run the code in several processes that all start it together. Returns their outputs."""
    ready = "import mwe_core.operations.capture; print(flush=True); input()\n"
    processes = [start(ready + code, number) for number in range(count)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write("\n")
        process.stdin.flush()
    outputs = [process.communicate()[0].strip() for process in processes]
    assert [process.returncode for process in processes] == [0] * count
    return outputs


class WordCounts:
    """A small embedder: words hashed into a few counts."""

    def __init__(self, size=8, model="counts"):
        self.size, self.model = size, model

    def embed(self, batch):
        vectors = [[0.0] * self.size for _ in batch]
        for vector, text in zip(vectors, batch, strict=True):
            for word in re.findall(r"\w+", text.lower()):
                vector[crc32(word.encode()) % self.size] += 1
        return vectors


def write_note(folder, path, body, **fields):
    head = "".join(f"{name}: {value}\n" for name, value in fields.items())
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_text(f"---\n{head}---\n{body}\n", "utf-8")
    return folder / path


def snapshot(folder):
    """Every note's bytes, by path."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.md")}


def merges(result):
    return sorted((merge.id, merge.survivor) for merge in result.superseded)
