import sys

import click
import pytest

from mwe_core import CaptureVetoed, Memory, PluginError
from mwe_core.seams import hookimpl
from support import KILN, import_lines, texts


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Install a module as a plugin, through a real entry point."""

    def install(name, source):
        (tmp_path / f"{name}.py").write_text(f"from mwe_core.seams import hookimpl\n{source}")
        info = tmp_path / f"{name}-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[mwe]\n{name} = {name}\n")
        monkeypatch.syspath_prepend(tmp_path)
        sys.modules.pop(name, None)

    return install


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_there", "not_there"),
        ("@hookimpl\ndef mwe_metricz(): pass", "mwe_metricz is not a hook"),
        ("@hookimpl\ndef metrics(): pass", "unknown hook 'metrics'"),
        ("def mwe_veto(fact): return 'no'", "mwe_veto needs the decorator"),
        ("@hookimpl\ndef mwe_veto(fact, other): return 'no'", "other"),
        ("@hookimpl\ndef mwe_metrics(): pass", "must return a dict"),
        ("@hookimpl\ndef mwe_metrics(): return {'dice': object()}", "functions of a Setup"),
        ("@hookimpl\ndef mwe_metrics(): return {'Dice': print}", "'Dice' cannot name"),
    ],
)
def test_a_broken_plugin_is_named_with_its_fault_and_stops_nothing(mwe, install, source, cause):
    install("faulty", source)
    run = mwe("capture", KILN)
    assert run.code == 0 and "Plugin faulty" in run.err and cause in run.err
    assert [one["name"] for one in mwe("plugins", "--json").json if one["error"]] == ["faulty"]


@pytest.mark.parametrize(
    ("seam", "part", "cause"),
    [
        ("embedder", "None", "NoneType lacks embed, model"),
        ("embedder", "Part(embed=print, model=print)", "model must be a value"),
        ("metric", "Part(score=print)", "lacks threshold"),
        ("store", "Part(reading=print, writing=print, close=print)", "lacks scrub, sole_pass"),
        ("curator", "__import__('not_there')", "not_there"),
    ],
)
def test_a_part_that_does_not_fit_its_seam_is_an_error(home, install, seam, part, cause):
    source = "from types import SimpleNamespace as Part\n@hookimpl\n"
    install("faulty", f"{source}def mwe_{seam}s(): return {{'mine': lambda setup: {part}}}")
    with (
        Memory.open(home, **{seam: "mine"}) as memory,
        pytest.raises(PluginError, match=f"{seam} 'mine' of plugin faulty .*{cause}"),
    ):
        memory.capture(KILN)


@pytest.mark.parametrize("commands", ["click.Command('greet')", "[print]"])
def test_a_bad_list_of_commands_leaves_the_others_working(mwe, install, commands):
    install("faulty", f"import click\n@hookimpl\ndef mwe_commands(): return {commands}")
    run = mwe("token", "list")
    assert run.code == 0 and "Plugin faulty" in run.err and "click commands" in run.err


def test_a_plugin_that_prints_as_it_loads_does_not_spoil_stdout(mwe, install):
    install("chatty", "print('hello', flush=True)")
    run = mwe("list", "--json")
    assert (run.json, run.err) == ([], "hello\n")


def test_a_plugin_adds_a_command(mwe, install):
    install(
        "greets",
        "import click\n@hookimpl\ndef mwe_commands():\n"
        "    return [click.Command('greet', callback=lambda: click.echo('hello'))]",
    )
    assert mwe("greet").out == "hello\n"
    assert "greet" in click.unstyle(mwe("--help").out)


@pytest.mark.parametrize("seam", ["store", "metric", "curator", "embedder"])
def test_a_missing_plugin_is_an_error(home, seam):
    with (
        Memory.open(home, **{seam: "absent"}) as memory,
        pytest.raises(PluginError, match="absent"),
    ):
        memory.capture(KILN)


def test_a_veto_refuses_new_and_edited_text(home):
    class NoSecrets:
        @hookimpl
        def mwe_veto(self, fact):
            return "it holds a secret" if "secret" in fact.text else None

    with Memory.open(home, plugins=[NoSecrets()]) as memory:
        fact_id = memory.capture(KILN).fact_id
        for write in (memory.edit, memory.supersede, lambda _, text: memory.capture(text)):
            with pytest.raises(CaptureVetoed, match="NoSecrets"):
                write(fact_id, "A secret")
        assert import_lines(memory, ["A secret", "Plain"]).refused == 1
        assert texts(memory.list(all=True)) == [KILN, "Plain"]


def test_an_observer_sees_commits_and_cannot_undo_them(home, caplog):
    seen = []

    class Watches:
        @hookimpl
        def mwe_observe(self, entries):
            seen.extend((entry.action, len(memory.list())) for entry in entries)
            raise RuntimeError("oops")

    with Memory.open(home, plugins=[Watches()]) as memory:
        memory.capture(KILN)
        memory.forget(memory.capture(KILN).matched_fact_id)
    assert seen == [("captured", 1), ("skipped", 1), ("forgotten", 0)]
    assert "Watches" in caplog.text
