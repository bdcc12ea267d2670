"""No file is lost, and the program works in awkward conditions.

Those include a full disk, threads and child processes, Ctrl-C, a cache that is damaged or cannot
be written, little memory and a limited console.
"""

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
from support import CHRISTMAS, ROOT, SAMPLES, run_python

import yacht_sim as ys
from yacht_sim.simulation.sample import MAX_ROWS_IN_MEMORY
from yacht_sim.strategy.decision_frames import MAX_ROWS

pytestmark = pytest.mark.slow
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")

# For each kind of file that we write, a name for it and a function that writes one.
WRITERS = {
    "rules.toml": lambda path: ys.save_rules("guide", path),
    "source.toml": lambda path: ys.save_source("default", path),
    "run.txt": lambda path: ys.play(seed=1).record.save(path),
    "page.html": lambda path: ys.write_page(path, ys.Rules([3]), end="today"),
    "policy.npz": lambda path: ys.save_policy("stand", path),
    "out.csv": lambda path: ys.export(ys.evaluate("stand"), path),
    "out.json": lambda path: ys.export(ys.evaluate("stand"), path),
    "out.parquet": lambda path: ys.export(ys.evaluate("stand"), path),
}


def backups():
    """Return the contents of each backup in the current folder."""
    return [path.read_bytes() for path in Path().glob("*.bak*")]


@pytest.mark.parametrize(
    ("failure", "expected_error", "message"),
    [
        (OSError(errno.ENOSPC, "No space left"), ys.YachtError, "No space left"),
        (KeyboardInterrupt(), KeyboardInterrupt, None),
    ],
    ids=["full disk", "Ctrl-C"],
)
@pytest.mark.parametrize("name", WRITERS)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(
    name, failure, expected_error, message, monkeypatch
):
    def fail(descriptor):
        raise failure

    Path(name).write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(expected_error, match=message):
        WRITERS[name](name)
    assert list(Path().iterdir()) == [Path(name)]
    assert Path(name).read_text() == "old"


@pytest.mark.parametrize(
    "sample", ["rules.toml", "source-2.toml", "run.txt", "dice.txt", "export.csv"]
)
@pytest.mark.parametrize("name", ["rules.toml", "source.toml", "run.txt", "out.csv", "page.html"])
def test_a_file_of_another_kind_or_with_a_users_runs_is_backed_up(
    sample, name, capsys, monkeypatch
):
    monkeypatch.setenv("YACHT_SIM_QUIET", "0")
    shutil.copy(SAMPLES / sample, name)
    WRITERS[name](name)
    WRITERS[name](name)  # Replacing what we have just written must not make a second backup.

    notes = capsys.readouterr().err
    if (sample, name) in {("rules.toml", "rules.toml"), ("export.csv", "out.csv")}:
        assert backups() == []
        assert f"{name}.bak" not in notes
    else:
        assert backups() == [(SAMPLES / sample).read_bytes()]
        assert f"{name}.bak" in notes


@pytest.mark.parametrize(
    ("name", "write_foreign_file"),
    [
        ("policy.npz", lambda path: np.savez(path, weights=[1])),
        ("out.parquet", lambda path: pd.DataFrame({"a": [1]}).to_parquet(path)),
    ],
)
def test_another_programs_data_file_is_backed_up_once(name, write_foreign_file):
    write_foreign_file(name)
    original = Path(name).read_bytes()
    WRITERS[name](name)
    WRITERS[name](name)
    assert backups() == [original]


@pytest.mark.long
@pytest.mark.parametrize("extension", ["png", "svg", "pdf", "jpg"])
def test_another_programs_picture_is_backed_up_once(extension, command):
    path = Path(f"picture.{extension}")
    Figure().savefig(path)
    original = path.read_bytes()
    command("chart", "hands", "--plot", path)
    command("chart", "hands", "--plot", path)
    assert backups() == [original]


def simulate_plan_and_advise(seed):
    """Return results from the three main calculations, under rules that vary with the seed."""
    rules = ys.Rules(targets=[3, 9 + seed % 3, 30])
    sample = ys.simulate("optimal", rules, runs=300_000, seed=seed, workers=2)
    return sample.mean_score, ys.plan_day(CHRISTMAS, rules).run, ys.advise("33456", rules).best


def test_several_threads_get_the_same_results_as_one():
    with ThreadPoolExecutor(6) as threads:
        together = list(threads.map(simulate_plan_and_advise, range(12)))
    assert together == list(map(simulate_plan_and_advise, range(12)))


@pytest.mark.long
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_a_child_process_gets_the_same_results_as_its_parent(method):
    in_parent = simulate_plan_and_advise(1)
    sample = ys.simulate(lambda state: state.dice[1:], runs=300_000, seed=1)
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert pool.submit(simulate_plan_and_advise, 1).result(timeout=300) == in_parent
        sample_from_child = ys.simulate(
            lambda state: state.dice[1:], runs=300_000, seed=1, executor=pool
        )
    assert sample_from_child.mean_score == sample.mean_score


