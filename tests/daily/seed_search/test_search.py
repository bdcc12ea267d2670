"""Games that only one particular step of the search can find."""

import datetime as dt
import re
from pathlib import Path

import pytest
from support import CHRISTMAS, ROOT, play_and_record, run_python, source_from

import yacht_sim as ys
from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.find_recipes import find_recipes
from yacht_sim.daily.seed_search.search import CATALOGUE

DATES = CHRISTMAS, "2027-01-07", "2027-03-02"
UNSEEN_DATE = "2027-11-14"


def assert_predicts(calibration, game):
    assert ys.day_dice(UNSEEN_DATE, 40, calibration.source) == ys.day_dice(UNSEEN_DATE, 40, game)


def test_one_date_is_enough_for_a_game_with_a_seed_for_each_die():
    game = source_from("steps = ['add-counters']\nfactors = [7]", "counters = ['die']")
    assert_predicts(ys.calibrate(play_and_record(game, CHRISTMAS), search=False), game)


@pytest.mark.long
def test_a_rare_salt_is_found_with_labels_that_share_its_separator():
    recipe = "prefix = 'gwirae|'\nlabels = ['|round|', '|roll|']\nfirst = [1, 1]"
    game = source_from(recipe, "counters = ['play', 'roll']")
    assert_predicts(ys.calibrate([play_and_record(game, date) for date in DATES]), game)


@pytest.mark.parametrize(
    ("settings", "relic_recipe"),
    [
        ("prefix = 'yacht-', suffix = '-relic'", Recipe(prefix="yacht-", suffix="-relic")),
        (
            "prefix = 'relic-', labels = ['-']",
            Recipe(prefix="relic-", labels=("-",), counter_starts=(0,)),
        ),
    ],
)
def test_the_relics_stream_is_found_when_the_dice_have_a_salt_and_labels(settings, relic_recipe):
    draws = f"counters = ['stage']\nrelic_recipe = {{{settings}}}"
    game = source_from("prefix = 'yacht-'\nlabels = ['-stage-']\nfirst = [1]", draws)
    runs = [
        to_observed_run(play_and_record(game, date), dt.date.fromisoformat(date)) for date in DATES
    ]
    assert find_recipes(runs, Clues(), CATALOGUE).hypotheses[0].relic_recipe == relic_recipe


@pytest.mark.long
def test_the_scan_uses_the_run_with_the_longest_first_stage():
    """This game reseeds each stage, so only that run shows fifteen dice from one seed."""
    game = source_from("prefix = 'q7#'\nlabels = [':']\nhash = 'times31'", "counters = ['stage']")

    def stand_in_the_first_stage(state):
        return state.dice if state.stage == 1 else []

    short_first_stage = play_and_record(game, DATES[0], policy=stand_in_the_first_stage)
    long_first_stage = play_and_record(game, DATES[1], policy=lambda state: [])
    assert_predicts(ys.calibrate([short_first_stage, long_first_stage]), game)


@pytest.mark.sweep  # This needs the very last step, so it takes the whole search.
def test_a_seed_is_found_although_the_very_first_die_was_mistyped():
    dice = list(ys.day_dice(CHRISTMAS, 40, source_from("seed = 3_000_000_001")))
    dice[0] = dice[0] % 6 + 1
    calibration = ys.calibrate({CHRISTMAS: dice})
    assert calibration.status == "seen-dates"
    assert len(calibration.slips) == 1


@pytest.mark.long
def test_a_fixed_order_of_relics_is_found_across_dates_that_have_only_their_seeds():
    seeds = dict(zip(DATES, (3_000_000_000, 1_700_000_000, 900_000_000), strict=True))
    order = "relics = 'fixed-order'\nrelic_order = [2, 2, 3]"
    runs = [
        play_and_record(source_from(f"seed = {seed}", order), date) for date, seed in seeds.items()
    ]
    # Stating the seeds spares a scan for each.
    tables = [f"[days.{date}]\nseed = {seed}\n" for date, seed in seeds.items()]
    Path("seeds.toml").write_text("".join(tables))
    calibration = ys.calibrate([*runs, "seeds.toml"], search=False)
    assert calibration.status == "seen-dates"
    assert "relics come in the fixed order 2,2,3, repeating." in calibration.settled


def test_a_hash_and_a_generator_added_as_the_manual_shows_are_found():
    """The rows are added in another process, so that no other test sees them."""
    manual = (ROOT / "docs" / "contributing.md").read_text(encoding="utf-8")
    hash_row, generator_row = re.findall(r'^    ("[\w-]+": _\w+\(.*\)),$', manual, re.M)
    script = f"""
from yacht_sim.daily.recipes import generators, hashes
hashes.TEXT_HASHES.update(eval('{{{hash_row}}}', vars(hashes)))
generators.GENERATORS.update(eval('{{{generator_row}}}', vars(generators)))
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
    assert "hashed by sdbm, into lcg-69069" in run_python("-c", script).stdout
