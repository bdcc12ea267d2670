import datetime as dt
from pathlib import Path

import numpy as np
import pytest
from javascript import in_node, needs_node
from support import CHRISTMAS, KNOWN, keep_pairs, refused
from yacht_sim.daily.generators import GENERATORS
from yacht_sim.daily.recipe import FACE_MAPPINGS, Recipe

import yacht_sim as ys
from yacht_sim.daily.calibration import kernels, states

SECOND, UNSEEN = "2027-01-07", "2027-09-14"
FIRST_DICE = KNOWN["days"][CHRISTMAS]["first_dice"]
NO_RECIPE = "31415526535621323246264335"


def text(dice):
    return "".join(map(str, dice))


def seen_in(game, *dates, count=25):
    dice = in_node(*(game | {"date": date, "count": count} for date in dates))
    return dict(zip(dates, dice, strict=True))


def check_predicts(found, game, date):
    found.save("site.toml")
    assert text(ys.day_dice(date, 200, "site.toml")) == seen_in(game, date, count=200)[date]


def test_the_default_recipe_is_found_and_its_assumptions_listed():
    found = ys.calibrate(f"{CHRISTMAS}={FIRST_DICE[:20]}")
    assert (found.status, found.settled) == ("every-date", ())
    assert found.coincidence < 1e-6
    assert ys.day_dice(UNSEEN, 50, found.source) == ys.day_dice(UNSEEN, 50)
    assumed = " ".join(found.assumed)
    assert "kept dice" in assumed
    assert "relics" in assumed
    assert "first differ on 2027-01-01" in assumed
    assert "may not be" not in " ".join(ys.plan_day(UNSEEN, source=found.source).notes)


@pytest.mark.parametrize("count", [1, 5, 8])
def test_too_few_dice_are_never_saved_as_a_finding(count):
    found = ys.calibrate({CHRISTMAS: FIRST_DICE[:count]})
    assert (found.status, found.found) == ("too-few-dice", False)
    assert f"{20 - count} more" in found.next_steps[0]
    with refused("nothing was found to save"):
        found.save("site.toml")
    assert not Path("site.toml").exists()


def test_dice_that_many_recipes_deal_do_not_single_one_out():
    # One small LCG, taken modulo six, only ever counts.
    assert not ys.calibrate({CHRISTMAS: "123456" * 4}, search=False).found


def test_a_miscopied_die_is_pointed_out():
    found = ys.calibrate({CHRISTMAS: FIRST_DICE[:17] + "1" + FIRST_DICE[18:]}, search=False)
    assert found.status == "no-match"
    assert "Check die 18" in found.next_steps[0]


@needs_node
@pytest.mark.parametrize(
    "game",
    [
        {"hash": "fnv1a-lossy"},
        {"spelling": "YYYYMMDD", "hash": "none", "generator": "lcg-1103515245-lossy"},
        {"spelling": "days", "hash": "times2654435761-lossy", "generator": "xorshift32", "skip": 3},
        {"spelling": "YYYY-M0-D", "hash": "times31-abs", "generator": "lcg-9301"},
        {"spelling": "toDateString", "hash": "djb2", "generator": "lcg-16807", "face": "modulo"},
        {"spelling": "YYYYMMDD", "hash": "none", "generator": "sine"},
        {"generator": "sfc32"},
    ],
)
def test_catalogue_games_are_found_and_predict_other_days(game):
    found = ys.calibrate(seen_in(game, CHRISTMAS, SECOND), search=False)
    assert found.status == "every-date"
    check_predicts(found, game, UNSEEN)


def test_a_game_in_another_zone_is_found_a_day_off():
    found = ys.calibrate({"2026-12-24": FIRST_DICE})
    assert ys.day_dice("2026-12-24", 30, found.source) == ys.day_dice(CHRISTMAS, 30)
    assert "another zone" in found.assumed[0]


@needs_node
@pytest.mark.parametrize(
    ("game", "settled"),
    [
        ({}, ["kept dice use no draws", "a stream of their own"]),
        ({"keptDiceDraw": True}, ["kept dice use up draws", "a stream of their own"]),
        ({"relics": "dice"}, ["kept dice use no draws", "from the dice stream"]),
        ({"relics": "dice", "keptDiceDraw": True}, ["kept dice use up", "from the dice stream"]),
        ({"relics": [3, 2]}, ["kept dice use no draws", "fixed order 3,2"]),
        ({"eachPlay": ":"}, ["kept dice use no draws", "a stream of their own"]),
    ],
)
def test_records_settle_kept_dice_and_relics(game, settled):
    game = game | {"hash": "times31"}
    played = in_node(*(game | {"date": date} for date in (CHRISTMAS, SECOND)))
    found = ys.calibrate([run["record"] for run in played], search=False)
    assert all(words in line for words, line in zip(settled, found.settled, strict=True))
    found.save("site.toml")
    plan = ys.plan_day(UNSEEN, source="site.toml")
    [followed] = in_node(game | {"date": UNSEEN, "keeps": [play.keeps for play in plan.plays]})
    assert followed["total"] == plan.total


