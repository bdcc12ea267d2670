"""A strategy card: a few ordered tips that a person can remember, and a policy like any other."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from yacht_sim.base import html
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike
from yacht_sim.base.numbers import Count, whole
from yacht_sim.game.dice import Faces
from yacht_sim.game.lattice import KEEPS, ROLL_INDEX
from yacht_sim.game.rules import Rules, under_rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import State
from yacht_sim.lab.card_search import CardSearch, Draft, each_left_out
from yacht_sim.lab.tips import NOT_SHOWN, OTHERWISE, Tip, how_to_read, keeps_by_roll
from yacht_sim.strategy.default_objective import choose_objective
from yacht_sim.strategy.exact import Exact, evaluate_arrays
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.policies import save_policy
from yacht_sim.strategy.results import tidy
from yacht_sim.strategy.solver import solved
from yacht_sim.strategy.tabulation import depends_on

if TYPE_CHECKING:
    import pandas as pd

MAX_TIPS = 30
CARD_HEADINGS = ("#", "Tip", "Worth")


class _Sized(NamedTuple):
    size: int
    tips: int
    value: float
    gap: float


@depends_on("plays_left", "needed")
@dataclass(frozen=True, eq=False, repr=False)
class Card:
    """Tips that a person can remember, with their exact results. It is a policy too."""

    objective: str
    exact: Exact
    optimum: Exact
    worth: tuple[float, ...]  # for each tip, what the card loses without it, in the unit of `gap`
    _tips: tuple[Tip, ...] = field(repr=False)
    _sizes: tuple[_Sized, ...] = field(repr=False)

    name = "card"

    @property
    def rules(self) -> Rules:
        """The rules that it was made for."""
        return self.exact.rules

    @property
    def lines(self) -> list[str]:
        """The tips in words, in the order to try them, and then what to do if none applies."""
        return [*map(str, self._tips), OTHERWISE]

    @property
    def gap(self) -> float:
        """To the optimum, exactly: in the chance of winning, or in mean score."""
        return read_objective(self.objective).gap(self.exact, self.optimum)

    def __call__(self, state: State) -> Faces:
        roll, needed = ROLL_INDEX[state.dice], state.needed
        enough = state.points >= needed
        for tip in self._tips:
            keep = keeps_by_roll(tip.move).item(roll)
            shown = keep != NOT_SHOWN and (enough or not tip.move.if_enough)
            if shown and tip.when.holds(state.plays_left, state.rerolls_left, needed):
                return KEEPS[keep]
        return ()

    def without(self, *lines: Count) -> Card:
        """The card less the tips with these numbers, with its figures and worths made afresh."""
        kept = set(range(len(self._tips))) - {n - 1 for n in read_lines(lines, len(self._tips))}
        search = CardSearch(solved(self.rules, read_objective(self.objective)))
        draft = search.draft([self._tips[n] for n in sorted(kept)])
        return _card(search, draft, self.optimum, self._sizes)

    def save(self, path: PathLike) -> None:
        """Store its table under its own rules, as `.npz`. The path then serves as a policy."""
        save_policy(self, path)

    def by_size(self) -> pd.DataFrame:
        """The card that each size up to the one asked for gives: its `tips`, `value` and `gap`."""
        aim = read_objective(self.objective)
        facts = {"tips": len(self._tips), "value": aim.value(self.exact), "gap": self.gap}
        return self._tidy(list(self._sizes), optimum=aim.value(self.optimum), **facts)

    def to_frame(self) -> pd.DataFrame:
        """One row a line. The last is no tip, and has no `worth`."""
        numbers, worth = range(1, len(self.lines) + 1), [*self.worth, math.nan]
        summary, *reading = card_notes(self)
        columns = {"line": numbers, "tip": self.lines, "worth": worth}
        return self._tidy(columns, gap=self.gap, summary=summary, how_to_read=reading)

    def _tidy(self, data: object, **facts: object) -> pd.DataFrame:
        return tidy(data, self.rules, policy=self.name, objective=self.objective, **facts)

    def __repr__(self) -> str:
        rows = (f"{n:2}. {tip}{worth and f' (worth {worth})'}" for n, tip, worth in card_rows(self))
        return "\n".join([*rows, *card_notes(self)])

    def _repr_html_(self) -> str:
        return html.table(card_title(self), CARD_HEADINGS, card_rows(self), *card_notes(self))


def strategy_card(rules: RulesLike = None, objective: str | None = None, size: Count = 12) -> Card:
    """Search for a few ordered tips that a person can remember: good ones, not provably best.

    Args:
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        objective: What best means: `win`, `score`, or a goal such as `reach-10000`. By default it
            is `score` if best play loses less than one run in a hundred, and otherwise `win`.
        size: The most tips that it may have. A larger size gives a better card, or the same one.

    Returns:
        A `Card`, which is a policy too.

    >>> import yacht_sim as ys
    >>> ys.strategy_card("no-relics", size=1).lines
    ['Keep the dice that make the hand.', 'Otherwise reroll all five.']
    """
    rules, size = load_rules(rules), whole(size, "the card's size", 1, MAX_TIPS)
    aim = choose_objective(objective, rules)
    best = solved(rules, aim)
    optimum = evaluate_arrays(aim.policy, best.policy_arrays)
    if aim.chance_first and not aim.value(optimum):
        raise YachtError(
            f"no policy has any {aim.unit} under '{rules.name}'. Ask for a card for score."
        )
    search = CardSearch(best)
    drafts = search.find(size) if rules.rerolls else [()] * size
    results = [(len(draft), search.evaluate(draft)) for draft in drafts]
    sizes = tuple(
        _Sized(size, tips, aim.value(exact), aim.gap(exact, optimum))
        for size, (tips, exact) in enumerate(results, 1)
    )
    return _card(search, drafts[-1], optimum, sizes)


def read_lines(lines: Collection[object], tips: int) -> list[int]:
    """The numbers of tips to drop, from a card of so many."""
    if lines and not tips:
        raise YachtError("this card has no tip to drop, only its last line. Leave it as it is.")
    return [whole(line, "the number of a tip to drop", 1, tips) for line in lines]


def card_title(card: Card) -> str:
    unit = read_objective(card.objective).unit
    return f"Strategy card for the highest {unit}, {under_rules(card.rules.name)}"


def card_rows(card: Card) -> list[tuple[int, str, str]]:
    """The cells under `CARD_HEADINGS`."""
    sizes = read_objective(card.objective).cost_column(card.worth)
    worths = [
        f"-{size}" if worth < 0 else size for size, worth in zip(sizes, card.worth, strict=True)
    ]
    return list(zip(count(1), card.lines, [*worths, ""], strict=False))


def card_notes(card: Card) -> list[str]:
    """How good it is, and then how to read it."""
    aim = read_objective(card.objective)
    unit = aim.cost_unit(card.worth)
    worth = f"A tip's worth is how far the {aim.unit} falls without that tip alone{unit}."
    return [aim.gap_text(card.exact, card.optimum), worth, *how_to_read(card._tips)]


def _card(search: CardSearch, draft: Draft, optimum: Exact, sizes: tuple[_Sized, ...]) -> Card:
    aim, exact = search.best.objective, search.evaluate(draft)
    worth = tuple(aim.lag(search.evaluate(shorter), exact) for shorter in each_left_out(draft))
    return Card(aim.name, exact, optimum, worth, search.tips(draft), sizes)
