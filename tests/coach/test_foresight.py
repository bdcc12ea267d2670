"""Following the real game with foresight, in one sitting."""

import random
import threading
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import CHRISTMAS, python, recorded, refused, source_from

import yacht_sim as ys
from yacht_sim.base.pool import in_background, run_jobs
from yacht_sim.base.progress import note
from yacht_sim.base.wording import joined
from yacht_sim.coach import live_calibration
from yacht_sim.coach.session import searching_in_background
from yacht_sim.game.engine import Awaits, retrace, thrown_dice
from yacht_sim.game.moves import keep_typed

pytestmark = pytest.mark.slow


def sit(real, slip_at=None, **settings):
    """Play `real` by the advice. Returns the game, and (plan, the best from there) at each move."""
    game, screen = (
        ys.play(CHRISTMAS, follow=True, foresight=True, **settings),
        ys.play(CHRISTMAS, source=real),
    )
    plans = []
    while not game.run.finished:
        if game.awaits != "decision":
            step = [step for _, step in retrace(screen.run)][len(list(retrace(game.run)))]
            game.take(step) if game.awaits == "relic" else game.roll(step)
            continue
        plans.append((game.plan, ys.plan_day(CHRISTMAS, source=real, record=game.run)))
        if len(plans) == slip_at:
            game.keep("-----" if game.foreseen.keeps[-1:] != ((),) else "all")
        elif game.plan:
            game.accept()
        else:
            game.keep(game.hint().best.keep)
        kept, dice = game.run.keeps[-1:], screen.run.rolls[-1]
        marks = [str(f) if not kept or at in kept[0] else "-" for at, f in enumerate(dice, 1)]
        screen.keep("".join(marks))
    assert game.run == screen.run
    return game, plans


def test_advice_is_fair_until_the_dice_are_known_and_then_the_best_line():
    real = source_from("prefix = 'daily-'", "relics = 'fixed-order'\nrelic_order = [2]")
    game, plans = sit(real)
    known = [plan is not None for plan, _ in plans]
    assert known == sorted(known)
    assert 0 < known.index(True) < 8
    assert game.run.total == plans[-6][1].total


def test_a_slip_is_planned_round():
    real = source_from("prefix = 'daily-'", "relics = 'dice-stream'")
    dates = CHRISTMAS, "2027-01-07", "2027-03-02", "2027-03-03"
    source = ys.calibrate([recorded(real, date) for date in dates]).source
    game, plans = sit(real, slip_at=3, source=source)
    assert plans[0][0].total == plans[0][1].total != plans[3][1].total == game.run.total


def test_a_surprise_drops_a_source_and_calibrates_afresh():
    real = source_from("prefix = 'yacht:'", "relics = 'fixed-order'\nrelic_order = [2]")
    game, plans = sit(real, source=source_from("hash = 'djb2'"))
    assert (plans[0][0], game.run.total) == (None, plans[-6][1].total)


def test_enter_accepts_each_roll_relic_and_keep_that_is_known(command):
    source_from("")
    words = ("--follow", "--foresight", "--source", "game.toml", "--date", CHRISTMAS, "--json")
    printed = command("play", *words, typed=[""] * 200)
    assert printed.json["total"] == 17439
    for expected in ("Trust: stated", "Expect  6  1  1  6  6", "The plan: confirm", "relic x3"):
        assert expected in printed.err


def test_fair_advice_stays_the_default():
    game = ys.play(CHRISTMAS, follow=True)
    assert (game.plan, game.foreseen) == (None, None)
    with refused("not known"):
        game.accept()
    assert ys.play(CHRISTMAS, foresight=True).plan.total == 17439


FOLLOW = ("play", "--follow", "--foresight", "--date", CHRISTMAS, "--record", "run.txt")
STUCK = 120  # seconds after which a wait counts as a hang


@pytest.fixture
def searches(monkeypatch):
    """Each search is listed by its count of dice, and held up until `finish`."""
    dice, gate, started = [], threading.Semaphore(0), []

    @contextmanager
    def held(work):
        dice.append(len(work.args[1].dice))
        with in_background(lambda: gate.acquire(timeout=STUCK) and work()) as result:
            started.append(result)
            yield result

    def finish():
        gate.release()
        started[-1].result(STUCK)

    monkeypatch.setattr(live_calibration, "in_background", held)
    yield SimpleNamespace(dice=dice, finish=finish, latest=lambda: started[-1])
    gate.release(len(dice) + 1)


def resume_with_dice_enough():
    """A typed run on the default dice, at a keep where the best line is not the fair one."""
    run = recorded("default", CHRISTMAS).run
    for point, _ in retrace(run):
        if len(thrown_dice(point)) >= 18 and point.awaits is Awaits.DECISION:
            ys.Record(point, ys.play(CHRISTMAS).record.date).save("run.txt")
            game = ys.play(follow=True, foresight=True, record="run.txt")
            best, fair = game.foreseen, keep_typed(point, joined(game.hint().best.keep, ""))
            if best and best != fair and fair.awaits is Awaits.DICE:
                return best, fair
    raise AssertionError("the fair keep is always the best")


