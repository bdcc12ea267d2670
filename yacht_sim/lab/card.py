"""A strategy card: a few ordered tips that a person can remember, and a policy like any other.

A tip says when it applies and which dice to keep, and the first tip that applies is followed. This
module holds the `Card` that users get, and its text. The tips are defined in `tips.py`, and
`card_search.py` chooses among them.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from yacht_sim.base import html
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike
from yacht_sim.base.numbers import Count, to_whole_number
from yacht_sim.game.dice import Faces
from yacht_sim.game.lattice import KEEPS, ROLL_INDEX
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules import Rules, under_rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import State
from yacht_sim.lab.card_search import CardSearch, DecisionList, leave_one_out
from yacht_sim.lab.tips import DOES_NOT_APPLY, OTHERWISE, Tip, how_to_read, keeps_by_roll
from yacht_sim.strategy.default_objective import choose_objective
from yacht_sim.strategy.exact import Exact, evaluate_arrays
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.policies import save_policy
from yacht_sim.strategy.solver import solve_rules_cached
from yacht_sim.strategy.tabulation import depends_on

if TYPE_CHECKING:
    import pandas as pd

MAX_TIPS = 30
CARD_HEADINGS = ("#", "Tip", "Worth")


class _SizeResult(NamedTuple):
    """A row of `Card.by_size`, which describes the best card found within one size."""

    size: int  # the most tips allowed
    tips: int  # how many the card has
    value: float  # its chance of success, or its mean score
    gap: float  # how far that is below the best possible policy's


@depends_on("plays_left", "needed")
@dataclass(frozen=True, eq=False, repr=False)
class Card:
    """Tips that a person can remember, with their exact results. It is a policy too.

    Attributes:
        objective: What the tips play for, such as `score` or `win`.
        exact: The results of playing by the card.
        optimum: The results of the best possible policy.
        worth: For each tip, what the card loses without it, in the unit of `gap`.
    """

    objective: str
    exact: Exact
    optimum: Exact
    worth: tuple[float, ...]
    _tips: tuple[Tip, ...] = field(repr=False)
    _size_results: tuple[_SizeResult, ...] = field(repr=False)

    name = "card"

    @property
    def rules(self) -> Rules:
        """The rules that the card was made for."""
        return self.exact.rules

    @property
    def lines(self) -> list[str]:
        """The tips in words, in the order to try them, and then what to do if none applies."""
        return [*map(str, self._tips), OTHERWISE]

    @property
    def gap(self) -> float:
        """How far the card falls short of the optimum, in its objective's chance or mean score."""
        return read_objective(self.objective).gap(self.exact, self.optimum)

    def __call__(self, state: State) -> Faces:
        """Return the keep of the first tip that applies, or no dice if none does."""
        roll = ROLL_INDEX[state.dice]
        needed = state.needed
        falls_short = state.points < needed
        for tip in self._tips:
            keep = keeps_by_roll(tip.move).item(roll)
            if keep == DOES_NOT_APPLY or (falls_short and tip.move.only_if_target_reached):
                continue
            if tip.condition.holds(state.plays_left, state.rerolls_left, needed):
                return KEEPS[keep]
        return ()

    def without(self, *lines: Count) -> Card:
        """Return a card that lacks the tips with these numbers, and is evaluated afresh."""
        dropped = read_tip_numbers(lines, len(self._tips))
        remaining = [tip for number, tip in enumerate(self._tips, 1) if number not in dropped]
        search = CardSearch(solve_rules_cached(self.rules, read_objective(self.objective)))
        tips = search.to_decision_list(remaining)
        return _make_card(search, tips, self.optimum, self._size_results)

    def save(self, path: PathLike) -> None:
        """Store the card's table under its own rules, as `.npz`. The path serves as a policy."""
        save_policy(self, path)

    def by_size(self) -> pd.DataFrame:
        """Return the `tips`, `value` and `gap` of the card found for each size up to this one's."""
        objective = read_objective(self.objective)
        return self._make_frame(
            list(self._size_results),
            optimum=objective.value(self.optimum),
            tips=len(self._tips),
            value=objective.value(self.exact),
            gap=self.gap,
        )

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each line. The last line is not a tip, and so has no `worth`."""
        columns = {
            "line": range(1, len(self.lines) + 1),
            "tip": self.lines,
            "worth": [*self.worth, math.nan],
        }
        summary, *reading_notes = card_notes(self)
        return self._make_frame(columns, gap=self.gap, summary=summary, how_to_read=reading_notes)

    def _make_frame(self, data: object, **attrs: object) -> pd.DataFrame:
        return make_result_frame(
            data, self.rules, policy=self.name, objective=self.objective, **attrs
        )

    def __repr__(self) -> str:
        lines = []
        for number, tip, worth in card_rows(self):
            suffix = f" (worth {worth})" if worth else ""
            lines.append(f"{number:2}. {tip}{suffix}")
        return "\n".join([*lines, *card_notes(self)])

    def _repr_html_(self) -> str:
        return html.table(card_title(self), CARD_HEADINGS, card_rows(self), *card_notes(self))


def strategy_card(rules: RulesLike = None, objective: str | None = None, size: Count = 12) -> Card:
    """Search for a few ordered tips that a person can remember: good ones, not provably best.

    Args:
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.
        objective: What best means: `win`, `score`, or a goal such as `reach-10000`. By default it
            is `score` if best play loses less than one run in a hundred, and otherwise `win`.
        size: The most tips that it may have. A larger size gives a better card, or the same one.

    Returns:
        A `Card`, which is a policy too.

    >>> import yacht_sim as ys
    >>> ys.strategy_card("no-relics", size=1).lines
    ['Keep the dice that make the hand.', 'Otherwise reroll all five.']
    """
    rules = load_rules(rules)
    size = to_whole_number(size, "the card's size", 1, MAX_TIPS)
    chosen_objective = choose_objective(objective, rules)
    best_play = solve_rules_cached(rules, chosen_objective)
    optimum = evaluate_arrays(chosen_objective.best_policy_name, best_play.policy_arrays)
    if chosen_objective.chance_first and chosen_objective.value(optimum) == 0:
        raise YachtError(
            f"no policy has any {chosen_objective.quantity} under '{rules.name}'. "
            "Ask for a card for score."
        )
    search = CardSearch(best_play)
    # With no rerolls there is nothing to decide, so the card of every size is empty.
    tips_by_size = search.find_cards(size) if rules.rerolls else [()] * size
    size_results = []
    for allowed_size, tips in enumerate(tips_by_size, 1):
        exact = search.evaluate(tips)
        value = chosen_objective.value(exact)
        gap = chosen_objective.gap(exact, optimum)
        size_results.append(_SizeResult(allowed_size, len(tips), value, gap))
    return _make_card(search, tips_by_size[-1], optimum, tuple(size_results))


def read_tip_numbers(numbers: Collection[object], tip_count: int) -> list[int]:
    """Check and return the numbers, from 1, of tips to drop from a card with `tip_count` tips."""
    if numbers and tip_count == 0:
        raise YachtError("this card has no tip to drop, only its last line. Leave it as it is.")
    return [
        to_whole_number(number, "the number of a tip to drop", 1, tip_count) for number in numbers
    ]


def card_title(card: Card) -> str:
    unit = read_objective(card.objective).quantity
    return f"Strategy card for the highest {unit}, {under_rules(card.rules.name)}"


def card_rows(card: Card) -> list[tuple[int, str, str]]:
    """Return each line's cells under `CARD_HEADINGS`. The last line's worth is blank."""
    magnitudes = read_objective(card.objective).cost_column(card.worth)
    worth_cells = [
        f"-{magnitude}" if worth < 0 else magnitude
        for magnitude, worth in zip(magnitudes, card.worth, strict=True)
    ]
    worth_cells.append("")
    numbers = range(1, len(card.lines) + 1)
    return list(zip(numbers, card.lines, worth_cells, strict=True))


def card_notes(card: Card) -> list[str]:
    """Return a sentence on how good the card is, followed by notes on how to read it."""
    objective = read_objective(card.objective)
    summary = objective.gap_text(card.exact, card.optimum)
    unit = objective.cost_unit(card.worth)
    worth_note = (
        f"A tip's worth is how far the {objective.quantity} falls without that tip alone{unit}."
    )
    return [summary, worth_note, *how_to_read(card._tips)]


def _make_card(
    search: CardSearch, tips: DecisionList, optimum: Exact, size_results: tuple[_SizeResult, ...]
) -> Card:
    """Make a `Card`, measuring each tip's worth by evaluating the card without it."""
    objective = search.objective
    exact = search.evaluate(tips)
    worth = tuple(
        objective.shortfall(search.evaluate(shorter), exact) for shorter in leave_one_out(tips)
    )
    return Card(objective.name, exact, optimum, worth, search.to_tips(tips), size_results)
