import datetime as dt
import re
from pathlib import Path

import pytest
from javascript import in_node, needs_node
from support import CHRISTMAS, KNOWN, SAMPLES, dealt_by, keep_pairs, recorded, refused, source_from

import yacht_sim as ys

SECOND, UNSEEN = "2027-01-07", "2027-09-14"
FIRST_DICE = KNOWN["days"][CHRISTMAS]["first_dice"]
DATES = CHRISTMAS, SECOND, "2027-03-02"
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
    found.save("site.toml")
    assert "[recipe]" not in Path("site.toml").read_text()
    assert text(ys.day_dice(CHRISTMAS, source="site.toml")) == FIRST_DICE[:count]


def test_dice_that_many_recipes_deal_do_not_single_one_out():
    # One small LCG, taken modulo six, only ever counts.
    assert not ys.calibrate({CHRISTMAS: "123456" * 4}, search=False).found


@pytest.mark.parametrize("index", [0, 4, 5, 17])
def test_a_mistyped_die_is_named_and_does_not_cost_the_match(index):
    dice = FIRST_DICE[:index] + "3" + FIRST_DICE[index + 1 :]
    found = ys.calibrate({CHRISTMAS: dice}, search=False)
    assert (found.status, len(found.slips)) == ("every-date", 1)
    assert f"die {index + 1} of {CHRISTMAS} was mistyped: it reads 3" in found.assumed[0]
    assert ys.day_dice(CHRISTMAS, 30, found.source) == ys.day_dice(CHRISTMAS)


def test_a_mistyped_die_of_a_record_is_named_with_its_line():
    wrong = (SAMPLES / "run.txt").read_text().replace("55644", "55643")
    Path("run.txt").write_text(wrong)
    [slip] = ys.calibrate("run.txt").slips
    assert slip.startswith("die 5 in roll 2 of play 3.1, on line 6 of run.txt was mistyped")


def test_a_die_left_out_is_pointed_at():
    found = ys.calibrate({CHRISTMAS: FIRST_DICE[:17] + FIRST_DICE[18:]}, search=False)
    assert found.status == "no-match"
    assert "Check from die 18 of" in found.next_steps[0]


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
    assert "come at random" in found.assumed[-1]
    assert ys.plan_day(CHRISTMAS, source=found.source).run.relics[:5] == (2, 2, 2, 2, 3)


