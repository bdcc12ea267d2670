"""Charts that go in one article: where runs die, steady colours, and the user's own titles."""

import random
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex, to_rgb
from matplotlib.text import Text
from support import KNOWN, near, run_python

import yacht_sim as ys
from yacht_sim import plots
from yacht_sim.plots import policy_styles
from yacht_sim.plots.policy_styles import COLOURS, line_styles

SMALL = ys.Rules([5, 9])


@pytest.fixture(autouse=True)
def start_afresh(monkeypatch):
    plt.close("all")
    monkeypatch.setattr(policy_styles, "_remembered_styles", {})


def titles_of(ax):
    return [title for side in ("left", "center", "right") if (title := ax.get_title(side))]


def test_the_bars_are_the_shares_of_all_runs_on_a_linear_scale():
    ax = plots.lost_at_stage(ys.survival(["stand", "optimal"], "no-relics", runs=10))
    optimal, stand = ax.containers
    expected = KNOWN["presets"]["no-relics"]["optimal"]["lost_at_stage"]
    assert [bar.get_height() for bar in optimal] == near(expected)
    assert [round(bar.get_center()[0]) for bar in stand] == list(range(1, 9))
    assert (ax.get_yscale(), ax.get_ylim()[0]) == ("linear", 0)


@pytest.mark.parametrize(("rules", "scale"), [("no-relics", "linear"), ("guide", "log")])
def test_the_overview_uses_a_log_scale_only_for_losses_too_small_to_see(rules, scale):
    figure = plots.overview(ys.survival(rules=rules, runs=10))
    assert max(ax.get_yscale() == "log" for ax in figure.axes) == (scale == "log")


def test_a_policy_has_one_colour_in_every_kind_of_chart():
    alone = plots.survival(ys.survival({"mine": "stand"}, SMALL, runs=10)).lines[0]
    policies = {"optimal": "optimal", "mine": "stand"}  # in the order in which they are drawn
    bars = plots.lost_at_stage(ys.survival(policies, SMALL, runs=10)).containers[1][0]
    row = plots.ranking(ys.compare(policies, SMALL, runs=10)).containers[0][1]
    curve = plots.scores(ys.score_distributions(policies, SMALL)).lines[1]
    colours = [alone.get_color(), bars.get_facecolor(), row.get_facecolor(), curve.get_color()]
    assert len(set(map(to_hex, colours))) == 1
    assert curve.get_marker() == alone.get_marker()


NAMES = [*ys.POLICIES, *(f"policy_{number}" for number in range(40))]


def fresh_styles(names):
    """Return the styles that a new process would give."""
    policy_styles._remembered_styles.clear()
    return line_styles(names)


def test_thirteen_policies_keep_their_styles_whatever_stands_beside_them():
    rng = random.Random(1)
    for _ in range(30):
        policy_styles._remembered_styles.clear()
        article, seen = rng.sample(NAMES, len(COLOURS)), {}
        for _ in range(20):
            for name, style in line_styles(rng.sample(article, rng.randint(1, 5))).items():
                assert seen.setdefault(name, style) == style
        for key in ("color", "marker"):
            assert len({style[key] for style in seen.values()}) == len(seen)


def test_between_commands_a_style_changes_only_to_avoid_a_clash():
    rng = random.Random(1)
    alone = {name: fresh_styles([name])[name] for name in NAMES}
    for _ in range(200):
        chosen = rng.sample(NAMES, rng.randint(2, len(COLOURS)))
        styles = fresh_styles(chosen)
        assert styles == fresh_styles(reversed(chosen))
        for name in chosen:
            clashes = [other for other in chosen if other != name and alone[other] == alone[name]]
            if not clashes or name in ys.POLICIES:
                assert styles[name] == alone[name]


def test_no_two_policies_of_a_chart_look_alike_once_the_colours_have_run_out():
    rng = random.Random(1)
    for count in [3, 12, 5, 50, 4, 13, 20, 2]:
        styles = line_styles(rng.sample(NAMES, count)).values()
        assert len({tuple(style.values()) for style in styles}) == count
        assert len({style["color"] for style in styles}) == min(count, len(COLOURS))


@pytest.mark.long
def test_a_style_is_the_same_in_another_process():
    code = "from yacht_sim.plots.policy_styles import *; print(line_styles('abcd'))"
    assert run_python("-c", code, PYTHONHASHSEED="5").stdout.strip() == str(line_styles("abcd"))


def test_no_two_colours_are_close():
    for one, other in combinations(COLOURS.values(), 2):
        assert np.linalg.norm(np.subtract(to_rgb(one), to_rgb(other))) > 0.33, (one, other)


@pytest.mark.parametrize(
    "retitle",
    [
        lambda ax: ax.set_title("Mine"),
        lambda ax: ax.set_title("Mine", loc="left"),
        lambda ax: ax.set(title="Mine"),
        lambda ax: plt.title("Mine", fontsize=20),
    ],
)
def test_matplotlibs_own_title_replaces_ours_and_clears_the_subtitle(retitle):
    ax = plots.survival(ys.evaluate("stand", SMALL))
    retitle(ax)
    ax.figure.draw_without_rendering()
    assert titles_of(ax) == ["Mine"]
    texts = {text.get_text(): text.get_window_extent() for text in ax.findobj(Text)}
    assert texts["Mine"].y0 >= texts["Lines are exact"].y1


def test_the_users_own_titles_can_stand_side_by_side():
    ax = plots.survival(ys.evaluate("stand", SMALL))
    ax.set_title("A", loc="left")
    ax.set_title("B", loc="right")
    assert titles_of(ax) == ["A", "B"]


def test_drawing_on_axes_that_have_a_title_leaves_one_title_and_one_subtitle():
    ax = plt.figure().add_subplot(title="Mine")
    assert titles_of(plots.survival(ys.evaluate("stand", SMALL), ax)) == ["Mine"]
    plots.survival(ys.evaluate("greedy", SMALL), ax, title="")
    assert (titles_of(ax), len(ax.texts)) == ([], 1)


@pytest.mark.parametrize(
    "words",
    [
        ("chart", "lost-at-stage", "stand", "--runs=9"),
        ("survival", "stand", "--runs=9"),
        ("compare", "stand", "--runs=9"),
        ("chances",),
        ("explain", "stand"),
        ("card", "--size=1"),
        ("days", "stand", "--start=2026-12-25", "--end=2026-12-25"),
        ("sweep", "plays=1,2"),
    ],
    ids=lambda words: words[0],
)
def test_each_command_that_draws_takes_a_title(words, command, tmp_path):
    ys.save_rules(SMALL, "small.toml")
    with plt.rc_context({"svg.fonttype": "none"}):
        command(*words, "--rules=small.toml", "--plot=a.svg", "--title", r"From $1 to $\bad")
    assert r">From $1 to $\bad<" in (tmp_path / "a.svg").read_text()


def test_a_title_with_no_chart_is_refused(command):
    assert "Add --plot" in command("compare", "--title=Mine").err


def test_a_row_of_keeps_names_its_rolls_in_words():
    labels = [label.get_text() for label in plots.keeps(ys.keep_map("stand")).get_yticklabels()]
    assert labels[0] == "Yacht: 11111 and 5 more"
    assert not [label for label in labels if "..." in label]
