"""The charts: what they draw, how they name results, and which inputs they refuse."""

import io
import random
import re

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from cases import sweep_only
from matplotlib.colors import to_rgb
from matplotlib.text import Text
from support import CHRISTMAS, near, refused

import yacht_sim as ys
from yacht_sim import plots

# For each chart, a function that makes suitable input under the given rules.
CHART_INPUTS = {
    "survival": lambda rules: ys.survival(rules=rules, runs=100),
    "losses": lambda rules: ys.evaluate("optimal", rules),
    "lost_at_stage": lambda rules: ys.survival(["optimal", "stand"], rules, runs=100),
    "scores": lambda rules: ys.score_distributions(["stand", "optimal"], rules),
    "ranking": lambda rules: ys.compare(rules=rules, runs=100),
    "chances": lambda rules: ys.best_chances(rules),
    "hands": lambda rules: ys.evaluate("greedy", rules),
    "keeps": lambda rules: ys.keep_map(rules=rules),
    "calendar": lambda rules: ys.compare_days("2026-12-20", CHRISTMAS, "stand", rules),
    "card_sizes": lambda rules: ys.strategy_card(rules, "score", 2),
    "sweep": lambda rules: ys.sweep({"plays": [1, 3], "rerolls": [0, 2]}, rules=rules),
}
NEVER_LOST = ys.Rules([1], scores={"chance": 1})
NEVER_WON = ys.Rules([99, 99], rerolls=0)


@pytest.fixture(autouse=True)
def close_earlier_figures():
    plt.close("all")


def render(ax):
    """Draw the figure, which fills in its ticks and reveals any error, and return `ax`."""
    ax.figure.savefig(io.BytesIO(), format="png", dpi=30)
    return ax


def texts_of(artists):
    return [artist.get_text() for artist in artists]


def legend_names(ax):
    return texts_of(ax.get_legend().texts)


def trust_key(ax):
    """Return the lines of a calendar's subtitle."""
    return next(text for text in texts_of(ax.texts) if "Trust" in text).splitlines()


def coin_flip(state):
    """Keep all or nothing at random, so that the policy has no exact results."""
    return random.choice([(), state.dice])


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("rules", ["guide", sweep_only("no-relics"), NEVER_LOST, NEVER_WON])
@pytest.mark.parametrize("name", CHART_INPUTS)
def test_each_chart_draws_on_the_axes_given_and_is_labelled(name, rules):
    chart = getattr(plots, name)
    ax = plt.figure().add_subplot()
    assert chart(CHART_INPUTS[name](rules), ax=ax) is ax
    render(ax)
    assert ax.get_title("left")
    assert ax.get_xlabel()
    assert len(plt.get_fignums()) == 1


@pytest.mark.parametrize("name", CHART_INPUTS)
def test_each_chart_takes_a_title(name):
    ax = getattr(plots, name)(CHART_INPUTS[name](NEVER_WON), title="Mine")
    assert ax.get_title("left") == "Mine"


def test_losses_are_drawn_at_their_exact_values_on_a_log_scale():
    exact = ys.evaluate("optimal")
    ax = render(plots.losses(exact))
    assert ax.get_yscale() == "log"
    assert list(ax.lines[0].get_ydata()) == near(exact.lost_at_stage.tolist(), 1e-6)
    assert "1 in 1 trillion" in texts_of(ax.get_yticklabels())


def test_ten_policies_each_have_their_own_colour_marker_and_intervals():
    survival, losses, _ = plots.overview(ys.survival(runs=100)).axes
    assert len({line.get_color() for line in losses.lines}) == 10
    assert len({line.get_marker() for line in losses.lines}) == 10
    assert len(survival.containers) == 10


def test_an_exact_and_a_simulated_result_share_one_line():
    exact = ys.evaluate("greedy", "no-relics")
    ax = plots.survival([exact, ys.simulate("greedy", "no-relics", runs=100)])
    assert len(legend_names(ax)) == 1
    assert len(ax.containers) == 1  # one set of error bars
    assert list(ax.lines[0].get_ydata()) == exact.survival.tolist()