NESTED = "counters = ['stage', 'play', 'roll']"
# A recipe and its draws, as a source file has them.
GRAMMAR = [
    ("suffix = ':yacht-roguelike'", "relics = 'dice-stream'"),
    ("prefix = 'daily-'\nsuffix = '-dice'\nhash = 'cyrb53'", "relic_seed = '-charm'"),
    ("date = 'D.M.YYYY'\nhash = 'djb2'\nsteps = ['murmur3', 'abs']", "relic_seed = '+1'"),
    ("steps = ['signed']\ngenerator = 'sine'", "relics = 'fixed-order'\nrelic_order = [3, 2]"),
    ("date = 'milliseconds'\nzone = 'Asia/Seoul'\nhash = 'text'\ngenerator = 'seedrandom'", ""),
    ("date = 'days'\nlaunch = 2026-01-01\nhash = 'xmur3'\ngenerator = 'sfc32-early'", ""),
    ("date = 'getDay-getMonth-getYear'\nhash = 'none'\ngenerator = 'mwc-signed'", ""),
    ("labels = ['-s', '-p', '-r']\nfirst = [1, 1, 1]", f"{NESTED}\nkept_dice_draw = true"),
    ("labels = [':']", "counters = ['die']\nrelics = 'next-seed'"),
    ("steps = ['xor-counters']\nfactors = [0x9E3779B9]\nfirst = [1]", "counters = ['play']"),
    ("steps = ['add-counters']\nfactors = [7919]", "counters = ['roll']\nrelics = 'dice-stream'"),
    ("steps = ['add-counters']\nfactors = [1000, 100, 10]\nfirst = [1, 1, 1]", NESTED),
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


@pytest.mark.slow
@pytest.mark.parametrize(("recipe", "draws"), GRAMMAR)
def test_three_runs_give_the_best_plan_for_a_far_date(recipe, draws):
    game = source_from(recipe, draws)
    ys.calibrate([recorded(game, date) for date in DATES]).save("site.toml")
    best = ys.plan_day(UNSEEN, source=game)
    # With no word on relics, the game takes the default recipe's, which its dice cannot lead to.
    told = None if "relic" in draws else best.run.relics
    assert ys.plan_day(UNSEEN, source="site.toml", relics=told).run == best.run


@pytest.mark.slow
@pytest.mark.parametrize(("mix", "first"), [("add", [0, 0]), ("xor", [1, 1])])
def test_factors_are_found_for_counters_that_first_move_together(mix, first):
    recipe = f"steps = ['{mix}-counters']\nfactors = [0x85EBCA6B, 104729]\nfirst = {first}"
    game = source_from(recipe, "counters = ['stage', 'play']\nrunning_on = true")

    def slow_in_stage_two(state):
        return [] if state.stage == 2 else keep_pairs(state)

    days = (dt.date(2027, 1, 1) + dt.timedelta(19 * n) for n in range(30))
    runs = (recorded(game, day, policy=slow_in_stage_two) for day in days)
    runs = [one for one in runs if one.run.plays[0].relic and len(one.run.plays) > 8][:3]
    found = ys.calibrate(runs)
    assert found.status == "every-date"
    assert ys.day_dice(UNSEEN, 60, found.source) == ys.day_dice(UNSEEN, 60, game)


def test_recipes_that_differ_in_sign_alone_are_described_apart():
    games = [
        source_from(f"generator = 'sine'\nsteps = {steps}").data.hypotheses[0]
        for steps in (["xor 5"], ["xor 5", "unsigned"])
    ]
    assert len({game.recipe.describe(game.layout) for game in games}) == 2


def test_one_run_finds_the_games_name_after_the_date():
    found = ys.calibrate(recorded(source_from("suffix = ':yacht-roguelike'"), CHRISTMAS))
    assert found.status == "every-date"
    assert "YYYY-MM-DD + ':yacht-roguelike'" in found.summary


def test_relics_that_were_never_compared_settle_nothing():
    found = ys.calibrate({"2027-01-01": ys.day_dice("2027-01-01", 20)}, relics=[2] * 7)
    assert found.settled == ()


def test_uneven_odds_are_fitted_with_their_range():
    uneven = {"relics": {"weights": [7, 3]}}
    game = source_from("", "relics = 'dice-stream'")
    runs = [str(recorded(game, date, uneven)).replace("rules:", "#") for date in DATES]
    found = ys.calibrate(runs)
    claim = r"from the dice stream, and about 70% of them are x2 \(any share from (\d+)% to (\d+)%"
    low, high = map(int, re.search(claim, found.settled[1]).groups())
    assert 50 < low <= 70 <= high
    assert ys.plan_day(UNSEEN, source=found.source).total == ys.plan_day(UNSEEN, uneven, game).total


def test_a_source_remembers_its_rules():
    uneven = ys.Rules(relics={"weights": [7, 3]})
    ys.calibrate({CHRISTMAS: FIRST_DICE}, uneven).save("site.toml")
    assert ys.plan_day(UNSEEN, source="site.toml").rules == uneven
    assert ys.play_day("stand", UNSEEN, source="site.toml").rules == uneven
    assert ys.plan_day(source="site.toml", record=f"date: {CHRISTMAS}\n61166 ...").rules == uneven
    assert "other rules" in ys.plan_day(UNSEEN, "guide", "site.toml").dispute.reason


def test_evidence_adds_up(command):
    command("calibrate", f"{CHRISTMAS}={FIRST_DICE[:8]}", "--save", "site.toml")
    second = text(ys.day_dice(SECOND, 8))
    assert command("calibrate", f"{SECOND}={second}", "--save", "site.toml").status == 0
    ys.calibrate(SAMPLES / "run.txt").save("site.toml")
    assert ys.calibrate(["site.toml", f"{UNSEEN}=" + text(ys.day_dice(UNSEEN, 5))]).found
    source = ys.load_source("site.toml")
    assert [len(seen.dice) for seen in source.data.runs] == [81, 8, 8]
    assert list(Path().glob("*.bak")) == []


def test_dice_that_contradict_a_source_replace_it_and_leave_a_backup(command):
    ys.calibrate({CHRISTMAS: FIRST_DICE}).save("site.toml")
    before, other = Path("site.toml").read_text(), source_from("hash = 'djb2'")
    dice = ys.day_dice(CHRISTMAS, 30, other)
    assert (
        command(
            "calibrate", f"{CHRISTMAS}={text(dice)}", "--no-search", "--save", "site.toml"
        ).status
        == 0
    )
    assert ys.day_dice(CHRISTMAS, 30, "site.toml") == dice
    assert Path("site.toml.bak").read_text() == before


def test_new_dice_add_to_a_format_1_calibration(command):
    Path("site.toml").write_bytes((SAMPLES / "source.toml").read_bytes())
    dice, before = (
        ys.day_dice("2027-02-03", 15, "site.toml"),  # after those, a relic takes a draw
        ys.plan_day(UNSEEN, source="site.toml"),
    )
    assert command("calibrate", f"2027-02-03={text(dice)}", "--save", "site.toml").status == 0
    assert ys.plan_day(UNSEEN, source="site.toml").run == before.run
    assert len(ys.load_source("site.toml").calibrated_on) == 3


@pytest.mark.parametrize("name", ["source.toml", "run.txt", "rules.toml"])
def test_what_a_save_cannot_carry_on_is_kept_beside_it(name):
    Path(name).write_bytes((SAMPLES / name).read_bytes())
    ys.calibrate({"2027-02-03": ys.day_dice("2027-02-03")}).save(name)
    assert Path(f"{name}.bak").read_bytes() == (SAMPLES / name).read_bytes()
    assert ys.day_dice("2027-02-03", source=name) == ys.day_dice("2027-02-03")


@pytest.mark.slow
def test_one_day_of_a_salted_game_gives_the_rest_of_that_day():
    dice = list(ys.day_dice(CHRISTMAS, 300, source_from("seed = 4_000_000_000")))
    found = ys.calibrate({CHRISTMAS: dice[:20]})
    assert found.status == "seen-dates"
    assert 1e-8 < found.coincidence < 1e-3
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
def test_one_day_gives_a_seed_and_the_factors_of_its_counters():
    game = source_from("seed = 4e9\nsteps = ['add-counters']\nfactors = [1000, 100, 10]", NESTED)
    found = ys.calibrate(recorded(game, CHRISTMAS))
    assert found.status == "seen-dates"
    assert dealt_by(game, ys.plan_day(CHRISTMAS, source=found.source))


@pytest.mark.slow
def test_no_match_is_said_plainly_with_what_to_try(command):
    printed = command("calibrate", f"{CHRISTMAS}={NO_RECIPE}", "--save", "site.toml")
    assert printed.status == 1
    assert printed.words.startswith("No match")
    assert "yacht-sim today --dice" in printed.words
    assert "record two more runs of it" in printed.words
    assert text(ys.day_dice(CHRISTMAS, source="site.toml")) == NO_RECIPE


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
        ys.calibrate(seen)


def test_a_record_that_fits_nothing_is_not_told_to_be_a_record():
    record = "date: 2026-12-25\n41145 keep 145 41325 relic 2\n66213 keep 66 66541 keep 66 66336"
    found = ys.calibrate(f"{record} relic 3\n12345", search=False)
    assert found.status == "no-match"
    assert "give a run record" not in repr(found)
    assert "A record with a partial keep" not in repr(found)