# A shell's background jobs, and all that they start, ignore Ctrl-C unless told otherwise.
HEED_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
# Each would take far too long, so ending at all shows that the interrupt reached every thread.
ENDLESS_WORK = {
    "simulate": "ys.simulate('stand', runs=1e12, workers=2)",
    "sweep": """
def slow_policy(state):
    if state.plays_left > 1:
        time.sleep(0.002)
    return ()

rules = ys.Rules([90] * 20, rerolls=1, relics={"draw": "none"})
ys.sweep({"plays": [1, 9, 10]}, slow_policy, rules, workers=2)
""",
}
# Loads the kernels, and then prints a line to say that the endless work is about to begin.
WARM_UP = "import time, yacht_sim as ys; ys.compare(runs=1); print(flush=True)\n"


@pytest.mark.long
@posix_only
@pytest.mark.parametrize("work", ENDLESS_WORK)
def test_ctrl_c_stops_endless_work(work):
    command = [sys.executable, "-c", HEED_CTRL_C + WARM_UP + ENDLESS_WORK[work]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(2)
            process.send_signal(signal.SIGINT)
            _, stderr = process.communicate(timeout=60)
            assert b"KeyboardInterrupt" in stderr
        finally:
            process.kill()


# Freeing this imitates a Ctrl-C that arrives in a finaliser. Python drops it there.
CTRL_C_IN_A_FINALISER = """
import sys, time, yacht_sim as ys

class InterruptsWhenFreed:
    def __del__(self):
        raise KeyboardInterrupt

last_reference = [InterruptsWhenFreed()]
"""
FREE_IT_INSIDE_NUMBA = """
from numba.core import event

class FreesInsideNumba(event.Listener):
    def on_start(self, numba_event):
        last_reference.clear()
    on_end = on_start

score_hands = ys.score_hands
event.register(sys.argv[1], FreesInsideNumba())
score_hands("33456")
time.sleep(5)
"""
FREE_IT_INSIDE_A_COMMAND = """
from yacht_sim import cli

cli.run = lambda arguments: last_reference.clear()
cli.main()
"""


def test_ctrl_c_is_not_lost_while_a_kernel_is_compiled(tmp_path):
    assert_interrupted_at("numba:run_pass", tmp_path)


def test_ctrl_c_is_not_lost_while_a_kernel_is_loaded_from_the_disk(tmp_path):
    fill_cache = "import yacht_sim as ys; ys.score_hands('33456')"
    run_python("-c", fill_cache, NUMBA_CACHE_DIR=str(tmp_path))
    assert_interrupted_at("numba:llvm_lock", tmp_path)


def assert_interrupted_at(numba_event, cache):
    script = HEED_CTRL_C + CTRL_C_IN_A_FINALISER + FREE_IT_INSIDE_NUMBA
    done = run_python("-c", script, numba_event, check=False, NUMBA_CACHE_DIR=str(cache))
    assert done.returncode != 0
    assert done.stderr.split()[-1] == "KeyboardInterrupt"


def test_ctrl_c_is_not_lost_anywhere_in_a_command():
    script = HEED_CTRL_C + CTRL_C_IN_A_FINALISER + FREE_IT_INSIDE_A_COMMAND
    done = run_python("-c", script, check=False)
    assert (done.returncode, done.stderr) == (130, "")


@pytest.mark.long
def test_a_command_works_with_nowhere_to_write_a_cache(tmp_path):
    shutil.copytree(ROOT / "yacht_sim", "yacht_sim", ignore=shutil.ignore_patterns("__pycache__"))
    # A file where each cache folder should be stops even the superuser, as permissions would not.
    for package in Path("yacht_sim").rglob("__init__.py"):
        package.with_name("__pycache__").touch()
    Path("home").touch()
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"), str(tmp_path / "home"))
    arguments = ["survival", "optimal", "--runs=10", "--plot=chart.png"]
    done = run_python(
        "-m", "yacht_sim", *arguments, YACHT_SIM_QUIET="0", NUMBA_CACHE_DIR="", **homes
    )
    assert "1 in 160 billion" in done.stdout
    assert "Compiling" in done.stderr
    assert Path("chart.png").exists()
    assert not list(Path().rglob("*.nbc"))


def write_kernel(returning):
    Path("mine.py").write_text(
        f"from yacht_sim.base.jit import kernel\n@kernel\ndef answer(): return {returning}\n"
    )


def run_kernel(setup="", **environment):
    """Call the kernel in a new process. Return its answer, and "cached" or "compiled"."""
    script = f"""
{setup}
from mine import answer
print(answer(), "cached" if answer.stats.cache_hits else "compiled")
"""
    cache = str(Path("cache").resolve())
    return run_python("-B", "-c", script, NUMBA_CACHE_DIR=cache, **environment).stdout.strip()


@pytest.mark.long
@posix_only
def test_a_kernel_is_compiled_again_if_its_cache_is_damaged_stale_or_unwritable():
    write_kernel(returning=1)
    assert run_kernel() == "1 compiled"
    assert run_kernel() == "1 cached"

    [cache_file] = Path("cache").rglob("*.nbc")
    intact = cache_file.read_bytes()
    partly_zeroed = intact[:200] + bytes(900) + intact[1100:]
    for damaged in (b"", partly_zeroed):
        cache_file.write_bytes(damaged)
        assert run_kernel() == "1 compiled"

    # After an edit, a failed write to the cache must not bring the old code back.
    write_kernel(returning=2)
    limit_file_size = "from resource import *; setrlimit(RLIMIT_FSIZE, (500, 500))"
    assert run_kernel(setup=limit_file_size) == "2 compiled"
    assert run_kernel() == "2 compiled"
    assert run_kernel() == "2 cached"

    assert run_kernel(NUMBA_BOUNDSCHECK="1") == "2 compiled"


@pytest.mark.long
def test_numba_disable_jit_affects_only_the_users_own_code(tmp_path):
    script = """
import numba, yacht_sim as ys
print(ys.simulate("optimal", runs=999, seed=1).mean_score)
print(type(numba.njit(lambda: 0)))
"""
    done = run_python("-c", script, NUMBA_DISABLE_JIT="1", NUMBA_CACHE_DIR=str(tmp_path))
    mean_score, type_of_users_function = done.stdout.splitlines()
    assert float(mean_score) == ys.simulate("optimal", runs=999, seed=1).mean_score
    assert type_of_users_function == str(FunctionType)


@pytest.mark.long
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
from numba.core import caching, ccallback  # Numba imports what it needs before the change.
{change}
import yacht_sim as ys
print(ys.score_hands("33456"))
"""
    assert run_python("-c", script, NUMBA_CACHE_DIR=str(tmp_path)).stdout == "5\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", ["today", "dice --json"])
def test_a_full_disk_under_standard_output_is_reported_in_one_line(arguments):
    line = f"'{sys.executable}' -m yacht_sim {arguments} >/dev/full"
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1
    assert "No space left" in done.stderr


def test_a_chart_is_drawn_whatever_backend_is_set():
    run_python("-m", "yacht_sim", "chart", "hands", MPLBACKEND="inline-that-is-not-installed")
    assert Path("hands.png").stat().st_size > 10_000


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
@pytest.mark.parametrize(
    ("expression", "max_rows"),
    [
        ("ys.simulate('stand', ys.Rules([1], 1, 0), '50M', workers=1).rows()", MAX_ROWS_IN_MEMORY),
        ("ys.solve(ys.Rules([80] * 8, 5, 3)).keep_values()", MAX_ROWS),
    ],
    ids=["rows", "keep_values"],
)
def test_a_frame_at_its_limit_fits_in_four_gigabytes(expression, max_rows):
    script = f"""
import resource
resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9, 4 * 10**9))
import yacht_sim as ys
print(len({expression}))
"""
    rows = int(run_python("-c", script).stdout)
    assert 0.95 * max_rows < rows <= max_rows


@pytest.mark.parametrize("arguments", [["today"], ["advise", "⚀⚀⚂⚃⚄"], ["--help"]])
def test_output_suits_a_console_without_unicode_or_colour(arguments):
    printed = run_python(
        "-m", "yacht_sim", *arguments, PYTHONIOENCODING="ascii", NO_COLOR="1"
    ).stdout
    assert printed.isascii()
    assert "?" not in printed  # It would stand for a character that could not be encoded.
    assert "\x1b" not in printed


@posix_only
@pytest.mark.parametrize("arguments", ["dice --count 1M", "dice --count 1M --json", "today"])
def test_a_reader_that_stops_early_causes_no_traceback(arguments):
    line = f"'{sys.executable}' -m yacht_sim {arguments} | head -c 1"
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert len(done.stdout) == 1
    assert done.stderr == ""


@pytest.mark.long
def test_the_kernels_stay_within_their_arrays(sweeping, monkeypatch):
    """Run the tests that are marked `bounds` again, with Numba checking every index.

    Checked code is cached apart from the rest, so it is compiled only after an edit.
    """
    monkeypatch.chdir(ROOT)
    arguments = ["-qp", "no:cacheprovider", "-m", "bounds", "tests"]
    if sweeping:
        arguments.append("--sweep")
    assert " passed" in run_python("-m", "pytest", *arguments, NUMBA_BOUNDSCHECK="1").stdout
