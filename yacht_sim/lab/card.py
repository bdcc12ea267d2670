"""A strategy card: a few ordered tips that a person can remember, and a policy like any other."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from yacht_sim.base import html
from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import Count, whole
from yacht_sim.game.dice import Faces
from yacht_sim.game.lattice import KEEPS, ROLL_INDEX
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import State
from yacht_sim.lab.card_search import CardSearch
from yacht_sim.lab.tips import NOT_SHOWN, OTHERWISE, Tip, keeps_by_roll
from yacht_sim.strategy.exact import Exact, evaluate_playbook
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.results import tidy
from yacht_sim.strategy.solver import solved
from yacht_sim.strategy.tabulation import depends_on

if TYPE_CHECKING:
    import pandas as pd

MAX_TIPS = 30
HOW_TO_READ = (
    "Use the first line that fits. 'Needing 5 a play' is the points still needed, divided by the "
    "multiplier and by the plays left, rounded up. Given a choice of faces, keep the middle ones."
)


@depends_on("plays_left", "needed")
@dataclass(frozen=True, eq=False, repr=False)
class Card:
    objective: str
    exact: Exact
    optimum: Exact
    _tips: tuple[Tip, ...] = field(repr=False)

    name = "card"

    @property
    def lines(self) -> list[str]:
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

    def to_frame(self) -> pd.DataFrame:
        columns = {"line": range(1, len(self.lines) + 1), "tip": self.lines}
        facts = {"objective": self.objective, "gap": self.gap, "summary": card_summary(self)}
        return tidy(columns, self.exact.rules, policy=self.name, **facts)

    def __repr__(self) -> str:
        return "\n".join(
            [*(f"{n:2}. {line}" for n, line in enumerate(self.lines, 1)), card_summary(self)]
        )

    def _repr_html_(self) -> str:
        title = f"Strategy card for {self.exact.rules.name}"
        return html.table(
            title, ("", "Tip"), enumerate(self.lines, 1), card_summary(self), HOW_TO_READ
        )


def strategy_card(rules: RulesLike = None, objective: str = "win", size: Count = 12) -> Card:
    """Search for a few ordered tips that a person can remember: good ones, not provably best.

    Args:
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        objective: What best means: `win`, `score`, or a goal such as `reach-10000`.
        size: The most tips that it may have.

    Returns:
        A `Card`, which is a policy too.

    >>> import yacht_sim as ys
    >>> ys.strategy_card("no-relics", size=1).lines
    ['Keep the dice that make the hand.', 'Otherwise reroll all five.']
    """
    rules, aim = load_rules(rules), read_objective(objective)
    size = whole(size, "the card's size", 1, MAX_TIPS)
    best = solved(rules, aim)
    optimum = evaluate_playbook(aim.policy, best.playbook)
    if aim.chance_first and not aim.value(optimum):
        raise YachtError(
            f"no policy has any {aim.unit} under '{rules.name}'. Ask for a card for score."
        )
    search = CardSearch(best)
    draft = search.find(size) if rules.rerolls else ()
    return Card(aim.name, search.evaluate(draft), optimum, search.tips(draft))


def card_summary(card: Card) -> str:
    return read_objective(card.objective).gap_text(card.exact, card.optimum)
