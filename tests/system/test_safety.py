"""Nothing is lost, and the program behaves in awkward surroundings."""

import errno
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from types import FunctionType

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from support import CHRISTMAS, ROOT, SAMPLES, python, refused

import yacht_sim as ys
from yacht_sim.simulation.sample import MAX_ROWS_IN_MEMORY
from yacht_sim.strategy.decisions import MAX_ROWS

pytestmark = pytest.mark.slow
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")
WRITERS = {
    "rules.toml": lambda path: ys.save_rules("guide", path),
    "source.toml": lambda path: ys.save_source("default", path),
    "run.txt": lambda path: ys.play(seed=1).record.save(path),
    "page.html": lambda path: ys.write_page(path, ys.Rules([3]), end="today"),
    "policy.npz": lambda path: ys.save_policy("stand", path),
    **{
        f"out.{kind}": lambda path: ys.export(ys.evaluate("stand"), path)
        for kind in ("csv", "json", "parquet")
    },
}


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
@pytest.mark.parametrize("name", WRITERS)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(name, failure, monkeypatch):
    def fail(descriptor):
        raise failure

    Path(name).write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with (
        refused("No space left")
        if isinstance(failure, OSError)
        else pytest.raises(KeyboardInterrupt)
    ):
        WRITERS[name](name)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(name, "old")]


@pytest.mark.parametrize(
    "old", ["rules.toml", "source-2.toml", "run.txt", "dice.txt", "export.csv"]
)
@pytest.mark.parametrize("name", ["rules.toml", "source.toml", "run.txt", "out.csv", "page.html"])
def test_a_file_of_another_kind_or_with_a_users_runs_is_kept_beside_the_new(
    old, name, capsys, monkeypatch
):
    monkeypatch.setenv("YACHT_SIM_QUIET", "0")
    shutil.copy(SAMPLES / old, name)
    for _ in range(2):
        WRITERS[name](name)
    alike = (old, name) in {("rules.toml", "rules.toml"), ("export.csv", "out.csv")}
    kept = [path.read_bytes() for path in Path().glob("*.bak*")]
    assert kept == [(SAMPLES / old).read_bytes()] * (not alike)
    assert (f"{name}.bak" in capsys.readouterr().err) != alike


def a_bit_of_everything(seed):
    rules = ys.Rules(targets=[3, 9 + seed % 3, 30])
    sample = ys.simulate("optimal", rules, runs=300_000, seed=seed, workers=2)
    return sample.mean_score, ys.plan_day(CHRISTMAS, rules).run, ys.advise("33456", rules).best


def test_several_threads_get_what_one_gets():
    with ThreadPoolExecutor(6) as threads:
        together = list(threads.map(a_bit_of_everything, range(12)))
    assert together == list(map(a_bit_of_everything, range(12)))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_a_child_process_gets_what_its_parent_gets(method):
    ours = a_bit_of_everything(1)
    sample = ys.simulate(lambda state: state.dice[1:], runs=300_000, seed=1)
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert pool.submit(a_bit_of_everything, 1).result(timeout=300) == ours
        shipped = ys.simulate(lambda state: state.dice[1:], runs=300_000, seed=1, executor=pool)
    assert shipped.mean_score == sample.mean_score


# A shell's background jobs, and all that they start, ignore Ctrl-C unless told otherwise.
HEED_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
# Each would take far too long, so ending at all shows that the interrupt reached every thread.
ENDLESS = {
    "simulate": "ys.simulate('stand', runs=1e12, workers=2)",
    "sweep": "ys.sweep({'plays': [1, 9, 10]}, "
    "lambda s: s.plays_left > 1 and time.sleep(0.002) or (), "
    "ys.Rules([90] * 20, rerolls=1, relics={'draw': 'none'}), workers=2)",
}


@posix_only
@pytest.mark.parametrize("work", ENDLESS)
def test_ctrl_c_stops_endless_work(work):
    script = f"import time, yacht_sim as ys; ys.compare(runs=1); print(flush=True); {ENDLESS[work]}"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HEED_CTRL_C + script], **pipes) as process:
        try:
            process.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(2)
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]
        finally:
            process.kill()


LANDS_IN_A_FINALISER = """
import time, yacht_sim as ys
from numba.core import event

class Finaliser:
    def __del__(self):
        raise KeyboardInterrupt

class Once(event.Listener):
    def on_start(self, _):
        doomed.clear()
    on_end = on_start

doomed = [Finaliser()]
event.register("numba:run_pass", Once())
ys.score_hands("33456")
time.sleep(5)
"""


def test_ctrl_c_is_not_lost_while_compiling(tmp_path):
    script = HEED_CTRL_C + LANDS_IN_A_FINALISER
    done = python("-c", script, check=False, NUMBA_CACHE_DIR=str(tmp_path))
    assert (done.returncode != 0, done.stderr.split()[-1]) == (True, "KeyboardInterrupt")


def test_nowhere_to_write_a_cache(tmp_path):
    shutil.copytree(ROOT / "yacht_sim", "yacht_sim", ignore=shutil.ignore_patterns("__pycache__"))
    # A file in each folder's place stops even the superuser.
    for package in Path("yacht_sim").rglob("__init__.py"):
        package.with_name("__pycache__").touch()
    Path("home").touch()
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"), str(tmp_path / "home"))
    words = ["survival", "optimal", "--runs=10", "--plot=chart.png"]
    done = python("-m", "yacht_sim", *words, YACHT_SIM_QUIET="0", NUMBA_CACHE_DIR="", **homes)
    assert "1 in 160 billion" in done.stdout
    assert "Compiling" in done.stderr
    assert Path("chart.png").exists()
    assert not list(Path().rglob("*.nbc"))


