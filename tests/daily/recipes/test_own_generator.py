"""A source that is the user's own code."""

import random
from pathlib import Path

import pytest
from javascript import needs_node
from support import CHRISTMAS, keep_pairs, recorded, refused

import yacht_sim as ys

PYTHON = """
import random
def draws(date):
    chance = random.Random(date.toordinal())
    while True:
        yield chance.random()
"""
# The default recipe, as a page would have it.
JAVASCRIPT = """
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
ENDLESS = "function* draws(date) { for (const next = seeded(date); ; ) yield next(); }"


def draws(date):
    return iter(random.Random(date.toordinal()).random, None)


def test_a_python_function_serves_by_name_or_as_it_is(command):
    Path("mine.py").write_text(PYTHON)
    chance = random.Random(739975)
    dice = ys.day_dice(CHRISTMAS, 40, draws)
    assert list(dice) == [int(6 * chance.random()) + 1 for _ in range(40)]
    plan = command("today", "--date", CHRISTMAS, "--source", "mine.py:draws", "--json").json
    assert (plan["total"], plan["trust"]) == (ys.plan_day(CHRISTMAS, source=draws).total, "stated")
    assert len(ys.compare_days(CHRISTMAS, CHRISTMAS, "stand", source=draws)) == 2


@needs_node
@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("mine.js", ENDLESS),
        ("mine.js", "const draws = seeded;"),
        ("mine.js", "exports.draws = (date) => Array.from({length: 999}, seeded(date));"),
        ("mine.js", f"export {ENDLESS}"),
        ("mine.mjs", f"export {ENDLESS}"),
    ],
)
def test_javascript_runs_in_node(command, name, ending):
    Path(name).write_text(JAVASCRIPT + ending)
    words = ("--date", CHRISTMAS, "--source", f"{name}:draws", "--relics", "3,2,3,2,3,3,3")
    assert command("today", *words, "--json").json["total"] == 17439


def test_a_record_chooses_among_the_layouts_that_a_function_leaves_open():
    def by_position(date):
        return draws(date)

    by_position.kept_dice_draw, by_position.relics = True, "dice-stream"
    run = recorded(by_position, CHRISTMAS, policy=keep_pairs)
    half = "\n".join(str(run).splitlines()[:7])
    told, untold = (ys.plan_day(source=source, record=half) for source in (by_position, draws))
    assert [play.rolls for play in told.plays] == [play.rolls for play in untold.plays]


def test_a_function_that_runs_out_is_planned_as_far_as_it_goes():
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


def test_without_node_the_mend_is_named(monkeypatch):
    Path("mine.js").write_text(ENDLESS)
    monkeypatch.setenv("PATH", "")
    with refused("needs Node"):
        ys.day_dice(source="mine.js:draws")


def test_no_file_ever_runs_code():
    Path("mine.py").write_text(PYTHON + "open('ran', 'w').close()")
    ys.play(CHRISTMAS, source="mine.py:draws", record="run.txt").confirm()
    Path("ran").unlink()
    for use in (
        lambda: ys.play(record="run.txt"),
        lambda: ys.plan_day(record="run.txt"),
        lambda: ys.review("run.txt", foresight=True),
        lambda: ys.save_source(draws, "site.toml"),
    ):
        with refused("never runs code"):
            use()
    assert not Path("ran").exists()
    assert len(ys.play(source="mine.py:draws", record="run.txt").run.plays) == 1


def test_a_function_cannot_borrow_the_default_recipes_relics():
    def apart(date):
        return draws(date)

    apart.relics = "own-stream"
    with pytest.warns(UserWarning, match="no draws for the relics' own stream"):
        plan = ys.plan_day(CHRISTMAS, source=apart)
    assert "7 relics not known" in plan.notes[1]
