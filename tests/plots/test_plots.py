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

CHARTS = {
    "survival": lambda rules: ys.survival(rules=rules, runs=100),
    "losses": lambda rules: ys.evaluate("optimal", rules),
    "scores": lambda rules: ys.score_distributions(["stand", "optimal"], rules),
    "ranking": lambda rules: ys.compare(rules=rules, runs=100),
    "chances": lambda rules: ys.best_chances(rules),
    "hands": lambda rules: ys.evaluate("greedy", rules),
    "keeps": lambda rules: ys.keep_map(rules=rules),
    "calendar": lambda rules: ys.compare_days("2026-12-20", CHRISTMAS, "stand", rules),
    "card_sizes": lambda rules: ys.strategy_card(rules, "score", 2),
    "sweep": lambda rules: ys.sweep({"plays": [1, 3], "rerolls": [0, 2]}, rules=rules),
}
NEVER_LOST, NEVER_WON = ys.Rules([1], scores={"chance": 1}), ys.Rules([99, 99], rerolls=0)


@pytest.fixture(autouse=True)
def no_figures_open():
    plt.close("all")


def rendered(ax):
    ax.figure.savefig(io.BytesIO(), format="png", dpi=30)
    return ax


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("rules", ["guide", sweep_only("no-relics"), NEVER_LOST, NEVER_WON])
@pytest.mark.parametrize("name", CHARTS)
def test_each_chart_draws_on_the_axes_given_and_is_labelled(name, rules):
    ax = plt.figure().add_subplot()
    assert rendered(getattr(plots, name)(CHARTS[name](rules), ax=ax)) is ax
    assert ax.get_title("left")
    assert ax.get_xlabel()
    assert len(plt.get_fignums()) == 1


def test_losses_are_drawn_at_their_exact_values_on_a_log_scale():
    exact = ys.evaluate("optimal")
    ax = rendered(plots.losses(exact))
    assert ax.get_yscale() == "log"
    assert list(ax.lines[0].get_ydata()) == near(exact.lost_at_stage.tolist(), 1e-6)
    assert "1 in 1 trillion" in [tick.get_text() for tick in ax.get_yticklabels()]


def test_ten_policies_each_have_their_own_colour_marker_and_intervals():
    survival, losses, _ = plots.overview(ys.survival(runs=100)).axes
    assert len({line.get_color() for line in losses.lines}) == 10
    assert len({line.get_marker() for line in losses.lines}) == 10
    assert len(survival.containers) == 10


def test_an_exact_and_a_simulated_result_share_one_line():
    exact = ys.evaluate("greedy", "no-relics")
    ax = plots.survival([exact, ys.simulate("greedy", "no-relics", runs=100)])
    assert (len(ax.get_legend().texts), len(ax.containers)) == (1, 1)
    assert list(ax.lines[0].get_ydata()) == exact.survival.tolist()


def test_a_policy_with_no_exact_values_is_marked():
    with pytest.warns(UserWarning, match="readable engine"):
        frame = ys.survival({"coin": lambda s: random.choice([(), s.dice])}, ys.Rules([5]), runs=50)
    assert plots.overview(frame).legends[0].texts[0].get_text() == "coin (simulated)"


def test_a_name_stays_text_in_charts_and_in_html():
    name = r"_<b>$\bad{$</b>"
    frame = ys.survival({name: "stand"}, runs=10)
    assert rendered(plots.survival(frame)).get_legend().texts[0].get_text() == name.replace(
        "$", r"\$"
    )
    rendered(plots.ranking(ys.compare({name: "stand"}, runs=10)))

    def policy(state):
        return ()

    policy.name = name
    assert "_&lt;b&gt;" in ys.evaluate(policy, ys.Rules([5]))._repr_html_()


def test_dice_plans_and_advice_draw_themselves():
    def glyphs(result):
        return "".join(re.findall("[⚀-⚅]", result._repr_html_()))

    plan = ys.plan_day(CHRISTMAS)
    assert glyphs(ys.day_dice(CHRISTMAS, 7)) == "⚅⚀⚀⚅⚅⚅⚃"
    assert len(glyphs(plan)) == 5 * sum(len(play.rolls) for play in plan.plays)
    assert glyphs(ys.advise("63534")) == "⚅⚂⚄⚂⚃" * 24


@pytest.mark.parametrize("name", CHARTS)
@pytest.mark.parametrize("wrong", ["optimal", pd.DataFrame({"a": [1]})])
def test_the_wrong_input_is_refused(name, wrong):
    with refused("needs"):
        getattr(plots, name)(wrong)


def legend(ax):
    return [text.get_text() for text in ax.get_legend().texts]