def test_a_policy_with_no_exact_values_is_marked_as_simulated():
    with pytest.warns(UserWarning, match="plain Python"):
        frame = ys.survival({"coin": coin_flip}, ys.Rules([5]), runs=50)
    assert plots.overview(frame).legends[0].texts[0].get_text() == "coin (simulated)"


def test_markup_in_a_name_stays_plain_text_in_charts_and_in_html():
    name = r"_<b>$\bad{$</b>"
    ax = render(plots.survival(ys.survival({name: "stand"}, runs=10)))
    assert legend_names(ax) == [name.replace("$", r"\$")]
    render(plots.ranking(ys.compare({name: "stand"}, runs=10)))

    def policy(state):
        return ()

    policy.name = name
    assert "_&lt;b&gt;" in ys.evaluate(policy, ys.Rules([5]))._repr_html_()


def test_dice_plans_and_advice_show_their_dice_in_a_notebook():
    def dice_shown(result):
        return "".join(re.findall("[⚀-⚅]", result._repr_html_()))

    plan = ys.plan_day(CHRISTMAS)
    assert dice_shown(ys.day_dice(CHRISTMAS, 7)) == "⚅⚀⚀⚅⚅⚅⚃"
    assert len(dice_shown(plan)) == 5 * sum(len(play.rolls) for play in plan.plays)
    assert dice_shown(ys.advise("63534")) == "⚅⚂⚄⚂⚃" * 24  # once for each distinct keep


@pytest.mark.parametrize("name", CHART_INPUTS)
@pytest.mark.parametrize("wrong_input", ["optimal", pd.DataFrame({"a": [1]})])
def test_the_wrong_input_is_refused(name, wrong_input):
    with refused("needs"):
        getattr(plots, name)(wrong_input)


def test_results_that_share_a_name_each_get_a_line():
    results = {rules: ys.evaluate("optimal", rules) for rules in ("guide", "no-relics")}
    names = ["optimal, guide", "optimal, no-relics"]
    stages = pd.concat({rules: exact.to_frame() for rules, exact in results.items()})
    scores = pd.concat({rules: exact.score_distribution() for rules, exact in results.items()})
    for chart, frame in ((plots.survival, stages), (plots.losses, stages), (plots.scores, scores)):
        assert legend_names(chart(results.values())) == names
        assert legend_names(chart(frame)) == names
        assert legend_names(chart(frame.reset_index(drop=True))) == ["optimal", "optimal (2)"]
    ax = plots.survival(results.values())
    assert [line.get_ydata()[-1] for line in ax.lines] == [exact.win for exact in results.values()]


def test_results_that_share_a_name_and_rules_are_numbered():
    policies = [lambda state: (), lambda state: state.dice[1:]]
    results = [ys.evaluate(policy, ys.Rules([5])) for policy in policies]
    assert legend_names(plots.survival(results)) == ["<lambda>", "<lambda> (2)"]


@pytest.mark.parametrize("name", ["hands", "keeps", "calendar", "sweep"])
def test_a_grid_does_not_average_two_results(name):
    inputs = [CHART_INPUTS[name](rules) for rules in ("guide", ys.Rules(scores={"two_pair": 9}))]
    if name == "hands":
        inputs = [exact.hands() for exact in inputs]
    with refused("on its own"):
        getattr(plots, name)(pd.concat(inputs))


@pytest.mark.parametrize("by", ["win", "score"])
@pytest.mark.parametrize("target", [1, 20])
def test_a_ranking_marks_what_is_simulated(by, target):
    with pytest.warns(UserWarning, match="plain Python"):
        frame = ys.compare({"coin": coin_flip, "best": "optimal"}, ys.Rules([target]), runs=50)
    row_names = texts_of(plots.ranking(frame, by=by).get_yticklabels())
    assert set(row_names) == {"best", "coin (simulated)"}


def test_a_curve_that_hardly_falls_has_ticks_that_differ():
    ax = render(plots.survival(ys.evaluate("optimal")))
    ticks = [text for text in texts_of(ax.get_yticklabels()) if text]
    assert len(ticks) > 2
    assert len(set(ticks)) == len(ticks)


