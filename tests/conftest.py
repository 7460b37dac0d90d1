import io
import json
import os
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from mwe_core import Memory
from mwe_core.cli import main
from mwe_core.seams import Setup
from mwe_core.seams.registry import Registry

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=100
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("MWE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MWE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("MWE_USER", "ana")


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def open_store(home):
    """Opens the test's store, anew at each call."""
    spec = os.environ.get("MWE_STORE", "sqlite")
    return lambda: Registry().make("store", Setup(home, spec, {}, None))


@pytest.fixture
def ana(home):
    with Memory.open(home) as memory:
        yield memory


@pytest.fixture
def ben(ana):
    return ana.as_user("ben")


@pytest.fixture
def team(ana):
    """The group of Ana and Ben, and its wiki."""
    return ana.add_to_group("team", ["ana", "ben"]).name


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def mwe(capsys, monkeypatch):
    """Run the command in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        code = main([str(argument) for argument in arguments])
        return Run(code, *capsys.readouterr())

    return run
