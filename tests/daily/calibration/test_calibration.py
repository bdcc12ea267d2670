"""`calibrate` finds a game's recipe from dice that a player saw, or says why it cannot.

A game here is either a source file that states a recipe, or the settings of `tests/game.js`, which
implements the recipes independently in JavaScript. Most tests calibrate on a few dates, and then
check the dice or the plan of a date that the calibration never saw.
"""

import datetime as dt
from pathlib import Path

import pytest
from javascript import needs_node, run_in_node
from stored_sources import THREE_DATES, game_with_relics_among_dice, without_rules
from support import (
    CHRISTMAS,
    KNOWN,
    SAMPLES,
    keep_pairs,
    play_and_record,
    refused,
    source_deals_plan,
    source_from,
)

import yacht_sim as ys

TWO_DATES = THREE_DATES[:2]
UNSEEN_DATE = "2027-09-14"
CHRISTMAS_DIGITS = KNOWN["days"][CHRISTMAS]["first_dice"]  # the built-in dice, as text
DICE_WITH_NO_RECIPE = "31415526535621323246264335"


def digits(dice):
    return "".join(str(face) for face in dice)


def dice_from_javascript(game, dates, count=25):
    """Return the first dice that `game.js` deals on each date, as text, by date."""
    dice = run_in_node(*(game | {"date": date, "count": count} for date in dates))
    return dict(zip(dates, dice, strict=True))


def assert_predicts_an_unseen_date(calibration, game):
    assert calibration.status == "every-date"
    calibration.save("site.toml")
    expected = dice_from_javascript(game, [UNSEEN_DATE], count=200)[UNSEEN_DATE]
    assert digits(ys.day_dice(UNSEEN_DATE, 200, "site.toml")) == expected


def test_the_default_recipe_is_found_and_its_assumptions_listed():
    calibration = ys.calibrate(f"{CHRISTMAS}={CHRISTMAS_DIGITS[:20]}")
    assert calibration.status == "every-date"
    assert calibration.coincidence < 1e-6
    assert ys.day_dice(UNSEEN_DATE, 50, calibration.source) == ys.day_dice(UNSEEN_DATE, 50)

    assert calibration.settled == ()
    assumed = " ".join(calibration.assumed)
    assert "kept dice" in assumed
    assert "relics" in assumed
    assert "first differ on 2027-01-01" in assumed  # December does not show if dates are padded.
    # The plan no longer warns that the dice may not be the site's.
    assert "may not be" not in " ".join(ys.plan_day(UNSEEN_DATE, source=calibration.source).notes)


@pytest.mark.long
@pytest.mark.parametrize("count", [1, 5, 8])
def test_too_few_dice_are_saved_without_a_recipe(count):
    calibration = ys.calibrate({CHRISTMAS: CHRISTMAS_DIGITS[:count]})
    assert calibration.status == "too-few-dice"
    assert not calibration.found
    assert f"{20 - count} more" in calibration.next_steps[0]

    calibration.save("site.toml")
    assert "[recipe]" not in Path("site.toml").read_text()
    assert digits(ys.day_dice(CHRISTMAS, source="site.toml")) == CHRISTMAS_DIGITS[:count]


def test_dice_that_many_recipes_deal_do_not_single_one_out():
    # One small linear congruential generator, taken modulo six, counts like this from any seed.
    assert not ys.calibrate({CHRISTMAS: "123456" * 4}, search=False).found


@pytest.mark.parametrize("index", [0, 4, 5, 17])
def test_a_mistyped_die_is_named_and_the_recipe_is_still_found(index):
    dice = CHRISTMAS_DIGITS[:index] + "3" + CHRISTMAS_DIGITS[index + 1 :]
    calibration = ys.calibrate({CHRISTMAS: dice}, search=False)
    assert calibration.status == "every-date"
    assert len(calibration.slips) == 1
    assert f"die {index + 1} of {CHRISTMAS} was mistyped: it reads 3" in calibration.assumed[0]
    assert ys.day_dice(CHRISTMAS, 30, calibration.source) == ys.day_dice(CHRISTMAS)


def test_a_mistyped_die_of_a_record_is_named_with_its_line():
    Path("run.txt").write_text((SAMPLES / "run.txt").read_text().replace("55644", "55643"))
    [slip] = ys.calibrate("run.txt").slips
    assert slip.startswith("die 5 in roll 2 of play 3.1, on line 6 of run.txt was mistyped")


