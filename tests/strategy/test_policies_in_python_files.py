"""Policies that users write in Python files, and the sending of policies to other processes.

A policy's file may import the modules beside it. Two policies may each have a module of the same
name, and each must get its own, whichever way it imports it and in whichever process it runs.
"""

import multiprocessing
import pickle
import shutil
import sys
import sysconfig
import textwrap
import types
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import keep_pairs, near, refused

import yacht_sim as ys

RULES = ys.Rules([6, 9], plays=2, rerolls=1)

# Each bot keeps the faces that show at least LEAST times, and imports LEAST in a different way.
BOTS = {
    "at the top": """
        from settings import LEAST
        def keep(state):
            return [face for face in state.dice if state.dice.count(face) >= LEAST]
    """,
    "in the function": """
        def keep(state):
            import settings
            return [face for face in state.dice if state.dice.count(face) >= settings.LEAST]
    """,
    "by name": """
        from importlib import import_module
        def keep(state):
            least = import_module("settings").LEAST
            return [face for face in state.dice if state.dice.count(face) >= least]
    """,
    "through a package": """
        from parts.least import least
        def keep(state):
            return [face for face in state.dice if state.dice.count(face) >= least()]
    """,
    "from a folder on the path": """
        import os, sys
        sys.path.insert(0, os.path.abspath(os.path.dirname(__file__) + "/parts"))
        from count import LEAST
        def keep(state):
            return [face for face in state.dice if state.dice.count(face) >= LEAST]
    """,
    "in a generator": """
        def keep(state):
            import settings
            yield from [face for face in state.dice if state.dice.count(face) >= settings.LEAST]
    """,
    "in a batched policy": """
        import yacht_sim as ys
        @ys.batched
        def keep(states):
            import settings
            return (states.dice[:, :, None] == states.dice[:, None]).sum(2) >= settings.LEAST
    """,
}


def expected_win(least):
    """Return the chance of winning for a bot whose LEAST has this value."""

    def keep(state):
        return [face for face in state.dice if state.dice.count(face) >= least]

    return ys.evaluate(keep, RULES).win


EXPECTED_WINS = [expected_win(2), expected_win(3)]


def write_two_bots(kind):
    """Write one bot into two folders, where LEAST is 2 and 3, and return the two policy names."""
    for folder, least in (("a", 2), ("b", 3)):
        Path(folder, "parts").mkdir(parents=True)
        Path(folder, "settings.py").write_text(f"LEAST = {least}")
        Path(folder, "parts/least.py").write_text(
            "def least():\n  import settings\n  return settings.LEAST"
        )
        Path(folder, "parts/count.py").write_text(f"LEAST = {least}")
        Path(folder, "bot.py").write_text(textwrap.dedent(BOTS[kind]))
    return ["a/bot.py:keep", "b/bot.py:keep"]


@pytest.mark.parametrize("kind", BOTS)
@pytest.mark.parametrize("caller_has_settings", [False, True])
def test_each_bot_gets_its_own_settings(kind, caller_has_settings, monkeypatch):
    callers_settings = None
    if caller_has_settings:
        callers_settings = types.ModuleType("settings")
        monkeypatch.setitem(sys.modules, "settings", callers_settings)
    path_before = list(sys.path)
    bots = write_two_bots(kind)

    frame = ys.sweep({"rerolls": [1]}, bots, RULES, workers=2)
    assert frame["policy"].tolist() == bots
    assert frame["win"].tolist() == near(EXPECTED_WINS)
    assert sys.modules.get("settings") is callers_settings
    assert sys.path == path_before


@pytest.mark.slow
def test_the_modules_that_a_bot_imports_are_sent_to_other_processes():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for kind in ("at the top", "in the function", "through a package"):
            Path(kind).mkdir()
            with chdir(kind):
                bots = [ys.load_policy(name) for name in write_two_bots(kind)]
                ys.sweep({"rerolls": [1]}, bots, RULES)
            shutil.rmtree(kind)  # A worker on another machine would not have the files.
            frame = ys.sweep({"rerolls": [1]}, bots, RULES, executor=pool)
            assert frame["win"].tolist() == near(EXPECTED_WINS)


def pretend_to_be_old():
    ys.__version__ = "0.9.0"


@pytest.mark.slow
def test_workers_on_another_version_are_refused():
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, pretend_to_be_old) as pool, refused("is 0.9.0, and this"):
        ys.simulate("stand", runs=9, executor=pool)


def pretend_to_be_another_python():
    sysconfig.get_python_version = lambda: "3.7"


@pytest.mark.slow
def test_workers_on_another_python_are_refused():
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(1, context, pretend_to_be_another_python)
    with pool, refused("version of Python is 3.7, and this"):
        ys.simulate("stand", runs=9, executor=pool)


def test_no_bytecode_is_unpickled_before_the_versions_are_compared():
    class RelayingExecutor(Executor):
        """Unpickles and pickles each job again, as a cluster's scheduler does."""

        def submit(self, *job):
            unpickled = pickle.loads(pickle.dumps(job))
            pickle.dumps(unpickled)  # This would fail on a function rebuilt from bytecode.
            return threads.submit(*unpickled)

    with ThreadPoolExecutor(1) as threads:
        assert ys.simulate(lambda state: (), runs=9, executor=RelayingExecutor()).runs == 9


def test_an_imported_module_is_read_again_after_an_edit():
    bot, _ = write_two_bots("at the top")
    assert ys.evaluate(bot, RULES).win == near(expected_win(2))
    Path("a/settings.py").write_text("LEAST = 3  # edited")
    assert ys.evaluate(bot, RULES).win == near(expected_win(3))


@pytest.mark.parametrize("policy", ["chatty.py:keep", "chatty:keep"])
def test_a_policys_print_goes_to_standard_error(command, policy, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("chatty.py").write_text("print('loaded')\ndef keep(s):\n  print('asked')\n  return ()")
    ys.save_rules(RULES, "short.toml")
    printed = command("evaluate", policy, "--rules=short.toml", "--json")
    assert printed.json["policy"] == "keep"
    assert set(printed.err.split()) == {"loaded", "asked"}


@pytest.mark.parametrize("code", ["import sys; sys.exit(0)", "def keep(s): raise SystemExit"])
def test_a_policys_exit_is_an_error(command, code):
    Path("quits.py").write_text(code)
    status, _, err = command("evaluate", "quits.py:keep")
    assert status == 2
    assert "SystemExit" in err


def test_a_table_in_a_file_stays_a_table():
    Path("best.py").write_text("import yacht_sim as ys\nbest = ys.solve('no-relics')")
    assert isinstance(ys.load_policy("best.py:best"), ys.Solution)


@dataclass(frozen=True, slots=True)
class Slotted:
    def __call__(self, state):
        return keep_pairs(state)


@pytest.mark.parametrize("policy", [Slotted(), Slotted().__call__])
def test_depends_on_accepts_a_policy_on_which_no_attribute_can_be_set(policy):
    exact = ys.evaluate(ys.depends_on("dice")(policy), RULES)
    assert exact.win == near(expected_win(2))
    assert exact.policy == ys.evaluate(policy, RULES).policy
