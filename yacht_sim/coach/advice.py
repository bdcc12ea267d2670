"""Advice on one roll: every keep, ranked by the solver, with no knowledge of the dice to come.

The objective says what best means: the mean score, the chance of winning, or the chance of reaching
a goal such as 10,000 points. A keep's cost is how far it falls below the best keep in that measure.
The advice also explains its choice against the most tempting of the worse keeps, which is the one
that scores most in this play.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from yacht_sim.base import html
from yacht_sim.base.numbers import Count
from yacht_sim.base.wording import format_chance_column, format_number, format_percent, join_items
from yacht_sim.coach.reasons import most_tempting, reason
from yacht_sim.game.dice import Dice, DiceLike, Faces, dice_html, positions_of, read_roll
from yacht_sim.game.hands import HAND_NAMES
from yacht_sim.game.keeps import keep_text
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules import under_rules
from yacht_sim.game.rules_file import RulesLike
from yacht_sim.game.state import State, describe_state_without_dice, make_state
from yacht_sim.strategy.default_objective import choose_objective
from yacht_sim.strategy.objectives import SCORE, WIN, Objective, read_objective
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.solution import Option, rank_keeps
from yacht_sim.strategy.solver import solve_rules_cached
from yacht_sim.strategy.total_ranges import total_ranges

if TYPE_CHECKING:
    import pandas as pd

_LEAST_CHANCE = 0.005  # a rarer hand would be listed as 0%
_MOST_MULTIPLIERS_LISTED = 8


@dataclass(frozen=True, repr=False)
class Advice:
    """What `advise` says about one roll.

    Attributes:
        dice: The roll, in the order given.
        state: The decision that was asked about.
        total: The run's total so far, which each mean score includes.
        objective: What "best" means here, such as `score` or `win`.
        options: Every distinct keep, best first.
        notes: Doubts about the situation as it was given.
        reason: Why the best keep beats the most tempting of the worse ones.
    """

    dice: Dice
    state: State
    total: int
    objective: str
    options: tuple[Option, ...]
    notes: tuple[str, ...] = ()
    reason: str = ""
    _tempting: Faces | None = None  # the keep that `reason` compares the best one with

    @property
    def best(self) -> Option:
        """The keep to make."""
        return self.options[0]

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each keep, with the chance of ending the play on each hand."""
        rows = [
            {
                **{key: value for key, value in vars(option).items() if key != "hands"},
                "keep": join_items(option.keep, ""),
                "positions": join_items(option.positions, ""),
                **option.hands,
            }
            for option in self.options
        ]
        facts = {"dice": list(self.dice), "situation": describe_state_without_dice(self.state)}
        policy = read_objective(self.objective).best_policy_name
        return make_result_frame(
            rows, self.state.rules, policy=policy, objective=self.objective, **facts
        )

    def __repr__(self) -> str:
        unit = read_objective(self.objective).quantity
        advice = f"with {join_items(self.dice)}, for the highest {unit}: {instruction(self.best)}"
        return f"<{'. '.join([advice, *self.notes])}>"

    def _repr_html_(self) -> str:
        return advice_html(self)


def advise(
    dice: DiceLike,
    rules: RulesLike = None,
    *,
    stage: Count = 1,
    score: Count = 0,
    plays_left: Count | None = None,
    rerolls_left: Count | None = None,
    multiplier: Count | None = None,
    relics: Iterable[int] | str | None = None,
    total: Count | None = None,
    objective: str | None = None,
) -> Advice:
    """Rank every keep for the dice on the screen, knowing nothing of the dice to come.

    Args:
        dice: Five faces as shown, such as `"33456"` or a list.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings. The
            default is the preset `guide`.
        stage: The stage, from 1.
        score: The score so far in this stage.
        plays_left: The plays left in the stage, this one included; all by default.
        rerolls_left: The rerolls left in this play; all by default.
        multiplier: The product of the relics held. By default it follows from `relics`, or is 1.
        relics: The relics held, as `[2, 3]`.
        total: The run's total before this play; by default `score`.
        objective: What best means: `win`, `score`, or a goal such as `reach-10000`. By default it
            is `score` if best play loses less than one run in a hundred, and otherwise `win`.

    Returns:
        An `Advice`, whose `options` are best first and whose `notes` hold any doubts about the
        situation.

    >>> import yacht_sim as ys
    >>> ys.advise("33456", stage=2, multiplier=3).best.keep
    (3, 4, 5, 6)
    """
    shown = read_roll(dice)
    state = make_state(
        shown,
        rules,
        stage=stage,
        score=score,
        plays_left=plays_left,
        rerolls_left=rerolls_left,
        multiplier=multiplier,
        relics=relics,
        total=total,
    )
    chosen = choose_objective(objective, state.rules)
    notes = list(_doubts(state))
    if total is not None and not notes:
        notes.extend(_doubts_about_total(state))
    if chosen.goals and total is None and state.stage > 1:
        notes.append(
            f"A goal hangs on the run's total, taken to be {state.total:,}. Give the total."
        )
    return replace(advise_state(shown, state, chosen), notes=tuple(notes))