@pytest.mark.long
def test_the_place_where_a_die_was_left_out_is_named():
    dice = CHRISTMAS_DIGITS[:17] + CHRISTMAS_DIGITS[18:]
    calibration = ys.calibrate({CHRISTMAS: dice}, search=False)
    assert calibration.status == "no-match"
    assert "Check from die 18 of" in calibration.next_steps[0]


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
def test_plain_recipes_are_found_without_the_deep_search(game):
    calibration = ys.calibrate(dice_from_javascript(game, TWO_DATES), search=False)
    assert_predicts_an_unseen_date(calibration, game)


def test_a_game_in_another_time_zone_is_found_a_day_off():
    calibration = ys.calibrate({"2026-12-24": CHRISTMAS_DIGITS})
    assert ys.day_dice("2026-12-24", 30, calibration.source) == ys.day_dice(CHRISTMAS, 30)
    assert "another zone" in calibration.assumed[0]


@pytest.mark.long
@needs_node
@pytest.mark.parametrize(
    ("settings", "about_keeps", "about_relics"),
    [
        ({}, "kept dice use no draws", "a stream of their own"),
        ({"keptDiceDraw": True}, "kept dice use up draws", "a stream of their own"),
        ({"relics": "dice"}, "kept dice use no draws", "from the dice stream"),
        ({"relics": "dice", "keptDiceDraw": True}, "kept dice use up", "from the dice stream"),
        ({"relics": [3, 2]}, "kept dice use no draws", "fixed order 3,2"),
        ({"eachPlay": ":"}, "kept dice use no draws", "a stream of their own"),
    ],
)
def test_records_settle_how_kept_dice_and_relics_use_draws(settings, about_keeps, about_relics):
    game = settings | {"hash": "times31"}
    runs = run_in_node(*(game | {"date": date} for date in TWO_DATES))
    calibration = ys.calibrate([run["record"] for run in runs], search=False)
    keeps_claim, relics_claim = calibration.settled
    assert about_keeps in keeps_claim
    assert about_relics in relics_claim

    calibration.save("site.toml")
    plan = ys.plan_day(UNSEEN_DATE, source="site.toml")
    keeps = [play.keeps for play in plan.plays]
    [followed] = run_in_node(game | {"date": UNSEEN_DATE, "keeps": keeps})
    assert followed["total"] == plan.total


def test_one_record_settles_what_a_keep_does():
    record = ys.Record(ys.play_day(keep_pairs, CHRISTMAS), dt.date(2026, 12, 25))
    assert "kept dice use no draws." in ys.calibrate(record).settled


def test_relics_that_no_recipe_explains_are_kept_for_their_own_date():
    calibration = ys.calibrate({CHRISTMAS: CHRISTMAS_DIGITS}, relics="2,2,2,2,3")
    assert "come at random" in calibration.assumed[-1]
    assert ys.plan_day(CHRISTMAS, source=calibration.source).run.relics[:5] == (2, 2, 2, 2, 3)


def test_relics_beside_a_list_of_dice_settle_nothing():
    calibration = ys.calibrate({"2027-01-01": ys.day_dice("2027-01-01", 20)}, relics=[2] * 7)
    assert calibration.settled == ()


