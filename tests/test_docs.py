"""The examples in the README and docs run, and print what they are shown to print."""

import re
import shlex
import subprocess

import pytest

from mwe_core.cli import mwe as commands
from mwe_core.cli import output
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MARKS = {"semantic": pytest.mark.slow, "models": pytest.mark.slow}
SHORT_ID = r"\b[0-9a-f]{8}\b"


def blocks(language):
    found = (re.findall(rf"^```{language}\n(.*?)^```", p.read_text(), re.S | re.M) for p in PAGES)
    return [
        pytest.param(block, id=f"{page.stem}-{number}", marks=MARKS.get(page.stem, ()))
        for page, own in zip(PAGES, found, strict=True)
        for number, block in enumerate(own)
    ]


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "assert" in code
    exec(code, {})


@pytest.mark.sqlite_only
@pytest.mark.parametrize("session", blocks("console"))
def test_console_examples(session, mwe, tmp_path, monkeypatch):
    """An id in the page stands for whichever real id first shows in its place."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(output, "_QUIET_SECONDS", 600)  # A slow machine would show progress.
    real = {}
    for step in session.split("$ ")[1:]:
        typed, _, shown = step.partition("\n")
        typed = re.sub(SHORT_ID, lambda match: real[match[0]], typed)
        if not typed.startswith("mwe "):
            subprocess.run(typed, shell=True, check=True)
            continue
        run = mwe(*shlex.split(typed)[1:])
        pieces = re.split(f"({SHORT_ID})", shown)
        pattern = f"({SHORT_ID})".join(map(re.escape, pieces[::2])).replace(
            re.escape("...\n"), ".*"
        )
        match = re.fullmatch(pattern, run.err + run.out, re.S)
        assert match, (typed, run)
        for in_page, printed in zip(pieces[1::2], match.groups(), strict=True):
            assert real.setdefault(in_page, printed) == printed


def test_every_command_is_in_the_manual():
    manual = (ROOT / "docs" / "cli.md").read_text()
    assert [name for name in commands.commands if f"`{name}" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w/.-]+\.md)(?:#([\w-]+))?\)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / path).read_text(), re.M)
        assert anchor in ["", *("-".join(heading.lower().split()) for heading in headings)]