def _doubts(state: State) -> Iterator[str]:
    """Yield a warning if no run under these rules could be in this state."""
    run_map = map_run(state.rules)
    under_these_rules = under_rules(state.rules.name)
    entries = [
        stage_entry.start
        for stage_entry in run_map.stage_entries
        if stage_entry.start.stage == state.stage
    ]
    possible = sorted({entry.multiplier for entry in entries})
    if state.multiplier not in possible:
        if len(possible) <= _MOST_MULTIPLIERS_LISTED:
            listed = f"x{join_items(possible, ', x')}"
        else:
            listed = f"x{possible[0]} and up"
        yield (
            f"Stage {state.stage} cannot have x{state.multiplier:,} {under_these_rules}, only "
            f"{listed}. Give the multiplier or the relics that you hold."
        )
    elif state.relics not in (entry.relics for entry in entries):
        yield (
            f"Those are not relics that can come by stage {state.stage} {under_these_rules}. "
            "Check them."
        )
    elif run_map.node_of_state(state) is None:
        yield f"No plays lead to this score {under_these_rules}. Check it, and the plays left."


def _doubts_about_total(state: State) -> Iterator[str]:
    """Yield a warning if the total is out of the range that runs have in this reachable state."""
    run_map = map_run(state.rules)
    # Different relics can have the same product, and the user may have given only that.
    matching = (
        (run_map.stage_of[: len(run_map)] == state.stage)
        & (run_map.plays_left == state.plays_left)
        & (run_map.scores == state.score)
        & (run_map.multipliers == state.multiplier)
    )
    ranges = total_ranges(run_map)
    least = int(ranges.lowest[: len(run_map)][matching].min())
    most = int(ranges.highest[: len(run_map)][matching].max())
    if not least <= state.total <= most:
        possible = f"{least:,}" if least == most else f"from {least:,} to {most:,}"
        yield (
            f"The total here is {possible} {under_rules(state.rules.name)}, and cannot be "
            f"{state.total:,}. Check it."
        )


def advise_state(shown: Dice, state: State, objective: Objective) -> Advice:
    """Return the advice for `state`, whose dice lie on the screen in the order `shown`."""
    total = state.total
    solution = solve_rules_cached(state.rules, objective)
    ranked = rank_keeps(solution, state)
    if objective is WIN and ranked[0].win == 0:
        # No keep can win, so all are equal and the mean score orders them. The solver for winning
        # would instead go on guarding this stage, even if a later one cannot be cleared.
        for_score = advise_state(shown, state, SCORE)
        tied = tuple(replace(option, rank=1, cost=0.0) for option in for_score.options)
        return replace(for_score, objective=objective.name, options=tied)
    options = [
        replace(
            option,
            positions=positions_of(option.keep, shown),
            # The solver's mean includes this stage's score so far, but not the earlier stages'.
            mean_score=option.mean_score + (total - state.score),
        )
        for option in ranked
    ]
    why = reason(solution, state, ranked, yours=None)
    tempting = most_tempting(solution, state, ranked)
    keep = tempting.keep if tempting else None
    return Advice(shown, state, total, objective.name, tuple(options), reason=why, _tempting=keep)


def instruction(option: Option) -> str:
    """Say what to press in the game to make this keep."""
    if not option.keep:
        return "reroll all five"
    if len(option.keep) == 5:
        return "confirm"
    which = "die" if len(option.keep) == 1 else "dice"
    taps = f"tap {which} {join_items(option.positions, ', ')} from the left"
    return f"keep {join_items(option.keep)} ({taps}) and reroll"


def describe_situation(advice: Advice) -> str:
    situation = describe_state_without_dice(advice.state)
    return f"{situation.capitalize()}, {under_rules(advice.state.rules.name)}."


def figure_columns(advice: Advice, options: Sequence[Option]) -> dict[str, list[str]]:
    """Return the cells of a table of these keeps, by column heading."""
    objective = read_objective(advice.objective)
    columns = {"Fails stage": format_chance_column(option.stage_loss for option in options)}
    if objective.chance_first:
        columns[objective.heading] = [
            format_percent(option.success, option.failure) for option in options
        ]
    columns["Mean score"] = [format_number(option.mean_score) for option in options]
    columns["Cost"] = objective.cost_column([option.cost for option in options])
    return columns


def key_to_figures(advice: Advice, options: Sequence[Option]) -> str:
    objective = read_objective(advice.objective)
    unit = objective.cost_unit([option.cost for option in options])
    key = (
        f"Mean score is the run's final total on average, from {advice.total:,} so far. "
        f"Cost is how far the {objective.quantity} is below the best keep's{unit}."
    )
    if objective.chance_first and sum(option.cost == 0 for option in options) > 1:
        key += " Of the keeps that cost nothing, the highest mean score comes first."
    return key


def explain_best(advice: Advice, listed_keeps: Sequence[Option]) -> str:
    """Say which hands the best keep leads to, and why it is best.

    The reason names another keep. If that is not among `listed_keeps`, it is introduced first.
    """
    ranked = sorted(advice.best.hands.items(), key=lambda item: -item[1])
    hands = [
        f"{HAND_NAMES[hand]} {chance:.0%}" for hand, chance in ranked if chance >= _LEAST_CHANCE
    ]
    sentences = [f"After the best keep, this play ends on: {', '.join(hands)}."]
    if advice._tempting is not None and all(
        option.keep != advice._tempting for option in listed_keeps
    ):
        sentences.append(f"It may be tempting to {keep_text(advice._tempting)}, which ranks lower.")
    return " ".join([*sentences, advice.reason]).strip()


def advice_html(advice: Advice) -> str:
    options = advice.options
    kept = [dice_html(advice.dice, option.positions) for option in options]
    columns = {"Keep the gold dice": kept, **figure_columns(advice, options)}
    title = ". ".join([f"Best: {instruction(advice.best)}", *advice.notes])
    meaning = read_objective(advice.objective).meaning
    notes = (
        explain_best(advice, options),
        f"{meaning} {key_to_figures(advice, options)}",
        describe_situation(advice),
    )
    return html.table(title, columns, zip(*columns.values(), strict=True), *notes)
