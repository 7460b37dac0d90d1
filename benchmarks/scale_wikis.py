"""The wikis that are timed: their texts, their homes, and samples of what they hold."""

import io
import random
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from common import corpus, mixed, run
from mwe_core import Memory
from mwe_core.text import STOP_WORDS
from mwe_secrets.prefilter import may_hold_credential
from scale_calls import READER, Sample

OWNER = "ana"
_HELD_OUT = 4_000
_REGION = re.compile(r"\{\{f=(.{36})\}\}(.*?)\{\{/\}\}", re.S)
_BARE_INSERT = """
import sqlite3, sys
with sqlite3.connect(sys.argv[1]) as bare, open(sys.argv[2], encoding="utf-8") as lines:
    bare.execute("CREATE VIRTUAL TABLE f USING fts5(text, tokenize='porter unicode61')")
    bare.executemany("INSERT INTO f VALUES (?)", zip(lines))
"""


class Texts(NamedTuple):
    name: str
    stored: list[str]
    fresh: list[str]
    page: str | None = None
    users: int = 1
    spaced: bool = True


@cache
def _lines() -> list[str]:
    """Those that no rule refuses, so that every call succeeds."""
    plain = (line for line in corpus(10**7) if "{{" not in line and "}}" not in line)
    return [line for line in plain if not may_hold_credential(line)]


def of_size(size: int) -> Texts:
    return Texts(f"{size:,}", mixed(_lines()[_HELD_OUT:], size), _lines()[:_HELD_OUT])


def shapes(share: float) -> list[Texts]:
    """`share` makes them all smaller, for a quick run."""

    def made(name: str, count: int, text, **more) -> Texts:
        count = max(400, int(count * share))
        texts = [text(number) for number in range(count + 1200)]
        return Texts(name.format(count), texts[:count], texts[count:], **more)

    lines, users = _lines(), max(10, int(1000 * share))
    template = "Locker {} on the second floor of the north building was checked and is empty"
    return [
        made("{:,} notes of 2,000 words", 1_000, lambda n: _note(lines[n * 200 : n * 200 + 200])),
        made("{:,} Chinese facts", 100_000, lambda n: _in_hanzi(lines[n]), spaced=False),
        made("{:,} facts on one page", 10_000, lines.__getitem__, page="all.md"),
        made(f"{{:,}} facts of {users:,} users", 20_000, lines.__getitem__, users=users),
        made("{:,} facts of one template", 100_000, template.format),
    ]


def _note(lines: list[str]) -> str:
    return " ".join(" ".join(lines).split()[:2000])


def _in_hanzi(line: str) -> str:
    """Each word as one or two characters, so that their frequencies are a language's."""
    words = re.findall("[a-z]+", line.lower()) or ["none"]
    codes = ((crc32(word.encode()), 1 + (word not in STOP_WORDS)) for word in words)
    return " ".join(
        "".join(chr(0x4E00 + (code >> 12 * at) % 3500) for at in range(length))
        for code, length in codes
    )


class Wiki:
    def __init__(self, texts: Texts, folder: Path, server) -> None:
        """`server` is None for SQLite."""
        self.texts, self.folder, self.home, self._server = texts, folder, folder / "home", server
        self.store = "sqlite"
        if server:
            server.run(f"CREATE DATABASE {folder.name}")
            self.store = server.url(folder.name)
        self.name = f"{'Postgres' if server else 'SQLite'} {texts.name}"
        self.env = {"MWE_HOME": str(self.home), "MWE_STORE": self.store, "MWE_USER": OWNER}
        self.users = [OWNER, *(f"user{number}" for number in range(1, texts.users))]
        self.bare = folder / "bare.db"
        folder.mkdir()

    def open(self) -> Memory:
        return Memory.open(self.home, store=self.store, user=OWNER)

    def command(self, *arguments: object) -> tuple[float, float]:
        return run("-m", "mwe_core.cli", *arguments, env=self.env)

    def load(self) -> tuple[float, float]:
        """The owner's texts, by the command."""
        own = map(self._as_written, self.texts.stored[:: len(self.users)])
        (file := self.folder / "lines.txt").write_text("\n".join(own), "utf-8")
        page = ["--page", self.texts.page] if self.texts.page else []
        return self.command("import", file, *page)

    def load_bare(self) -> tuple[float, float]:
        """All the texts, into a plain FTS5 table."""
        (file := self.folder / "lines.txt").write_text("\n".join(self.texts.stored), "utf-8")
        return run("-c", _BARE_INSERT, self.bare, file)

    def finish(self) -> None:
        """Add the other users' facts, and measure the home and its tables."""
        with self.open() as memory:
            for number, user in enumerate(self.users[1:], 1):
                own = self.texts.stored[number :: len(self.users)]
                memory.as_user(user).import_file(io.StringIO("\n".join(own)), format="lines")
            seen = (f"For {READER}: {self._as_written(text)}" for text in self.texts.stored[::1000])
            allow = [f"user:{READER}"]
            memory.import_file(io.StringIO("\n".join(seen)), format="lines", allow=allow)
            memory.capture("Answer briefly", page="rules.md")
        size = sum(path.stat().st_size for path in self.home.rglob("*"))
        if self._server:
            self._server.run("VACUUM ANALYZE", self.store)  # As autovacuum would, in time.
            tables = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
            size += int(self._server.run(tables, self.store)[0][0])
        self.bytes_a_fact = size / len(self.texts.stored)

    def plant_duplicates(self) -> None:
        copies = io.StringIO("\n".join(f"{text} " for text in self.texts.stored[::50]))
        with self.open() as memory:
            memory.import_file(copies, format="lines", dedup=False)

    def samples(self, count: int) -> list[Sample]:
        """Facts from all over the wiki. Every wiki of one corpus gets the same queries."""
        chance = random.Random(1)
        pages = sorted(self.home.glob("wikis/*/*.md"))
        chance.shuffle(pages)
        facts = [
            (page.parent.name, fact_id, text, page.name)
            for page in pages[:1000]
            for fact_id, text in _REGION.findall(page.read_text("utf-8"))
            if page.name != "rules.md" and not text.startswith(f"For {READER}: ")
        ]
        fresh, asking, samples = self.texts.fresh, random.Random(2), []
        for number, fact in enumerate(chance.sample(facts, count)):
            own = fresh[4 * number : 4 * number + 4]
            words = re.findall(r"\w{2,}", own[0].lower())
            words = [word for word in words if word not in STOP_WORDS] or ["kiln"]
            query = " ".join(asking.sample(words, min(3, len(words))))
            texts = tuple(map(self._as_written, own))
            samples.append(Sample(*fact, texts, query, self.texts.page))
        return samples

    def _as_written(self, text: str) -> str:
        return text if self.texts.spaced else text.replace(" ", "")
