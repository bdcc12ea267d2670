import json
import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from cases import sweep_only, usually
from javascript import needs_chromium, needs_node
from phone import FIXED_SEED, Phone, chromium
from support import CHRISTMAS, KNOWN, PRESETS, ROOT, SAMPLES, refused, small_rules

import yacht_sim as ys
from yacht_sim.game.dice import positions_of
from yacht_sim.game.engine import Awaits, retrace
from yacht_sim.game.lattice import KEEP_INDEX
from yacht_sim.strategy.runmap import map_run

READINGS = ys.load_rules(SAMPLES / "rules-readings.toml").replace(targets=[4, 20, 60])
DESKTOP = {"viewport": {"width": 1200, "height": 800}, "has_touch": False, "is_mobile": False}
# The solver runs out of time at once, and goes on only when the test says.
STALLED = """window.stalled = true; let clock = 0;
performance.now = () => (clock += stalled ? 1000 : 0);
window.setTimeout = (later) => { window.resume = later; };"""


def in_a_browser(test):
    return pytest.mark.slow(needs_chromium(test))


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def opened(browser):
    phones = []

    def open_page(rules=None, source=None, today=CHRISTMAS, **settings):
        ys.write_page("yacht.html", rules, source, start=CHRISTMAS, end="2026-12-26")
        phones.append(Phone(browser, "yacht.html", today, **settings))
        return phones[-1]

    yield open_page
    for phone in phones:
        phone.page.context.close()
        assert phone.faults == []
        assert all(url.endswith("/yacht.html") for url in phone.requests)


@pytest.mark.parametrize("rules", usually(["guide"], PRESETS))
def test_a_page_with_a_year_of_plans_is_small(rules):
    assert len(ys.write_page("yacht.html", rules, start="2028-01-01", end="2028-12-31")) == 366
    assert Path("yacht.html").stat().st_size < 400_000


def test_what_is_too_large_is_refused():
    with refused("situations, and a phone can solve 3,000"):
        ys.write_page("yacht.html", ys.Rules([300] * 4, plays=12, relics={"draw": "none"}))
    with refused("not 1 to 366 days"):
        ys.write_page("yacht.html", start="2026-01-01", end="2028-01-01")
    assert not Path("yacht.html").exists()