def test_a_cards_chart_has_each_size_the_optimum_and_a_shortened_card():
    card = ys.strategy_card("no-relics", size=3)
    ys.export(card.without(1).by_size(), "sizes.csv")
    sizes, dropped, optimum = plots.card_sizes(ys.load_export("sizes.csv")).lines
    assert sizes.get_xydata()[-1].tolist() == [3, card.exact.win]
    assert dropped.get_xydata().tolist() == [[2, card.without(1).exact.win]]
    assert optimum.get_ydata()[0] == card.optimum.win


def test_cards_that_hardly_lose_are_told_apart_by_their_gaps():
    card = ys.strategy_card(objective="win", size=3)
    ax = render(plots.card_sizes(card))
    assert ax.get_yscale() == "log"
    assert ax.lines[0].get_ydata()[-1] == card.gap


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_a_calendar_shows_the_trust_of_its_dice_even_after_an_export(suffix):
    ys.export(CHART_INPUTS["calendar"]("guide"), f"days.{suffix}")
    days = ys.load_export(f"days.{suffix}")
    for frame in (days, ys.rank_days(days)):
        assert trust_key(plots.calendar(frame)) == [
            "Trust: guess. The built-in dice are not known to be the site's."
        ]
    without_trust = plots.calendar(days.drop(columns="trust"))
    assert trust_key(without_trust)[0].startswith("Trust: not recorded.")


@pytest.mark.parametrize(
    ("first_date", "column_and_row"),
    [
        pytest.param("2026-12-20", [2, 1], id="by week"),
        pytest.param("2026-08-01", [22, 4], id="by month"),
    ],
)
def test_a_calendar_marks_the_days_that_are_less_trusted(first_date, column_and_row):
    dates = pd.date_range(first_date, CHRISTMAS)
    ranked = pd.DataFrame({"date": dates, "foresight_total": 1, "trust": "calibrated"})
    ranked.loc[ranked["date"] == "2026-12-23", "trust"] = "disputed"
    ax = render(plots.calendar(ranked))
    _cells, markers = ax.collections
    assert markers.get_offsets().astype(int).tolist() == [column_and_row]
    assert trust_key(ax)[1].startswith("Trust: disputed on 1 day.")


def test_a_sample_joins_only_the_exact_result_of_its_own_policy():
    rules = ys.Rules([5, 9])
    stand, keep_two = (lambda state: state.dice, lambda state: state.dice[3:])  # both "<lambda>"
    exact = ys.evaluate(stand, rules)
    sample = ys.simulate(keep_two, rules, runs=100, seed=1)
    assert legend_names(plots.survival([exact, sample])) == ["<lambda>", "<lambda> (2) (simulated)"]

    ax = plots.survival([exact, sample, ys.evaluate(keep_two, rules)])
    assert legend_names(ax) == ["<lambda>", "<lambda> (2)"]
    _line, _caps, (error_bars,) = ax.containers[0].lines
    second_line_colour = list(to_rgb(ax.lines[1].get_color()))
    assert error_bars.get_color()[0, :3].tolist() == near(second_line_colour)


def test_a_longer_games_late_stages_do_not_join_a_shorter_games_line():
    frames = [ys.evaluate("stand", ys.Rules([2] * stages)).to_frame() for stages in (2, 4)]
    for joined in (pd.concat(frames), pd.concat(dict(enumerate(frames)))):
        assert [len(line.get_xdata()) for line in plots.survival(joined).lines] == [2, 4]


def test_long_names_are_cut_to_show_where_they_differ():
    names = [
        f"keep_the_pairs_and_the_straights_then_{letter}_unless_the_stage_is_nearly_over"
        for letter in "AB"
    ]
    rules = ys.Rules([5])
    policies = dict(zip(names, ["stand", "greedy"], strict=True))
    line_sweep = ys.sweep({"word": names}, lambda state, word="": (), rules)
    grid_sweep = ys.sweep({"word": names, "plays": [1, 2]}, lambda state, word="": (), rules)
    for labels in (
        legend_names(plots.survival(ys.survival(policies, rules, runs=10))),
        texts_of(plots.ranking(ys.compare(policies, rules, runs=10)).get_yticklabels()),
        texts_of(render(plots.sweep(line_sweep)).get_xticklabels()),
        texts_of(plots.sweep(grid_sweep).get_yticklabels()),
    ):
        assert sorted(re.search("_([AB])_", label)[1] for label in labels) == ["A", "B"]
        assert max(map(len, labels)) <= 36