SEED_PER_ROLL = "counters = ['stage', 'play', 'roll']"
# Games of many kinds. Each is the text of a source file's [recipe] and [draws] sections.
RECIPES_AND_DRAWS = [
    ("suffix = ':yacht-roguelike'", "relics = 'dice-stream'"),
    ("prefix = 'daily-'\nsuffix = '-dice'\nhash = 'cyrb53'", "relic_seed = '-charm'"),
    ("date = 'D.M.YYYY'\nhash = 'djb2'\nsteps = ['murmur3', 'abs']", "relic_seed = '+1'"),
    ("steps = ['signed']\ngenerator = 'sine'", "relics = 'fixed-order'\nrelic_order = [3, 2]"),
    ("date = 'milliseconds'\nzone = 'Asia/Seoul'\nhash = 'text'\ngenerator = 'seedrandom'", ""),
    ("date = 'days'\nlaunch = 2026-01-01\nhash = 'xmur3'\ngenerator = 'sfc32-early'", ""),
    ("date = 'getDay-getMonth-getYear'\nhash = 'none'\ngenerator = 'mwc-signed'", ""),
    ("labels = ['-s', '-p', '-r']\nfirst = [1, 1, 1]", f"{SEED_PER_ROLL}\nkept_dice_draw = true"),
    ("labels = [':']", "counters = ['die']\nrelics = 'next-seed'"),
    ("steps = ['xor-counters']\nfactors = [0x9E3779B9]\nfirst = [1]", "counters = ['play']"),
    ("steps = ['add-counters']\nfactors = [7919]", "counters = ['roll']\nrelics = 'dice-stream'"),
    ("steps = ['add-counters']\nfactors = [1000, 100, 10]\nfirst = [1, 1, 1]", SEED_PER_ROLL),
    ("steps = ['add-counters', 'murmur3']\nfactors = [31, 1]", "counters = ['play', 'die']"),
    (
        "date = 'YYYYMMDD'\nhash = 'none'\nsteps = ['times2654435761-lossy', 'murmur3']",
        "relics = 'dice-stream'",
    ),
    (
        "steps = ['xor 1337', 'add-counters']\nfactors = [100, 1]\nfirst = [1, 0]",
        "counters = ['roll', 'die']",
    ),
]


@pytest.mark.long
@pytest.mark.parametrize(("recipe", "draws"), RECIPES_AND_DRAWS)
def test_three_runs_give_the_best_plan_for_an_unseen_date(recipe, draws):
    game = source_from(recipe, draws)
    ys.calibrate([play_and_record(game, date) for date in THREE_DATES]).save("site.toml")
    best = ys.plan_day(UNSEEN_DATE, source=game)
    # A game that says nothing of relics gets those of the default recipe. They have nothing to do
    # with its own recipe, so the search cannot find them, and the plan has to be told them.
    relics = None if "relic" in draws else best.run.relics
    assert ys.plan_day(UNSEEN_DATE, source="site.toml", relics=relics).run == best.run


@pytest.mark.long
@pytest.mark.parametrize(("operation", "first"), [("add", [0, 0]), ("xor", [1, 1])])
def test_factors_are_found_for_counters_that_first_move_together(operation, first):
    """The play counter runs on across stages, so clearing a stage in one play moves both."""
    recipe = f"steps = ['{operation}-counters']\nfactors = [0x85EBCA6B, 104729]\nfirst = {first}"
    game = source_from(recipe, "counters = ['stage', 'play']\nrunning_on = true")

    def play_badly_in_stage_two(state):
        return [] if state.stage == 2 else keep_pairs(state)

    def counters_move_together_and_then_apart(run):
        cleared_first_stage_at_once = run.plays[0].relic
        return cleared_first_stage_at_once and len(run.plays) > run.rules.stages

    dates = [dt.date(2027, 1, 1) + dt.timedelta(days=19 * number) for number in range(30)]
    records = [play_and_record(game, date, policy=play_badly_in_stage_two) for date in dates]
    chosen = [record for record in records if counters_move_together_and_then_apart(record.run)]
    calibration = ys.calibrate(chosen[:3])
    assert calibration.status == "every-date"
    assert ys.day_dice(UNSEEN_DATE, 60, calibration.source) == ys.day_dice(UNSEEN_DATE, 60, game)


def test_recipes_that_differ_only_in_the_seeds_sign_have_different_descriptions():
    def describe(steps):
        hypothesis = source_from(f"generator = 'sine'\nsteps = {steps}").data.hypotheses[0]
        return hypothesis.recipe.describe(hypothesis.layout)

    assert describe(["xor 5"]) != describe(["xor 5", "unsigned"])


def test_one_run_is_enough_if_the_salt_is_the_games_name():
    calibration = ys.calibrate(
        play_and_record(source_from("suffix = ':yacht-roguelike'"), CHRISTMAS)
    )
    assert calibration.status == "every-date"
    assert "YYYY-MM-DD + ':yacht-roguelike'" in calibration.summary


