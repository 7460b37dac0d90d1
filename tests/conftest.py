import io
import json
import os
import sys
from contextlib import closing
from functools import partial
from typing import NamedTuple

import pytest
from hypothesis import settings

import postgres_server
from mwe_core import Memory
from mwe_core.cli import main
from mwe_core.seams import Setup
from mwe_core.seams.registry import Registry
from support import slow

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=100
)
settings.load_profile("seeded")


def store_at(spec, home=None):
    return Registry().make("store", Setup(home, spec, {}, None))


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="No model, Postgres or browser.")


def pytest_ignore_collect(collection_path, config):
    """These import what a quick run does not install."""
    is_heavy = collection_path.name in ("models", "test_dashboard.py", "test_postgres.py")
    return (is_heavy and config.option.quick) or None


def pytest_collection_modifyitems(config, items):
    if config.option.quick:
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: needs a model, Postgres or time; not in --quick")
    config.addinivalue_line("markers", "sqlite_only: run on the SQLite store alone")
    config.addinivalue_line("markers", "postgres_only: run on the Postgres store alone")


def pytest_generate_tests(metafunc):
    """A test that has a home, or runs the command, runs on each store."""
    marked = metafunc.definition.get_closest_marker
    if marked("sqlite_only"):
        return
    if marked("postgres_only"):
        metafunc.parametrize("store_name", [slow("postgres")], indirect=True)
    elif not {"home", "mwe"}.isdisjoint(metafunc.fixturenames):
        metafunc.parametrize("store_name", ["sqlite", slow("postgres")], indirect=True)


@pytest.fixture(scope="session")
def postgres():
    """A throwaway server, with a database `blank` that has the store's tables."""
    programs = postgres_server.find_programs()
    if programs is None:
        refuse = pytest.fail if os.environ.get("TEST_POSTGRES_REQUIRED") else pytest.skip
        refuse("Postgres is not installed. Put initdb on PATH, or set TEST_POSTGRES_BIN.")
    with postgres_server.running(programs, durable=False) as server:
        server.run("CREATE DATABASE blank")
        with closing(store_at(server.url("blank"))) as store, store.writing():
            pass
        yield server


@pytest.fixture(autouse=True)
def store_name(request, monkeypatch, clean_environment):
    """Through the environment, so that the command and child processes follow."""
    name = getattr(request, "param", "sqlite")
    if name == "sqlite":
        yield name
        return
    with request.getfixturevalue("postgres").database(template="blank") as url:
        monkeypatch.setenv("MWE_STORE", url)
        yield name


@pytest.fixture(scope="session", autouse=True)
def no_other_postgres():
    """libpq's variables could lead a test to a server that is not its own."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PG")]:
            patch.delenv(name)
        yield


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
def open_store(home, store_name):
    """Opens the test's store, anew at each call."""
    return partial(store_at, os.environ.get("MWE_STORE", store_name), home)


@pytest.fixture
def new_store(request, store_name):
    """Another, empty store of the test's kind, for another home."""
    if store_name == "sqlite":
        yield store_name
    else:
        with request.getfixturevalue("postgres").database(template="blank") as url:
            yield url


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