def test_results_that_share_a_name_each_get_a_line():
    results = {rules: ys.evaluate("optimal", rules) for rules in ("guide", "no-relics")}
    names = ["optimal, guide", "optimal, no-relics"]
    stages = pd.concat({rules: exact.to_frame() for rules, exact in results.items()})
    scores = pd.concat({rules: exact.score_distribution() for rules, exact in results.items()})
    for chart, frame in ((plots.survival, stages), (plots.losses, stages), (plots.scores, scores)):
        assert legend(chart(results.values())) == legend(chart(frame)) == names
        assert legend(chart(frame.reset_index(drop=True))) == ["optimal", "optimal (2)"]
    ax = plots.survival(results.values())
    assert [line.get_ydata()[-1] for line in ax.lines] == [r.win for r in results.values()]
    lambdas = [
        ys.evaluate(policy, ys.Rules([5])) for policy in (lambda s: (), lambda s: s.dice[1:])
    ]
    assert legend(plots.survival(lambdas)) == ["<lambda>", "<lambda> (2)"]


@pytest.mark.parametrize("name", ["hands", "keeps", "calendar", "sweep"])
def test_a_grid_does_not_average_two_results(name):
    results = [CHARTS[name](rules) for rules in ("guide", ys.Rules(scores={"two_pair": 9}))]
    with refused("on its own"):
        getattr(plots, name)(pd.concat(r.hands() if name == "hands" else r for r in results))


@pytest.mark.parametrize("by", ["win", "score"])
@pytest.mark.parametrize("target", [1, 20])
def test_a_ranking_marks_what_is_simulated(by, target):
    policies = {"coin": lambda s: random.choice([(), s.dice]), "best": "optimal"}
    with pytest.warns(UserWarning, match="readable engine"):
        frame = ys.compare(policies, ys.Rules([target]), runs=50)
    rows = {tick.get_text() for tick in plots.ranking(frame, by=by).get_yticklabels()}
    assert rows == {"best", "coin (simulated)"}


def test_a_curve_that_hardly_falls_has_ticks_that_differ():
    ax = rendered(plots.survival(ys.evaluate("optimal")))
    ticks = [tick.get_text() for tick in ax.get_yticklabels() if tick.get_text()]
    assert len(set(ticks)) == len(ticks) > 2


def test_a_cards_chart_has_each_size_the_optimum_and_a_shortened_card():
    card = ys.strategy_card("no-relics", size=3)
    ys.export(card.without(1).by_size(), "sizes.csv")
    sizes, dropped, optimum = plots.card_sizes(ys.load_export("sizes.csv")).lines
    assert sizes.get_xydata()[-1].tolist() == [3, card.exact.win]
    assert dropped.get_xydata().tolist() == [[2, card.without(1).exact.win]]
    assert optimum.get_ydata()[0] == card.optimum.win


def test_cards_that_hardly_lose_are_told_apart_by_their_gaps():
    card = ys.strategy_card(objective="win", size=3)
    ax = rendered(plots.card_sizes(card))
    assert (ax.get_yscale(), ax.lines[0].get_ydata()[-1]) == ("log", card.gap)


def key(ax):
    return next(text.get_text() for text in ax.texts if "Trust" in text.get_text()).splitlines()


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_a_calendar_shows_the_trust_of_its_dice_also_from_an_export(suffix):
    ys.export(CHARTS["calendar"]("guide"), f"days.{suffix}")
    days = ys.load_export(f"days.{suffix}")
    for frame in (days, ys.rank_days(days)):
        assert key(plots.calendar(frame)) == [
            "Trust: guess. The built-in dice are not known to be the site's."
        ]
    assert key(plots.calendar(days.drop(columns="trust")))[0].startswith("Trust: not recorded.")


@pytest.mark.parametrize(("first", "cell"), [("2026-12-20", [2, 1]), ("2026-08-01", [22, 4])])
def test_a_calendar_marks_the_days_that_are_less_sure(first, cell):
    ranked = pd.DataFrame({"date": pd.date_range(first, CHRISTMAS), "foresight_total": 1})
    ranked["trust"] = [
        "disputed" if day == "12-23" else "calibrated"
        for day in ranked["date"].dt.strftime("%m-%d")
    ]
    ax = rendered(plots.calendar(ranked))
    assert ax.collections[1].get_offsets().astype(int).tolist() == [cell]
    assert key(ax)[1].startswith("Trust: disputed on 1 day.")


def test_a_sample_joins_only_the_exact_result_of_its_own_policy():
    rules, (stand, roll) = ys.Rules([5, 9]), (lambda s: s.dice, lambda s: s.dice[3:])
    exact, sample = ys.evaluate(stand, rules), ys.simulate(roll, rules, runs=100, seed=1)
    assert legend(plots.survival([exact, sample])) == ["<lambda>", "<lambda> (2) (simulated)"]
    ax = plots.survival([exact, sample, ys.evaluate(roll, rules)])
    assert legend(ax) == ["<lambda>", "<lambda> (2)"]
    assert ax.containers[0].lines[2][0].get_color()[0, :3].tolist() == near(
        list(to_rgb(ax.lines[1].get_color()))
    )


