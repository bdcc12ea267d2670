"""In the terminal, the search for the game's recipe runs in the background while the player types.

The player must never wait for it, and its result must not change a move that was already shown.
"""

import threading
from contextlib import contextmanager

import pytest
from support import CHRISTMAS, play_and_record, run_python

import yacht_sim as ys
from yacht_sim.base.pool import run_in_background, run_jobs
from yacht_sim.base.progress import note
from yacht_sim.base.wording import join_items
from yacht_sim.coach import live_calibration
from yacht_sim.game.engine import Awaits, retrace, thrown_dice
from yacht_sim.game.moves import apply_typed_keep

pytestmark = pytest.mark.slow

FOLLOW_COMMAND = ("play", "--follow", "--foresight", "--date", CHRISTMAS, "--record", "run.txt")
DICE_ARE_KNOWN = "The dice are known"
TIMEOUT_SECONDS = 120  # A longer wait counts as a hang.
DICE_TO_FIND_RECIPE = 18


class HeldSearches:
    """Holds back each background search until the test lets it run."""

    def __init__(self):
        self.dice_counts = []  # how many dice each search was given
        self.futures = []
        self._permits = threading.Semaphore(0)

    @contextmanager
    def start(self, search):
        """Stand in for `run_in_background`."""
        observed_run = search.args[0]
        self.dice_counts.append(len(observed_run.dice))

        def wait_and_search():
            assert self._permits.acquire(timeout=TIMEOUT_SECONDS)
            return search()

        with run_in_background(wait_and_search) as future:
            self.futures.append(future)
            yield future

    def finish_latest(self):
        self._permits.release()
        self.futures[-1].result(TIMEOUT_SECONDS)

    def release_all(self):
        for _ in self.dice_counts:
            self._permits.release()


@pytest.fixture
def searches(monkeypatch):
    held = HeldSearches()
    monkeypatch.setattr(live_calibration, "run_in_background", held.start)
    yield held
    held.release_all()


def save_run_where_foresight_changes_the_keep():
    """Write `run.txt`: a run on the built-in dice, with enough of them to find the recipe.

    It stops at a decision where the plan's keep differs from the hint's, and the hint's is not to
    confirm. Return the run after the plan's keep, and the run after the hint's.
    """
    whole_run = play_and_record("default", CHRISTMAS)
    for point, _ in retrace(whole_run.run):
        if point.awaits is not Awaits.DECISION or len(thrown_dice(point)) < DICE_TO_FIND_RECIPE:
            continue
        ys.Record(point, whole_run.date).save("run.txt")
        game = ys.play(follow=True, foresight=True, record="run.txt")
        after_plan = game.foreseen
        after_hint = apply_typed_keep(point, join_items(game.hint().best.keep, ""))
        if after_plan and after_plan != after_hint and after_hint.awaits is Awaits.DICE:
            return after_plan, after_hint
    raise AssertionError("the plan always makes the same keep as the hint")


def test_the_terminal_advises_while_a_search_is_under_way(command, searches):
    printed = command(*FOLLOW_COMMAND, typed=["12346", "1", "2256", "12", "q"])
    assert printed.out.count("Best: ") == 2
    assert searches.dice_counts == [5]
    assert not searches.futures[-1].done()


def test_undoing_a_roll_abandons_its_search(command, searches):
    command(*FOLLOW_COMMAND, typed=["12346", "u", "12345"])
    assert searches.dice_counts == [5, 5]


@pytest.mark.parametrize("asks_again", [False, True])
def test_enter_takes_what_was_shown_though_a_search_has_ended_since(command, searches, asks_again):
    after_plan, after_hint = save_run_where_foresight_changes_the_keep()

    def type_lines():
        searches.finish_latest()  # The first prompt is on the screen by now.
        if asks_again:
            yield "h"
        yield ""

    printed = command(*FOLLOW_COMMAND, typed=type_lines())
    assert ys.load_record("run.txt").run == (after_plan if asks_again else after_hint)
    before_prompt, _, after_prompt = printed.out.partition("keep> ")
    assert DICE_ARE_KNOWN not in before_prompt
    assert after_prompt.count(DICE_ARE_KNOWN) == 1


@pytest.mark.parametrize("roll_fits", [True, False])
def test_a_searchs_result_is_checked_against_dice_typed_while_it_ran(command, searches, roll_fits):
    _, after_hint = save_run_where_foresight_changes_the_keep()
    faces = ys.play(CHRISTMAS, source="default")._day.throw(after_hint)
    if not roll_fits:
        faces = [face % 6 + 1 for face in faces]

    def type_lines():
        yield ""
        yield join_items(faces, "")
        searches.finish_latest()
        yield "h"

    printed = command(*FOLLOW_COMMAND, typed=type_lines())
    assert (DICE_ARE_KNOWN in printed.out) == roll_fits
    if not roll_fits:  # A second search starts, on all the dice.
        assert searches.dice_counts[1:] == [len(thrown_dice(after_hint)) + len(faces)]


def test_background_work_and_its_threads_are_silent_and_stop_when_abandoned(capsys, monkeypatch):
    monkeypatch.setenv("YACHT_SIM_QUIET", "0")
    started = threading.Event()
    abandoned = threading.Event()

    def job(number):
        note("This would spoil the player's prompt.")
        started.set()
        abandoned.wait(TIMEOUT_SECONDS)

    with run_in_background(lambda: list(run_jobs(job, range(100), 2))) as future:
        started.wait(TIMEOUT_SECONDS)
    abandoned.set()
    assert isinstance(future.exception(TIMEOUT_SECONDS), InterruptedError)
    assert not capsys.readouterr().err


TYPE_A_ROLL_AND_QUIT = """
import builtins, time
from yacht_sim import cli

lines = iter(["41145", "q"])

def type_slowly(prompt):
    time.sleep(0.5)
    return next(lines)

builtins.input = type_slowly
cli.main()
"""


@pytest.mark.long
def test_a_first_game_can_be_left_while_its_search_is_still_compiling(tmp_path):
    empty_cache = str(tmp_path / "empty")
    process = run_python("-c", TYPE_A_ROLL_AND_QUIT, *FOLLOW_COMMAND, NUMBA_CACHE_DIR=empty_cache)
    assert not process.stderr


ABANDON_LONG_WORK = """
import time
from yacht_sim.base.pool import run_in_background

def work():
    time.sleep(60)
    print("The program waited.")

with run_in_background(work):
    time.sleep(0.1)
"""


def test_the_program_ends_without_waiting_for_background_work():
    assert not run_python("-c", ABANDON_LONG_WORK).stdout