def test_only_new_dice_are_searched(monkeypatch):
    searched, chance = [], random.Random(1)

    def fruitless(self, seen, depth, earlier):
        searched.append(len(seen.dice))
        return SimpleNamespace(source=None)

    monkeypatch.setattr(live_calibration.LiveCalibration, "_calibrate", fruitless)
    game, counts = ys.play(CHRISTMAS, follow=True, foresight=True), []
    while len(counts) < 8:
        if game.awaits == "dice":
            game.roll([chance.randint(1, 6) for _ in game.run.thrown])
            counts.append(len(thrown_dice(game.run)))
        else:
            game.take(2) if game.awaits == "relic" else game.keep(game.run.rolls[-1][:2])
        assert game.plan is None
    game.undo()
    assert (game.plan, searched, bool(game.run.relics)) == (None, counts, True)


def test_a_mistyped_die_does_not_cost_the_plan_at_later_moves():
    run = recorded("default", CHRISTMAS).run
    point = next(p for p, _ in retrace(run) if len(thrown_dice(p)) > 45 and not p.rolls)
    rolls = point.plays[1].rolls
    wrong = ys.Dice([rolls[0][0] % 6 + 1, *rolls[0][1:]])
    typed = ys.Record(point, ys.play(CHRISTMAS).record.date)
    text = str(typed).replace(joined(rolls[0], ""), joined(wrong, ""), 1)
    Path("run.txt").write_text(text)
    game = ys.play(follow=True, foresight=True, record="run.txt")
    assert game.plan
    assert game.notes
    with searching_in_background(game):
        for _ in range(4):
            game.accept()
            assert game.plan


def test_the_terminal_advises_while_a_search_is_under_way(command, searches):
    printed = command(*FOLLOW, typed=["12346", "1", "2256", "12", "q"])
    assert (printed.out.count("Best: "), searches.dice) == (2, [5])
    assert not searches.latest().done()


def test_undoing_a_roll_abandons_its_search(command, searches):
    command(*FOLLOW, typed=["12346", "u", "12345"])
    assert searches.dice == [5, 5]


@pytest.mark.parametrize("asks_again", [False, True])
def test_enter_takes_what_was_shown_though_a_search_has_ended_since(command, searches, asks_again):
    best, fair = resume_with_dice_enough()

    def typing():
        searches.finish()
        yield from ["h"] * asks_again
        yield ""

    before, _, after = command(*FOLLOW, typed=typing()).out.partition("keep> ")
    assert ys.load_record("run.txt").run == (best if asks_again else fair)
    assert ("The dice are known" in before, after.count("The dice are known")) == (False, 1)


@pytest.mark.parametrize("as_dealt", [True, False])
def test_a_search_that_was_overtaken_is_checked_against_the_newer_dice(command, searches, as_dealt):
    _, fair = resume_with_dice_enough()
    after = ys.play(CHRISTMAS, source="default")._day.throw(fair)

    def typing():
        yield from ("", joined((face if as_dealt else face % 6 + 1 for face in after), ""))
        searches.finish()
        yield "h"

    assert ("The dice are known" in command(*FOLLOW, typed=typing()).out) == as_dealt
    assert as_dealt or searches.dice[1:] == [len(thrown_dice(fair)) + len(after)]


def test_background_work_and_its_threads_are_silent_and_stop_when_abandoned(capsys, monkeypatch):
    monkeypatch.setenv("YACHT_SIM_QUIET", "0")
    begun, left = threading.Event(), threading.Event()

    def job(number):
        note("scribble")
        begun.set()
        left.wait(STUCK)

    with in_background(lambda: list(run_jobs(job, range(100), 2))) as result:
        begun.wait(STUCK)
    left.set()
    assert isinstance(result.exception(STUCK), InterruptedError)
    assert not capsys.readouterr().err


def test_a_first_game_can_be_left_while_its_search_is_still_compiling(tmp_path):
    script = (
        "import builtins, time; from yacht_sim import cli\n"
        "typed = iter(['41145', 'q'])\n"
        "builtins.input = lambda prompt: time.sleep(0.5) or next(typed)\n"
        "cli.main()"
    )
    assert not python("-c", script, *FOLLOW, NUMBA_CACHE_DIR=str(tmp_path / "empty")).stderr


def test_the_program_ends_without_waiting_for_background_work():
    start = "with in_background(lambda: time.sleep(60) or print('waited')): time.sleep(0.1)"
    script = f"import time; from yacht_sim.base.pool import in_background\n{start}"
    assert not python("-c", script).stdout
