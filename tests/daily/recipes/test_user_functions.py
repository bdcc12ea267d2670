"""A user's own Python or JavaScript function can supply the dice, but a file can never run one."""

import datetime as dt
import random
from pathlib import Path

import pytest
from javascript import needs_node
from support import CHRISTMAS, keep_pairs, play_and_record, refused

import yacht_sim as ys

# This gives the same draws as the function `draws` below.
PYTHON_CODE = """
import random
def draws(date):
    rng = random.Random(date.toordinal())
    while True:
        yield rng.random()
"""
# This is the default recipe as a page would have it. It also prints, which must do no harm.
JS_DEFAULT_RECIPE = """
function seeded(date) {
  let h = 2166136261;
  for (const c of date.toISOString().slice(0, 10)) h = Math.imul(h ^ c.charCodeAt(0), 16777619);
  console.log("seeding");
  return () => {
    let t = (h += 0x6d2b79f5);
    t = Math.imul(t ^ (t >>> 15), t | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 4294967296;
  };
}
"""
JS_GENERATOR = "function* draws(date) { for (const next = seeded(date); ; ) yield next(); }"

# These are the default recipe's relics and best total on Christmas Day.
CHRISTMAS_RELICS = "3,2,3,2,3,3,3"
CHRISTMAS_TOTAL = 17439


def draws(date):
    rng = random.Random(date.toordinal())
    while True:
        yield rng.random()


def test_a_python_function_can_be_passed_directly_or_named_in_a_file(command):
    rng = random.Random(dt.date.fromisoformat(CHRISTMAS).toordinal())
    expected_dice = [int(6 * rng.random()) + 1 for _ in range(40)]
    assert list(ys.day_dice(CHRISTMAS, 40, draws)) == expected_dice
    assert len(ys.compare_days(CHRISTMAS, CHRISTMAS, "stand", source=draws)) == 2

    Path("mine.py").write_text(PYTHON_CODE)
    plan = command("today", "--date", CHRISTMAS, "--source", "mine.py:draws", "--json").json
    assert plan["total"] == ys.plan_day(CHRISTMAS, source=draws).total
    assert plan["trust"] == "stated"


@needs_node
@pytest.mark.parametrize(
    ("file_name", "definition"),
    [
        ("mine.js", JS_GENERATOR),
        ("mine.js", "const draws = seeded;"),
        ("mine.js", "exports.draws = (date) => Array.from({length: 999}, seeded(date));"),
        ("mine.js", f"export {JS_GENERATOR}"),
        ("mine.mjs", f"export {JS_GENERATOR}"),
    ],
    ids=["generator", "next-draw function", "CommonJS array", "ES module", "mjs file"],
)
def test_each_style_of_javascript_function_gives_the_same_plan(command, file_name, definition):
    Path(file_name).write_text(JS_DEFAULT_RECIPE + definition)
    options = "--date", CHRISTMAS, "--source", f"{file_name}:draws", "--relics", CHRISTMAS_RELICS
    assert command("today", *options, "--json").json["total"] == CHRISTMAS_TOTAL


def test_a_record_reveals_the_layout_of_a_function_that_states_none():
    def draws_with_layout(date):
        return draws(date)

    draws_with_layout.kept_dice_draw = True
    draws_with_layout.relics = "dice-stream"
    record = play_and_record(draws_with_layout, CHRISTMAS, policy=keep_pairs)
    opening = "\n".join(str(record).splitlines()[:7])

    stated = ys.plan_day(source=draws_with_layout, record=opening)
    inferred = ys.plan_day(source=draws, record=opening)
    assert [play.rolls for play in inferred.plays] == [play.rolls for play in stated.plays]


def test_a_function_with_few_draws_is_planned_as_far_as_they_go():
    # Twelve equal dice make two Yachts, and each of those clears a stage.
    assert ys.plan_day(source=lambda date: [0.5] * 12).horizon.stage == 3


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda date: [0.5, 1.0], "gave 1.0 as draw 2"),
        (lambda date: [3, 4], "gave 3 as draw 1"),
        (lambda date: "abc", "gave 'a'"),
        (lambda date: [], "gave no draws"),
        (lambda date: 0.5, "raised TypeError"),
        (list, "It must take a date"),
        ("gone.js:draws", "cannot read gone.js"),
    ],
)
def test_a_bad_function_is_refused(function, message):
    with refused(message):
        ys.plan_day(source=function)


@needs_node
@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("function other() {}", "defines no function draws"),
        ("function draws( {", "SyntaxError"),
        ("function draws() { throw new Error('no'); }", "Error: no"),
        ("function draws() { process.exit(3); }", "stopped before it answered"),
        ("const draws = () => [NaN];", "gave None as draw 1"),
    ],
)
def test_bad_javascript_is_refused(code, message):
    Path("mine.js").write_text(code)
    with refused(message):
        ys.day_dice(source="mine.js:draws")


def test_javascript_without_node_says_that_node_is_needed(monkeypatch):
    Path("mine.js").write_text(JS_GENERATOR)
    monkeypatch.setenv("PATH", "")
    with refused("needs Node"):
        ys.day_dice(source="mine.js:draws")


def test_code_runs_only_when_the_user_names_it():
    # The code leaves a marker file whenever it is loaded. The record names it as its source.
    Path("mine.py").write_text(PYTHON_CODE + "open('ran', 'w').close()")
    ys.play(CHRISTMAS, source="mine.py:draws", record="run.txt").confirm()
    Path("ran").unlink()

    for attempt in (
        lambda: ys.play(record="run.txt"),
        lambda: ys.plan_day(record="run.txt"),
        lambda: ys.review("run.txt", foresight=True),
        lambda: ys.save_source(draws, "site.toml"),
    ):
        with refused("never runs code"):
            attempt()
    assert not Path("ran").exists()

    resumed = ys.play(source="mine.py:draws", record="run.txt")
    assert len(resumed.run.plays) == 1


def test_a_function_does_not_get_the_default_recipes_relics():
    def draws_with_separate_relics(date):
        return draws(date)

    draws_with_separate_relics.relics = "own-stream"
    with pytest.warns(UserWarning, match="no draws for the relics' own stream"):
        plan = ys.plan_day(CHRISTMAS, source=draws_with_separate_relics)
    assert "7 relics not known" in plan.notes[1]
