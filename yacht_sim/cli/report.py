"""What goes into the report of `compare` or `survival`, which is for a reader with no Python.

It has the command's own tables, charts that are narrow enough for a phone, and all that is needed
to understand and repeat them. `report_html` turns it into a page.
"""

import inspect
import io
import shlex
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

import yacht_sim as ys
from yacht_sim.base.files import is_file, to_path
from yacht_sim.base.wording import format_count, join_items
from yacht_sim.cli.blocks import Block, Heading, Paragraph, TextTable
from yacht_sim.cli.policy_summaries import POLICY_SUMMARIES
from yacht_sim.cli.report_html import Command, Picture, write_report
from yacht_sim.game.policy import Policy, policy_name
from yacht_sim.game.rules import under_rules
from yacht_sim.game.rules_in_words import describe_rules
from yacht_sim.plots import style
from yacht_sim.plots.rankings import draw_mean_scores
from yacht_sim.plots.stages import are_losses_visible
from yacht_sim.strategy.builtin import BUILT_IN
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.policies import load_policies
from yacht_sim.strategy.solver import OptimalPolicy
from yacht_sim.strategy.table import Table

_CHART_WIDTH = 4.4  # inches; its text is then readable at the width of a phone

_INTRODUCTION = (
    "Yacht Roguelike is a daily game of five dice. A policy is a way of playing it: a rule for "
    "which dice to keep, with no knowledge of the dice to come. An exact figure here is worked out "
    "over every way that the dice can fall. A simulated one comes from playing random runs."
)


class ReportRequest(NamedTuple):
    """What the command was given."""

    path: str
    title: str | None
    policies: Mapping[str, Policy] | None  # by their names in the results; None for the built-ins
    typed_policies: Sequence[str]
    typed_rules: str | None


def write_comparison_report(
    request: ReportRequest, frame: pd.DataFrame, results: Sequence[Block]
) -> None:
    """Write the report of `compare`."""
    objective = read_objective(frame.attrs["objective"])
    other = read_objective("score" if objective.chance_first else "win")
    pictures = [
        _draw(
            partial(ys.plots.ranking, frame, by=ranking.name),
            f"The policies, by {ranking.quantity}",
            height=_height_for_rows(len(frame)),
        )
        for ranking in (objective, other)
    ]
    repeat = _how_to_repeat(request, frame, "compare", "--objective", objective.name)
    _write(request, frame, "Policies compared", [*results, *pictures], repeat)


def write_survival_report(
    request: ReportRequest, frame: pd.DataFrame, results: Sequence[Block]
) -> None:
    """Write the report of `survival`."""
    one_row_each = frame.drop_duplicates("policy")
    height_with_legend = 3.9 + 0.16 * len(one_row_each)
    losses = ys.plots.lost_at_stage if are_losses_visible(frame) else ys.plots.losses
    pictures = [
        _draw(partial(ys.plots.survival, frame), "Runs that clear each stage", height_with_legend),
        _draw(partial(losses, frame), "Losses at each stage", height_with_legend),
        _draw(
            partial(draw_mean_scores, frame=one_row_each),
            "Each policy's mean score",
            height=_height_for_rows(len(one_row_each)),
        ),
    ]
    repeat = _how_to_repeat(request, frame, "survival")
    _write(request, frame, "Survival by stage", [*pictures, *results], repeat)


def _write(
    request: ReportRequest,
    frame: pd.DataFrame,
    default_title: str,
    findings: Sequence[Block | Picture],
    repeat: Sequence[Block | Command],
) -> None:
    rules = ys.load_rules(frame.attrs["rules"])
    names = frame["policy"].unique()
    policies = request.policies or load_policies(names)
    summaries = [(name, _summarise_policy(policies[name])) for name in names]
    parts = [
        Paragraph(_INTRODUCTION),
        *findings,
        Heading("The policies"),
        TextTable(("Policy", "What it does"), summaries, "<<"),
        Heading("The rules"),
        Paragraph(f"These figures are {under_rules(rules.name)}, which go as follows."),
        *map(Paragraph, describe_rules(rules)),
        Heading("To repeat this"),
        *repeat,
    ]
    write_report(request.path, request.title or default_title, parts)


def _summarise_policy(policy: Policy) -> str:
    """Say what a policy does. A user's function says so in the first line of its docstring."""
    if policy in BUILT_IN.values():
        return POLICY_SUMMARIES[policy_name(policy)]
    if isinstance(policy, OptimalPolicy):
        return f"Has the highest {policy.objective.quantity}."
    while hasattr(policy, "func"):  # a function from a file is wrapped, and so is a `partial`
        policy = policy.func
    docstring = None if isinstance(policy, Table) else inspect.getdoc(policy)
    return docstring.splitlines()[0] if docstring else "The author's own policy."


def _height_for_rows(count: int) -> float:
    return 1.5 + 0.28 * count


def _draw(chart: Callable[[Axes], Any], description: str, height: float) -> Picture:
    figure = style.new_figure(_CHART_WIDTH, height)
    try:
        chart(style.prepare_axes(figure.add_subplot()))
        svg = io.BytesIO()
        # With a fixed salt for its ids, and no date, the same command writes the same file.
        with plt.rc_context({"svg.hashsalt": "report", "svg.fonttype": "path"}):
            figure.savefig(svg, format="svg", metadata={"Date": None})
    finally:
        plt.close(figure)
    return Picture(svg.getvalue(), description)


def _how_to_repeat(
    request: ReportRequest, frame: pd.DataFrame, command: str, *options: str
) -> list[Block | Command]:
    """Give a command that fixes whatever was left to chance or to a default."""
    typed_rules = request.typed_rules or "guide"
    policies = [_without_own_folders(policy) for policy in request.typed_policies]
    rules = _without_own_folders(typed_rules)
    runs, seed = frame.attrs["runs"], frame.attrs["seed"]
    words = ["yacht-sim", command, *policies, "--rules", rules, "--runs", runs, "--seed", seed]
    words += [*options, "--out", to_path(request.path).name]
    if request.title:
        words += ["--title", request.title]

    sentences = [
        f"Made with yacht_sim {frame.attrs['version']}, from {format_count(runs, 'simulated run')} "
        f"of each policy. The seed, which fixes the simulated dice, was {seed}."
    ]
    paths = [policy.rpartition(":")[0] or policy for policy in request.typed_policies]
    files = dict.fromkeys(map(_without_own_folders, filter(is_file, [*paths, typed_rules])))
    if files:
        sentences.append(f"The command needs the author's {join_items(files, ' and ')}.")
    if frame["mean_score"].isna().any():
        sentences.append(
            "A policy with no exact figures is random or has memory, and may not repeat its runs."
        )
    return [Paragraph(join_items(sentences)), Command(shlex.join(map(str, words)))]


def _without_own_folders(typed: str) -> str:
    """Leave out any folders above the current one, which could give away the author's name."""
    path = Path(typed)
    if path.is_absolute() and path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    return path.name if path.is_absolute() or ".." in path.parts else str(path)