@pytest.mark.long
@pytest.mark.parametrize("name", [*CHART_INPUTS, "overview", "explanation"])
def test_titles_with_a_long_rules_name_stay_on_the_image_and_do_not_overlap(name):
    rules = ys.Rules([7, 19, 49, 129], relics={"draw": "cycle"}, stage_bonus=1)
    inputs = CHART_INPUTS | {
        "overview": CHART_INPUTS["survival"],
        "explanation": lambda rules: ys.explain("greedy", rules),
    }
    figure = getattr(plots, name)(inputs[name](rules)).figure
    figure.draw_without_rendering()
    titles = [text for text in figure.findobj(Text) if "guide" in text.get_text()]
    boxes = [title.get_window_extent() for title in titles]
    assert all("stage_bonus=1" in title for title in texts_of(titles))
    assert all(figure.bbox.contains(box.x1, box.y1) for box in boxes)
    assert {box.count_overlaps(boxes) for box in boxes} == {1}  # each overlaps only itself


@pytest.mark.parametrize("name", ["survival", "losses", "scores", "ranking"])
def test_a_dict_of_frames_is_drawn_alike_before_and_after_an_export(name):
    def make_frame(seed):
        if name == "scores":
            return ys.score_distributions("stand", "no-relics")
        if name == "ranking":
            return ys.compare("stand", "no-relics", runs=10, seed=seed)
        return ys.survival("stand", "no-relics", runs=10, seed=seed)

    def title_and_names(data):
        ax = getattr(plots, name)(data)
        names = texts_of(ax.get_yticklabels()) if name == "ranking" else legend_names(ax)
        return ax.get_title("left"), sorted(names)

    frames = {"one": make_frame(1), "two": make_frame(2)}
    title, names = title_and_names(frames)
    assert "under the rules 'no-relics'" in title
    assert names == ["stand, one", "stand, two"]
    ys.export(frames, "both.csv")
    assert title_and_names(ys.load_export("both.csv")) == (title, names)


def sweep_mesh(rules, value):
    """Return the cells of a 2 by 2 heat map, of which the last has the easiest rules."""
    frame = ys.sweep({"plays": [3, 4], "rerolls": [1, 2]}, rules=rules)
    return plots.sweep(frame, value=value).collections[0]


@pytest.mark.parametrize("value", ["win", "loss", "mean_score"])
def test_the_best_cell_of_a_heat_map_is_the_brightest(value):
    mesh = sweep_mesh("no-relics", value)
    brightness = mesh.to_rgba(mesh.get_array()).reshape(4, 4).sum(axis=1)
    assert brightness.argmax() == 3


def test_a_win_rate_has_the_same_colour_in_every_heat_map():
    assert sweep_mesh("no-relics", "win").to_rgba(0.3) == sweep_mesh("one-each", "win").to_rgba(0.3)


def test_one_part_of_a_loaded_export_is_drawn_under_its_own_rules():
    results = {name: ys.evaluate("stand", name) for name in ("guide", "no-relics")}
    for chart, parts in (
        (plots.survival, results),
        (plots.hands, {name: exact.hands() for name, exact in results.items()}),
    ):
        ys.export(parts, "both.csv")
        ax = chart(ys.load_export("both.csv").loc["no-relics"])
        assert ax.get_title("left").endswith("under the rules 'no-relics'")
    assert legend_names(plots.survival(results)) == ["stand, guide", "stand, no-relics"]


def test_a_heat_map_does_not_round_to_a_certainty():
    ax = plots.sweep(ys.sweep({"plays": [4], "rerolls": [3]}), value="win")
    assert ax.texts[0].get_text() == ">99.99%"


def test_a_drawn_run_never_writes_a_count_of_dice_like_a_face():
    run = ys.load_record("61166 keep 6 64226 keep 6422 64221 ...").run
    assert re.findall("reroll (.*?) →", run._repr_html_()) == ["4 dice", "1 die"]