@pytest.mark.slow
@needs_node
def test_the_scripts_pass_the_type_checker_and_the_linter():
    for words in (["install", "--silent", "--no-audit", "--no-fund"], ["run", "check"]):
        done = subprocess.run(
            [shutil.which("npm"), *words], cwd=ROOT, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


@in_a_browser
@pytest.mark.parametrize(
    "rules",
    [
        "guide",
        "one-each",
        sweep_only("no-relics"),
        READINGS,
        *(small_rules(n, (1, 2, 3)) for n in range(4)),
    ],
    ids=range(8),
)
def test_rankings_are_pythons_in_every_situation(opened, rules):
    phone, chance, rules = opened(rules), random.Random(0), ys.load_rules(rules)
    goal = ys.evaluate("greedy", rules).percentile(80)
    for aim, objective in (("win", "win"), ("score", "score"), (goal, f"reach-{goal}")):
        moments, states = [], []
        for place, at in enumerate(map_run(rules).situations):
            total = at.score + chance.randrange(goal + 1) * (at.stage - 1) // rules.stages
            for left in range(1, rules.rerolls + 1):
                dice = [chance.randint(1, 6) for _ in range(5)]
                moments.append({"place": place, "total": total, "rerollsLeft": left, "dice": dice})
                states.append(at._asdict() | {"total": total, "rerolls_left": left})
        script = "([aim, moments]) => JSON.stringify(moments.map(one => rankKeeps(aim, one)))"
        rankings = json.loads(phone.page.evaluate(script, [aim, moments]))
        figures, expected, costs = [], [], []  # compared all at once, which is far quicker
        for moment, state, ranking in zip(moments, states, rankings, strict=True):
            options = ys.advise(moment["dice"], rules, objective=objective, **state).options
            by_keep = {theirs["keep"]: theirs for theirs in ranking}
            assert ranking[0]["keep"] == KEEP_INDEX[options[0].keep], (aim, moment)
            assert [theirs["rank"] for theirs in ranking] == [ours.rank for ours in options]
            for ours in options:
                theirs = by_keep[KEEP_INDEX[ours.keep]]
                score = theirs["score"] + state["total"]
                figures.append([theirs["stageLoss"], theirs["success"], score, *theirs["hands"]])
                expected.append(
                    [ours.stage_loss, ours.success, ours.mean_score, *ours.hands.values()]
                )
                costs.append((theirs["cost"], ours.cost))
                assert theirs["rank"] == ours.rank
        np.testing.assert_allclose(figures, expected, rtol=1e-9, atol=1e-18, equal_nan=False)
        np.testing.assert_allclose(*np.transpose(costs), rtol=1e-4, equal_nan=False)


def tap_through(phone, run, check=None):
    for point, step in retrace(run):
        if point.awaits is Awaits.DICE:
            phone.roll(step)
        elif point.awaits is Awaits.DECISION:
            assert check is None or phone.kept() == positions_of(
                check(point.state), point.rolls[-1]
            )
            phone.keep(step)
        elif len(point.rules.relics.chances(point.situation.relics)) > 1:
            phone.tap(f"relic-{step}")


@in_a_browser
@pytest.mark.parametrize(
    ("rules", "policy"),
    [("one-each", "reach-200"), (READINGS, "optimal-score"), ("no-relics", "optimal")],
)
def test_a_whole_run_by_tapping(opened, rules, policy):
    phone, run = opened(rules), ys.play_day(policy, CHRISTMAS, rules)
    if policy == "reach-200":
        phone.play_for("200")
    tap_through(phone, run, check=ys.load_policy(policy))
    assert phone.text("#headline").startswith("Run won" if run.won else "Run lost")
    assert phone.text("#headline").endswith(f"total {run.total:,}")
    record = ys.load_record(phone.record())
    assert (record.run, str(record.date)) == (run, CHRISTMAS)


@in_a_browser
def test_any_step_is_undone_and_a_reload_loses_nothing(opened):
    phone, screens = opened(), []
    for name in [
        *(f"face-{f}" for f in "61166"),
        "reroll",
        "face-6",
        "face-6",
        "confirm",
        "relic-3",
        "new",
    ]:
        screens.append(phone.text("main"))
        phone.tap(name)
        after = phone.text("main")
        phone.page.reload()
        assert phone.text("main") == after != screens[-1]
    for screen in reversed(screens):
        phone.tap("undo")
        assert phone.text("main") == screen
    assert phone.page.is_disabled("#undo")


@in_a_browser
def test_a_run_under_way_is_taken_up(opened):
    phone = opened()
    phone.tap("join")
    for name, value in {"stage": "8", "multiplier": "648", "plays": "2", "rerolls": "1"}.items():
        phone.page.select_option(f"#{name}", value)
    phone.page.fill("#total", "3,000")
    phone.tap("submit")
    phone.play_for("10,000")
    phone.roll("32332")
    assert (phone.kept(), phone.text("#headline")) == ((1, 3, 4), "Keep 3 3 3 Reaches 10,000: 2.8%")
    assert ys.load_record(phone.record()).run.rolls == ()


@in_a_browser
def test_the_plan_is_hidden_until_asked_for_and_then_gives_its_total(opened):
    phone, plan = opened(), ys.plan_day(CHRISTMAS)
    phone.tap("tab-today")
    assert "Trust: guess" in phone.text("main")
    assert (phone.page.locator(".die").count(), "17,439" in phone.text("main")) == (0, False)
    phone.tap("spoilers")
    shown = []
    while phone.has("next"):
        shown += [(tuple(phone.dice()), phone.text().split()[0])]
        phone.tap("next")
    steps = [step for step in shown if step[1] != "Expect"]
    words = [
        ["Keep" if kept else "Reroll" for kept in play.keeps] + ["Confirm"] for play in plan.plays
    ]
    assert steps == [
        s for p, w in zip(plan.plays, words, strict=True) for s in zip(p.rolls, w, strict=True)
    ]
    assert ys.load_record(phone.record()).run == plan.run


@in_a_browser
def test_when_the_game_parts_from_the_plan_the_advice_is_fair(opened):
    phone = opened()
    phone.tap("tab-today", "spoilers", "next")
    assert ys.plan_day(record=phone.record()).total == 17_439
    phone.tap("differs")
    phone.roll("3452")
    assert phone.text() == "Confirm Large Straight"
    phone.tap("tab-today")
    assert phone.text() == "Your game left the plan"


@in_a_browser
def test_a_date_with_no_plan_says_so(opened):
    phone = opened(today="2030-01-01")
    phone.tap("tab-today")
    assert phone.text() == "No plan for this date"
    phone.page.select_option("#date", "2026-12-26")
    assert phone.text() == "Spoilers ahead"


@in_a_browser
@pytest.mark.parametrize(("rules", "objective"), [("guide", "score"), ("no-relics", "win")])
def test_practice_ends_with_the_review_that_python_gives(opened, rules, objective):
    phone, stops, passes = opened(rules, before=FIXED_SEED), 0, 0
    phone.tap("tab-practice")
    while not phone.has("grade"):
        assert phone.kept() == ()
        dice = phone.dice()
        phone.keep([p for p, face in enumerate(dice, 1) if face == max(dice, key=dice.count)])
        stops, passes = stops + phone.has("anyway"), passes + (not phone.has("anyway"))
        if phone.has("anyway"):
            assert "Better: " in phone.text(".tutor")
            phone.tap("anyway")
    found = ys.review(phone.record(), objective=objective)
    assert 0 < stops < min(passes, sum(decision.cost > 0 for decision in found.decisions))
    theirs = phone.page.evaluate("reviewOf(memory.aim, replay(dealt(memory.practice)))")
    assert phone.text("#grade") == found.grade != "A+"
    assert [theirs[name] for name in ("expectation", "luck", "mistakes", "meanCost")] == (
        pytest.approx([found.expectation, found.luck, -found.mistakes, found.mean_cost])
    )


@in_a_browser
def test_the_practice_dice_are_fair(opened):
    script = "[...Array(6000).keys()].map(seed => dealt({moves: [], seed}).moves.map(m => +m[1]))"
    hands, _ = zip(*map(ys.Rules().score, opened().page.evaluate(script)), strict=True)
    for hand, ways in KNOWN["first_roll_counts_of_7776"].items():
        expected = 6000 * ways / 7776
        assert abs(hands.count(hand) - expected) < 4 * expected**0.5


@in_a_browser
def test_the_drill_brings_back_what_was_missed(opened):
    phone, dealt = opened(), []
    phone.tap("tab-drill")
    for _ in range(3):
        dealt.append(phone.dice())
        phone.keep(())
        assert "yours costs" in phone.text("#headline")
        phone.tap("next")
    assert (phone.dice(), phone.text()) == (dealt[0], "You missed this before")


@in_a_browser
def test_a_name_stays_text_and_no_storage_is_needed(opened):
    name = "</script><img src=x onerror=alert(1)> /* data */ $& <!--"
    barred = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('no'); }})"
    phone = opened(ys.Rules(name=name), before=barred)
    phone.roll("66666")
    assert (phone.text("#rules"), phone.text()) == (name, "Confirm Yacht")
    assert ys.load_record(phone.record()).run.rules.name == name