def test_a_longer_game_does_not_go_on_a_shorter_ones_line():
    frames = [ys.evaluate("stand", ys.Rules([2] * stages)).to_frame() for stages in (2, 4)]
    for joined in (pd.concat(frames), pd.concat(dict(enumerate(frames)))):
        assert [len(line.get_xdata()) for line in plots.survival(joined).lines] == [2, 4]


def test_long_names_are_cut_to_show_where_they_differ():
    names = [
        f"keep_the_pairs_and_the_straights_then_{word}_unless_the_stage_is_nearly_over"
        for word in "AB"
    ]
    policies, rules = dict(zip(names, ["stand", "greedy"], strict=True)), ys.Rules([5])
    family = ys.sweep({"word": names}, lambda state, word="": (), rules)
    grid = ys.sweep({"word": names, "plays": [1, 2]}, lambda state, word="": (), rules)
    for shown in (
        legend(plots.survival(ys.survival(policies, rules, runs=10))),
        plots.ranking(ys.compare(policies, rules, runs=10)).get_yticklabels(),
        rendered(plots.sweep(family)).get_xticklabels(),
        plots.sweep(grid).get_yticklabels(),
    ):
        texts = [text if isinstance(text, str) else text.get_text() for text in shown]
        assert sorted(re.search("_([AB])_", text)[1] for text in texts) == ["A", "B"]
        assert max(map(len, texts)) <= 36


@pytest.mark.parametrize("name", [*CHARTS, "overview", "explanation"])
def test_titles_under_tuned_rules_stay_on_the_image_and_apart(name):
    rules = ys.Rules([7, 19, 49, 129], relics={"draw": "cycle"}, stage_bonus=1)
    more = {"overview": CHARTS["survival"], "explanation": lambda r: ys.explain("greedy", r)}
    figure = getattr(plots, name)((CHARTS | more)[name](rules)).figure
    figure.draw_without_rendering()
    titles = [text for text in figure.findobj(Text) if "guide" in text.get_text()]
    boxes = [text.get_window_extent() for text in titles]
    assert all("stage_bonus=1" in text.get_text() for text in titles)
    assert all(figure.bbox.contains(box.x1, box.y1) for box in boxes)
    assert {box.count_overlaps(boxes) for box in boxes} == {1}


@pytest.mark.parametrize("name", ["survival", "losses", "scores", "ranking"])
def test_a_chart_takes_the_dict_that_export_takes_and_what_loads_back(name):
    def drawn(data):
        ax = getattr(plots, name)(data)
        rows = [tick.get_text() for tick in ax.get_yticklabels()]
        return ax.get_title("left"), sorted(legend(ax) if ax.get_legend() else rows)

    def table(seed):
        if name == "scores":
            return ys.score_distributions("stand", "no-relics")
        return (ys.compare if name == "ranking" else ys.survival)("stand", "no-relics", 10, seed)

    frames = {"one": table(1), "two": table(2)}
    ys.export(frames, "both.csv")
    title, names = drawn(frames)
    assert (title, names) == drawn(ys.load_export("both.csv"))
    assert ("under the rules 'no-relics'" in title, names) == (True, ["stand, one", "stand, two"])


def test_bright_always_means_better_and_a_win_rate_has_one_colour():
    def colours(rules, value):
        frame = ys.sweep({"plays": [3, 4], "rerolls": [1, 2]}, rules=rules)
        mesh = plots.sweep(frame, value=value).collections[0]
        return mesh.to_rgba(mesh.get_array()).reshape(4, 4), mesh.to_rgba(0.3)

    for value in ("win", "loss", "mean_score"):
        assert colours("no-relics", value)[0].sum(axis=1).argmax() == 3
    assert colours("no-relics", "win")[1] == colours("one-each", "win")[1]


def test_one_part_of_a_loaded_export_is_drawn_under_its_own_rules():
    results = {name: ys.evaluate("stand", name) for name in ("guide", "no-relics")}
    for chart, parts in (
        (plots.survival, results),
        (plots.hands, {name: exact.hands() for name, exact in results.items()}),
    ):
        ys.export(parts, "both.csv")
        ax = chart(ys.load_export("both.csv").loc["no-relics"])
        assert ax.get_title("left").endswith("under the rules 'no-relics'")
    assert legend(plots.survival(results)) == ["stand, guide", "stand, no-relics"]


def test_a_heat_map_does_not_round_to_a_certainty():
    ax = plots.sweep(ys.sweep({"plays": [4], "rerolls": [3]}), value="win")
    assert ax.texts[0].get_text() == ">99.99%"