def test_a_record_settles_the_default_game_without_node():
    record = ys.Record(ys.play_day(keep_pairs, CHRISTMAS), dt.date(2026, 12, 25))
    assert "kept dice use no draws." in ys.calibrate(record).settled


def test_relics_that_nothing_explains_are_kept_for_their_day_only():
    found = ys.calibrate({CHRISTMAS: FIRST_DICE}, relics="2,2,2,2,3")
    assert "fair odds" in found.assumed[-1]
    assert ys.plan_day(CHRISTMAS, source=found.source).run.relics[:5] == (2, 2, 2, 2, 3)


@pytest.mark.parametrize("face", FACE_MAPPINGS)
@pytest.mark.parametrize("name", states.SEARCHED)
def test_each_sieve_keeps_just_the_states_that_the_plain_generator_keeps(name, face):
    space, ranges = states._SPACES[name], states._face_ranges(name, face)
    recipe = Recipe(None, generator=name, face=face, add=123_456_789)
    values = recipe.values(dt.date.min, 40_000)
    faces = recipe.faces(values)
    if space.stride:
        numbers = range(recipe.add + space.stride, 2**64, space.stride)[: 2**15]
        found = states._sieve(kernels.sieve_counter, space, numbers, ranges[faces[:5] - 1], 1)
        alike = [n for n in range(2**15) if (faces[n : n + 5] == faces[:5]).all()]
        assert found.tolist() == [numbers[n] % 2**32 for n in alike]
        return
    following = values[:-1].astype(np.uint32)
    kernels.advance(space.step, following)
    assert (following == values[1:]).all()
    for start in range(50):
        numbers, wanted = range(int(values[start]), 2**32)[:1], faces[start + 1 : start + 5]
        for dice, count in ((wanted, 1), (np.r_[wanted[:3], wanted[3] % 6 + 1], 0)):
            assert (
                len(states._sieve(kernels.sieve_chain, space, numbers, ranges[dice - 1], 1))
                == count
            )
    assert values.max() < GENERATORS[name].modulus


@pytest.mark.slow
def test_one_day_of_a_salted_game_gives_the_rest_of_that_day():
    hidden = Recipe(None, add=4_000_000_000)
    dice = hidden.faces(hidden.values(dt.date.min, 300)).tolist()
    found = ys.calibrate({CHRISTMAS: dice[:20]})
    assert found.status == "seen-dates"
    assert 1e-7 < found.coincidence < 1e-3
    found.save("site.toml")
    assert list(ys.day_dice(CHRISTMAS, 300, "site.toml")) == dice
    with refused("knows only 2026-12-25"):
        ys.plan_day(UNSEEN, source="site.toml")


@pytest.mark.slow
@needs_node
@pytest.mark.parametrize(
    "game",
    [
        {"prefix": "yacht-roguelike:"},
        {"prefix": "dice/", "hash": "times31", "skip": 2},
        {"prefix": "y", "hash": "djb2", "generator": "xorshift32"},
        {"spelling": "YYYYMMDD", "hash": "none", "add": 777_777, "generator": "lcg-1664525"},
        {"xor": 0x5BD1E995, "generator": "mulberry32-feedback"},
    ],
)
def test_two_days_of_a_salted_game_give_every_date(game):
    found = ys.calibrate(seen_in(game, CHRISTMAS, SECOND))
    assert found.status == "every-date"
    check_predicts(found, game, UNSEEN)


@pytest.mark.slow
def test_no_match_is_said_plainly_with_what_to_try(command):
    printed = command("calibrate", f"{CHRISTMAS}={NO_RECIPE}", "--save", "site.toml")
    assert printed.status == 1
    assert printed.words.startswith("No match")
    assert "yacht-sim today --dice" in printed.words
    assert not Path("site.toml").exists()


@pytest.mark.parametrize(
    ("seen", "message"),
    [
        ([], "no dice were given"),
        ("61166", "say which day"),
        ([f"{CHRISTMAS}=61166", f"{CHRISTMAS}=61165"], "given twice"),
        (f"{CHRISTMAS}=61167", "'7'"),
        ("61166\n", "no date"),
        (f"date: {CHRISTMAS}\nsource: default\n61166", "say nothing of the site"),
    ],
)
def test_bad_evidence_is_refused(seen, message):
    with refused(message):
        ys.calibrate(seen)