@in_a_browser
def test_the_keyboard_serves_and_a_screen_reader_is_told(opened):
    phone = opened(**DESKTOP)
    phone.type(*"61165", "Backspace", "6", "Enter", *"66")
    assert phone.solved().text_content("#spoken").startswith("Confirm Yacht")
    assert phone.page.get_by_role("button", name="Keep die 2, a 6", pressed=True).count() == 1
    phone.type("Enter")
    assert phone.text() == "Which relic came?"


@in_a_browser
def test_enter_takes_a_keep_that_was_typed(opened):
    phone = opened(**DESKTOP)
    phone.type(*"61166", "1", "Enter")
    assert phone.text() == "Tap the new die"


@in_a_browser
@pytest.mark.parametrize(
    ("taps", "shown"), [([], "Which relic came?"), (["tab-drill"], "Tap the roll")]
)
def test_keys_typed_while_it_solves_wait_for_their_screen(opened, taps, shown):
    phone = opened(before=STALLED, **DESKTOP)
    phone.page.evaluate("stalled = false; resume(); stalled = true")
    phone.tap("aim-win")
    phone.type(*"66661", "Backspace", "6", "Enter")
    assert phone.page.is_visible("#busy")
    phone.tap(*taps)
    phone.page.evaluate("stalled = false; resume()")
    assert phone.page.evaluate("memory.tally") == [0, 0]
    phone.tap("tab-advice")
    assert phone.text() == shown


MEASURE = """() => ({
  sideways: document.documentElement.scrollWidth > 360,
  tops: ['.dice', '.actions', '.tools'].map(s => document.querySelector(s).offsetTop).join(),
  small: [...document.querySelectorAll('#app button')]
    .filter(b => Math.min(b.offsetWidth, b.offsetHeight) < 44).length,
  spilt: [...document.querySelectorAll('#headline, .scoreboard, .actions')]
    .some(e => e.scrollHeight > e.clientHeight || e.scrollWidth > e.clientWidth),
})"""


@in_a_browser
def test_nothing_jumps_or_spills_on_a_narrow_phone(opened):
    phone, looks = opened(ys.Rules(name="W" * 100)), []
    phone.play_for("123456789")
    for name in [
        *(f"face-{f}" for f in "61166"),
        "die-1",
        "reroll",
        "face-6",
        "confirm",
        "relic-3",
        "aim-win",
        *(f"face-{f}" for f in "12346"),
        "die-4",
        "tab-practice",
        "reroll",
    ]:
        phone.tap(name)
        phone.text()
        looks.append(phone.page.evaluate(MEASURE))
    assert all(
        look == {"sideways": False, "tops": looks[0]["tops"], "small": 0, "spilt": False}
        for look in looks
    ), looks
