"""The order of the search for a recipe: where its time goes first."""

import datetime as dt
from itertools import islice, takewhile

from support import CHRISTMAS, recorded, source_from

import yacht_sim as ys
from yacht_sim.daily.calibration.calibrate import trial_of
from yacht_sim.daily.calibration.catalogue import Catalogue
from yacht_sim.daily.calibration.evidence import read_case
from yacht_sim.daily.calibration.openings import Sifter
from yacht_sim.daily.calibration.page import Clues
from yacht_sim.daily.calibration.relic_streams import relic_recipes
from yacht_sim.daily.calibration.vocabulary import Tail
from yacht_sim.daily.recipes.recipe import Recipe


def trial(*records):
    return trial_of(read_case(records, None, None), Clues())


def test_an_opening_with_a_seed_for_each_die_deals_the_first_roll_of_any_date():
    game = source_from("steps = ['add-counters']\nfactors = [7]", "counters = ['die']")
    seen, later = trial(recorded(game, CHRISTMAS)), dt.date(2027, 5, 5)
    boxes = Catalogue([*seen.first_rolls], Clues()).within(0.4)
    boxes = [box for box in boxes if box.constants.each_die]
    openings = Sifter(seen, 1, alone=True).openings(boxes)
    right = [one for one in openings if one.first_roll(later) == [*ys.day_dice(later, 5, game)]]
    assert 0 < len(right) < len(openings) / 2
    assert {tuple(one.first_roll(seen.anchor.date)) for one in openings} == {seen.anchor.dice[:5]}


def test_the_run_with_the_longest_first_stage_is_searched_first():
    longer = recorded(None, CHRISTMAS, policy=lambda state: state.dice * (state.stage < 3))
    first, second = trial(longer, "2027-01-07=" + "12456" * 8).sightings
    assert (str(first.date), len(first.dice) < len(second.dice)) == ("2027-01-07", True)


def test_labels_with_the_salts_own_separator_come_far_sooner_than_others():
    boxes = Catalogue([dt.date(2027, 1, 7), dt.date(2027, 2, 9)], Clues()).within(60)

    def seconds_before(prefix):
        salt, tail = (prefix, ""), Tail(("|round|", "|roll|"), (1, 1))
        early = takewhile(
            lambda b: salt not in b.salts.choices or tail not in b.tails.choices, boxes
        )
        return sum(box.seconds for box in early)

    assert seconds_before("gwirae|") < seconds_before("gwirae_") / 2


def test_a_relic_stream_is_sought_behind_the_whole_salt():
    dice = Recipe(prefix="k7-", labels=("-v2-stage-",), first=(1,))
    early = [*islice(relic_recipes(dice, Clues()), 400)]
    assert Recipe(prefix="k7-", suffix="-v2-relic") in early[:20]
    assert Recipe(prefix="relic-", labels=("-",), first=(1,)) in early[:100]
    assert any(one.suffix == "-v2" and one.factors == (101,) for one in early)
