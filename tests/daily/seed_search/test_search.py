"""Kinds of game that only one part of the search can find."""

import datetime as dt
import re
from dataclasses import replace

import pytest
from support import CHRISTMAS, ROOT, python, recorded, source_from

import yacht_sim as ys

DATES = CHRISTMAS, "2027-01-07", "2027-03-02"
FAR = "2027-11-14"


def test_one_date_gives_a_factor_for_each_die():
    game = source_from("steps = ['add-counters']\nfactors = [7]", "counters = ['die']")
    found = ys.calibrate(recorded(game, CHRISTMAS), search=False)
    assert ys.day_dice(FAR, 40, found.source) == ys.day_dice(FAR, 40, game)


def test_a_rare_salt_with_labels_that_share_its_separator_is_found():
    recipe = "prefix = 'gwirae|'\nlabels = ['|round|', '|roll|']\nfirst = [1, 1]"
    game = source_from(recipe, "counters = ['play', 'roll']")
    found = ys.calibrate([recorded(game, date) for date in DATES])
    assert ys.day_dice(FAR, 40, found.source) == ys.day_dice(FAR, 40, game)


@pytest.mark.parametrize(
    "relics", ["prefix = 'yacht-', suffix = '-relic'", "prefix = 'relic-', labels = ['-']"]
)
def test_the_relics_stream_is_found_beside_a_salt_and_labels(relics):
    draws = f"counters = ['stage']\nrelic_recipe = {{{relics}}}"
    game = source_from("prefix = 'yacht-'\nlabels = ['-stage-']\nfirst = [1]", draws)
    found = ys.calibrate([recorded(game, date) for date in DATES])
    assert found.source.hypotheses[0].relic_recipe == game.hypotheses[0].relic_recipe


def test_a_seed_is_sought_in_the_run_with_the_longest_first_stage():
    """Only there does the first seed of a game that reseeds each stage deal fifteen dice."""
    game = source_from("prefix = 'q7#'\nlabels = [':']\nhash = 'times31'", "counters = ['stage']")
    hasty = recorded(game, CHRISTMAS, policy=lambda state: state.dice * (state.stage < 2))
    found = ys.calibrate([hasty, recorded(game, DATES[1], policy=lambda state: [])])
    assert ys.day_dice(FAR, 40, found.source) == ys.day_dice(FAR, 40, game)


@pytest.mark.sweep  # it is the last step, so it takes the whole search
def test_a_slip_in_the_very_first_roll_does_not_cost_a_seed():
    dice = list(ys.day_dice(CHRISTMAS, 40, source_from("seed = 3_000_000_001")))
    found = ys.calibrate({CHRISTMAS: [dice[0] % 6 + 1, *dice[1:]]})
    assert (found.status, len(found.slips)) == ("seen-dates", 1)


def test_seeds_of_single_dates_can_still_show_a_fixed_order_of_relics():
    order = "relics = 'fixed-order'\nrelic_order = [2, 2, 3]"
    games = {
        date: source_from(f"seed = {seed}", order)
        for date, seed in zip(DATES, (3e9, 17e8, 9e8), strict=True)
    }
    runs = [recorded(game, date) for date, game in games.items()]
    seeds = [
        replace(game, hypotheses=(replace(game.hypotheses[0], date=dt.date.fromisoformat(date)),))
        for date, game in games.items()
    ]
    found = ys.calibrate([*runs, *seeds], search=False)
    assert found.status == "seen-dates"
    assert "relics come in the fixed order 2,2,3, repeating." in found.settled


def test_the_manuals_new_hash_and_generator_are_found():
    manual = (ROOT / "docs" / "contributing.md").read_text(encoding="utf-8")
    hashing, generator = re.findall(r'^    ("[\w-]+": _(?:wrapping|lcg)\(.*\)),$', manual, re.M)
    script = f"""
from yacht_sim.daily.recipes import generators, hashes
hashes.TEXT_HASHES.update(eval('{{{hashing}}}', vars(hashes)))
generators.GENERATORS.update(eval('{{{generator}}}', vars(generators)))
import yacht_sim as ys

def draws(date):
    state = 0
    for character in str(date):
        state = (ord(character) + (state << 6) + (state << 16) - state) % 2**32
    while True:
        state = (69069 * state + 1) % 2**32
        yield state / 2**32

print(ys.calibrate({{d: ys.day_dice(d, 25, draws) for d in {DATES}}}, search=False).summary)
"""
    assert "hashed by sdbm, into lcg-69069" in python("-c", script).stdout