KERNEL = "from yacht_sim.base.jit import kernel\n@kernel\ndef answer(): return {}\n"


@posix_only
def test_a_damaged_or_unwritable_cache_is_a_miss(tmp_path):
    def answer(first="", **variables):
        script = f"{first}\nfrom mine import answer\nprint(answer(), len(answer.stats.cache_hits))"
        cache = str(tmp_path / "cache")
        return python("-B", "-c", script, NUMBA_CACHE_DIR=cache, **variables).stdout.split()

    Path("mine.py").write_text(KERNEL.format(1))
    assert [answer(), answer()] == [["1", "0"], ["1", "1"]]
    [file] = Path("cache").rglob("*.nbc")
    whole = file.read_bytes()
    for damaged in (b"", whole[:200] + bytes(900) + whole[1100:]):
        file.write_bytes(damaged)
        assert answer() == ["1", "0"]
    Path("mine.py").write_text(KERNEL.format(2))
    no_room = "from resource import *; setrlimit(RLIMIT_FSIZE, (500, 500))"
    assert [answer(no_room), answer(), answer()] == [["2", "0"], ["2", "0"], ["2", "1"]]
    assert answer(NUMBA_BOUNDSCHECK="1") == ["2", "0"]


def test_numba_may_be_told_not_to_compile_and_the_users_code_still_obeys(tmp_path):
    script = (
        "import numba, yacht_sim as ys\n"
        "print(ys.simulate('optimal', runs=999, seed=1).mean_score, type(numba.njit(lambda: 0)))"
    )
    done = python("-c", script, NUMBA_DISABLE_JIT="1", NUMBA_CACHE_DIR=str(tmp_path))
    assert done.stdout == f"{ys.simulate('optimal', runs=999, seed=1).mean_score} {FunctionType}\n"


@pytest.mark.parametrize(
    "change",
    [
        "del caching.FunctionCache",
        "caching.FunctionCache.__init__ = lambda self, function, more: None",
        "caching.FunctionCache.save_overload = None",
    ],
)
def test_if_numbas_private_cache_changes_kernels_are_just_compiled(change, tmp_path):
    script = f"""
from numba.core import caching, ccallback  # Numba itself has taken what it needs
{change}
import yacht_sim as ys
print(ys.score_hands("33456"))
"""
    assert python("-c", script, NUMBA_CACHE_DIR=str(tmp_path)).stdout == "5\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("words", ["today", "dice --json"])
def test_a_full_disk_under_the_output_is_named(words):
    line = f"'{sys.executable}' -m yacht_sim {words} >/dev/full"
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), "No space left" in done.stderr) == (
        2,
        1,
        True,
    )


def test_a_chart_is_drawn_whatever_backend_is_set():
    python("-m", "yacht_sim", "chart", "hands", MPLBACKEND="inline-that-is-not-installed")
    assert Path("hands.png").stat().st_size > 10_000


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
@pytest.mark.parametrize(
    ("frame", "limit"),
    [
        ("ys.simulate('stand', ys.Rules([1], 1, 0), '50M', workers=1).rows()", MAX_ROWS_IN_MEMORY),
        ("ys.solve(ys.Rules([80] * 8, 5, 3)).keep_values()", MAX_ROWS),
    ],
    ids=["rows", "keep_values"],
)
def test_a_frame_at_its_limit_fits_in_four_gigabytes(frame, limit):
    cap = "from resource import *; setrlimit(RLIMIT_AS, (4 * 10**9,) * 2); import yacht_sim as ys"
    assert 0.95 * limit < int(python("-c", f"{cap}; print(len({frame}))").stdout) <= limit


@pytest.mark.parametrize("words", [["today"], ["advise", "⚀⚀⚂⚃⚄"], ["--help"]])
def test_a_console_without_unicode_or_colour(words):
    printed = python("-m", "yacht_sim", *words, PYTHONIOENCODING="ascii", NO_COLOR="1").stdout
    assert printed.isascii()
    assert not {"?", "\x1b"} & set(printed)


@posix_only
@pytest.mark.parametrize("words", ["dice --count 1M", "dice --count 1M --json", "today"])
def test_a_reader_that_stops_early_causes_no_traceback(words):
    line = f"'{sys.executable}' -m yacht_sim {words} | head -c 1"
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert (len(done.stdout), done.stderr) == (1, "")


def test_the_kernels_stay_within_their_arrays(sweeping, monkeypatch):
    """Checked code is cached apart from the rest, so it is compiled only after an edit."""
    monkeypatch.chdir(ROOT)
    words = ["-qp", "no:cacheprovider", "-m", "bounds", "tests", *["--sweep"] * sweeping]
    assert " passed" in python("-m", "pytest", *words, NUMBA_BOUNDSCHECK="1").stdout


@pytest.mark.parametrize("suffix", ["npz", "parquet", "png", "svg", "pdf", "jpg"])
def test_another_programs_file_is_kept_beside_ours(suffix, command):
    path = Path(f"theirs.{suffix}")
    theirs, ours = {
        "npz": (lambda: np.savez(path, weights=[1]), lambda: ys.save_policy("stand", path)),
        "parquet": (
            lambda: pd.DataFrame({"a": [1]}).to_parquet(path),
            lambda: ys.export(ys.evaluate("stand"), path),
        ),
    }.get(
        suffix, (lambda: Figure().savefig(path), lambda: command("chart", "hands", "--plot", path))
    )
    theirs()
    before = path.read_bytes()
    for _ in range(2):
        ours()
    assert [kept.read_bytes() for kept in Path().glob("*.bak*")] == [before]
