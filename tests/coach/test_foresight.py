"""Following the real game with foresight, in one sitting."""

from support import CHRISTMAS, recorded, refused, source_from

import yacht_sim as ys
from yacht_sim.game.engine import retrace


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
    for expected in ("Trust: stated", "Expect  6  1  1  6  6", "Best line: confirm", "relic x3"):
        assert expected in printed.err


def test_fair_advice_stays_the_default():
    game = ys.play(CHRISTMAS, follow=True)
    assert (game.plan, game.foreseen) == (None, None)
    with refused("not known"):
        game.accept()
    assert ys.play(CHRISTMAS, foresight=True).plan.total == 17439
