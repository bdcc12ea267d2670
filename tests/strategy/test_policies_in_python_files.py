"""A policy's file has its own neighbours, and cannot spoil the output."""

import multiprocessing
import pickle
import shutil
import sys
import sysconfig
import types
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import keep_pairs, near, refused

import yacht_sim as ys

RULES = ys.Rules([6, 9], plays=2, rerolls=1)
KEEP = "[f for f in s.dice if s.dice.count(f) >= {}]"
BOTS = {
    "early": f"from settings import LEAST\ndef keep(s): return {KEEP.format('LEAST')}",
    "late": f"def keep(s):\n  import settings\n  return {KEEP.format('settings.LEAST')}",
    "by name": "from importlib import import_module as m\n"
    f"def keep(s): return {KEEP.format('m(' + repr('settings') + ').LEAST')}",
    "through a package": "from parts.least import least\n"
    f"def keep(s): return {KEEP.format('least()')}",
    "from a folder on the path": "import os, sys\n"
    "sys.path.insert(0, os.path.abspath(os.path.dirname(__file__) + '/parts'))\n"
    f"from count import LEAST\ndef keep(s): return {KEEP.format('LEAST')}",
    "generator": f"def keep(s):\n  import settings\n  yield from {KEEP.format('settings.LEAST')}",
    "batched": "import yacht_sim as ys\n@ys.batched\ndef keep(s):\n  import settings\n"
    "  return (s.dice[:, :, None] == s.dice[:, None]).sum(2) >= settings.LEAST",
}
WINS = [
    ys.evaluate(lambda s, n=n: [f for f in s.dice if s.dice.count(f) >= n], RULES).win
    for n in (2, 3)
]


def two_bots(code):
    for folder, least in (("a", 2), ("b", 3)):
        Path(folder, "parts").mkdir(parents=True)
        Path(folder, "settings.py").write_text(f"LEAST = {least}")
        Path(folder, "parts/least.py").write_text(
            "def least():\n  import settings\n  return settings.LEAST"
        )
        Path(folder, "parts/count.py").write_text(f"LEAST = {least}")
        Path(folder, "bot.py").write_text(code)
    return ["a/bot.py:keep", "b/bot.py:keep"]


@pytest.mark.parametrize("kind", BOTS)
@pytest.mark.parametrize("has_its_own", [False, True])
def test_each_bot_gets_its_own_settings(kind, has_its_own, monkeypatch):
    ours = types.ModuleType("settings") if has_its_own else None
    if ours:
        monkeypatch.setitem(sys.modules, "settings", ours)
    bots, path = two_bots(BOTS[kind]), list(sys.path)
    frame = ys.sweep({"rerolls": [1]}, bots, RULES, workers=2)
    assert (frame["policy"].tolist(), frame["win"].tolist()) == (bots, near(WINS))
    assert (sys.modules.get("settings"), sys.path) == (ours, path)


@pytest.mark.slow
def test_neighbours_travel_to_other_processes():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for kind in ("early", "late", "through a package"):
            Path(kind).mkdir()
            with chdir(kind):
                bots = list(map(ys.load_policy, two_bots(BOTS[kind])))
                ys.sweep({"rerolls": [1]}, bots, RULES)
            shutil.rmtree(kind)  # as on a machine without the files
            assert ys.sweep({"rerolls": [1]}, bots, RULES, executor=pool)["win"].tolist() == near(
                WINS
            )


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


def test_no_bytecode_is_opened_before_the_versions_are_compared():
    class Watchful(Executor):
        def submit(self, *call):
            opened = pickle.loads(pickle.dumps(call))  # as on a scheduler
            pickle.dumps(opened)  # which fails on a function that came as bytecode
            return threads.submit(*opened)

    with ThreadPoolExecutor(1) as threads:
        assert ys.simulate(lambda state: (), runs=9, executor=Watchful()).runs == 9


def test_an_edited_neighbour_is_read_again():
    bot, _ = two_bots(BOTS["early"])
    before = ys.evaluate(bot, RULES).win
    Path("a/settings.py").write_text("LEAST = 3  # edited")
    assert [before, ys.evaluate(bot, RULES).win] == near(WINS)


@pytest.mark.parametrize("policy", ["chatty.py:keep", "chatty:keep"])
def test_a_policys_print_goes_to_standard_error(command, policy, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("chatty.py").write_text("print('loaded')\ndef keep(s):\n  print('asked')\n  return ()")
    ys.save_rules(RULES, "short.toml")
    printed = command("evaluate", policy, "--rules=short.toml", "--json")
    assert (printed.json["policy"], set(printed.err.split())) == ("keep", {"loaded", "asked"})


@pytest.mark.parametrize("code", ["import sys; sys.exit(0)", "def keep(s): raise SystemExit"])
def test_a_policys_exit_is_an_error(command, code):
    Path("quits.py").write_text(code)
    status, _, err = command("evaluate", "quits.py:keep")
    assert (status, "SystemExit" in err) == (2, True)


def test_a_table_in_a_file_stays_a_table():
    Path("best.py").write_text("import yacht_sim as ys\nbest = ys.solve('no-relics')")
    assert isinstance(ys.load_policy("best.py:best"), ys.Solution)


@dataclass(frozen=True, slots=True)
class Slotted:
    def __call__(self, state):
        return keep_pairs(state)


@pytest.mark.parametrize("policy", [Slotted(), Slotted().__call__])
def test_depends_on_takes_what_has_no_room_for_a_mark(policy):
    exact = ys.evaluate(ys.depends_on("dice")(policy), RULES)
    assert (exact.win, exact.policy) == (near(WINS[0]), ys.evaluate(policy, RULES).policy)