def test_uneven_relic_odds_are_estimated_and_reported_with_their_range():
    uneven_rules = {"relics": {"weights": [7, 3]}}
    game = game_with_relics_among_dice()
    records = [without_rules(play_and_record(game, date, uneven_rules)) for date in THREE_DATES]
    calibration = ys.calibrate(records)

    claim = "from the dice stream, and about 70% of them are x2 (any share from 69% to 76% fits)"
    assert claim in calibration.settled[1]
    best = ys.plan_day(UNSEEN_DATE, uneven_rules, game)
    assert ys.plan_day(UNSEEN_DATE, source=calibration.source).total == best.total


def test_a_source_remembers_the_rules_that_it_was_calibrated_under():
    rules = ys.Rules(relics={"weights": [7, 3]})
    ys.calibrate({CHRISTMAS: CHRISTMAS_DIGITS}, rules).save("site.toml")
    assert ys.plan_day(UNSEEN_DATE, source="site.toml").rules == rules
    assert ys.play_day("stand", UNSEEN_DATE, source="site.toml").rules == rules
    assert ys.plan_day(source="site.toml", record=f"date: {CHRISTMAS}\n61166 ...").rules == rules
    assert "other rules" in ys.plan_day(UNSEEN_DATE, "guide", "site.toml").dispute.reason


@pytest.mark.long
def test_one_date_of_a_salted_game_gives_the_rest_of_that_dates_dice():
    # With a salt that is not known, a date's seed is as good as any number.
    dice = list(ys.day_dice(CHRISTMAS, 300, source_from("seed = 4_000_000_000")))
    calibration = ys.calibrate({CHRISTMAS: dice[:20]})
    assert calibration.status == "seen-dates"
    assert 1e-8 < calibration.coincidence < 1e-3

    calibration.save("site.toml")
    assert list(ys.day_dice(CHRISTMAS, 300, "site.toml")) == dice
    with refused("knows only 2026-12-25"):
        ys.plan_day(UNSEEN_DATE, source="site.toml")


@pytest.mark.long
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
def test_two_dates_of_a_salted_game_give_every_date(game):
    assert_predicts_an_unseen_date(ys.calibrate(dice_from_javascript(game, TWO_DATES)), game)


@pytest.mark.long
def test_one_run_gives_its_dates_seed_and_the_factors_of_its_counters():
    recipe = "seed = 4e9\nsteps = ['add-counters']\nfactors = [1000, 100, 10]"
    game = source_from(recipe, SEED_PER_ROLL)
    calibration = ys.calibrate(play_and_record(game, CHRISTMAS))
    assert calibration.status == "seen-dates"
    assert source_deals_plan(game, ys.plan_day(CHRISTMAS, source=calibration.source))


@pytest.mark.slow
@pytest.mark.parametrize("depth", ["--no-search", pytest.param("--search", marks=pytest.mark.long)])
def test_with_no_match_the_command_says_what_to_try_and_saves_the_dice(command, depth):
    seen = f"{CHRISTMAS}={DICE_WITH_NO_RECIPE}"
    printed = command("calibrate", seen, depth, "--save", "site.toml")
    assert printed.status == 1
    assert printed.words.startswith("No match")
    assert "yacht-sim today --dice" in printed.words
    assert "record two more runs of it" in printed.words
    assert digits(ys.day_dice(CHRISTMAS, source="site.toml")) == DICE_WITH_NO_RECIPE


@pytest.mark.long
def test_a_player_who_gave_a_record_is_not_told_to_give_one():
    record = (
        f"date: {CHRISTMAS}\n"
        "41145 keep 145 41325 relic 2\n"
        "66213 keep 66 66541 keep 66 66336 relic 3\n"
        "12345"
    )
    calibration = ys.calibrate(record, search=False)
    assert calibration.status == "no-match"
    assert "give a run record" not in repr(calibration)
    assert "A record with a partial keep" not in repr(calibration)


@pytest.mark.parametrize(
    ("seen", "message"),
    [
        ([], "no dice were given"),
        ("61166", "say which day"),
        ([f"{CHRISTMAS}=61166", f"{CHRISTMAS}=61165"], "given twice"),
        (f"{CHRISTMAS}=61167", "'7'"),
        ("61166\n", "no date"),
        ("mine.py:draws", "needs no calibration"),
        (f"date: {CHRISTMAS}\nsource: default\n61166", "say nothing of the site"),
    ],
)
def test_bad_evidence_is_refused(seen, message):
    with refused(message):
        ys.calibrate(seen, search=False)
