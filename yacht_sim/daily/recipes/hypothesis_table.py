"""Read and write the `draws` table of a source file.

A source file saves what yacht_sim has learnt about the game's dice, as hypotheses: complete guesses
at how the game deals. The `draws` table holds everything in a hypothesis except where its random
numbers come from. That leaves the layout, which says which random number becomes which die, and the
way in which relics are picked. For example:

    [draws]
    kept_dice_draw = false
    relics = "own-stream"
    relic_seed = ":loot"
    relic_draws = {x2 = [0.01, 0.48], x3 = [0.55, 0.97]}
"""

from contextlib import suppress
from typing import Any

from yacht_sim.base.errors import YachtError, prefix_errors
from yacht_sim.base.names import match_keys, match_name
from yacht_sim.base.numbers import to_list, to_probability, to_whole_number
from yacht_sim.daily.recipes.draw_source import DrawSource
from yacht_sim.daily.recipes.hypothesis import DEFAULT_RELICS, Hypothesis
from yacht_sim.daily.recipes.layout import COUNTERS, RELIC_SOURCES, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.recipe_table import derive_recipe, read_recipe, recipe_table
from yacht_sim.daily.recipes.relic_odds import DrawRange, RelicOdds
from yacht_sim.game.relics import read_relics

_LAYOUT_KEYS = ("counters", "running_on", "kept_dice_draw", "relics")
_RELIC_SOURCE_KEYS = ("relic_seed", "relic_recipe", "relic_order")
_RELIC_ODDS_KEYS = ("relic_draws", "relic_pool", "relic_threshold")

_MAX_RELIC_POOL = 10**6


def draws_table(hypothesis: Hypothesis) -> dict[str, Any]:
    """Return the `draws` table for a hypothesis."""
    table = hypothesis.layout.settings()
    if hypothesis.relic_order:
        table["relic_order"] = list(hypothesis.relic_order)
    if hypothesis.relic_odds:
        table |= _relic_odds_entries(hypothesis.relic_odds)
    return table | _relic_recipe_entries(hypothesis)


def _relic_odds_entries(odds: RelicOdds) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    if odds.modulus:
        entries["relic_pool"] = odds.modulus
    if odds.threshold:
        entries["relic_threshold"] = odds.threshold
    entries["relic_draws"] = {f"x{relic}": [low, high] for low, high, relic in odds.ranges}
    return entries


def _relic_recipe_entries(hypothesis: Hypothesis) -> dict[str, Any]:
    """State the relics' recipe as briefly as possible: not at all, as a `relic_seed`, or whole."""
    dice_recipe, relic_recipe = hypothesis.recipe, hypothesis.relic_recipe
    if relic_recipe is None or relic_recipe == DEFAULT_RELICS:
        return {}

    if dice_recipe:
        # A `relic_seed` is a further suffix, or a number that is added just before the last step.
        candidates = [relic_recipe.suffix.removeprefix(dice_recipe.suffix)]
        if len(relic_recipe.steps) >= 2:
            candidates.append(f"+{relic_recipe.steps[-2].constant}")
        for relic_seed in candidates:
            with suppress(YachtError):  # the candidate does not suit this recipe
                if derive_recipe(dice_recipe, relic_seed, "relic_seed") == relic_recipe:
                    return {"relic_seed": relic_seed}
    return {"relic_recipe": recipe_table(relic_recipe)}


def read_hypothesis(draw_source: DrawSource, table: object, default_relics: str) -> Hypothesis:
    """Combine a source of dice with a `draws` table, and refuse settings that do not fit together.

    `default_relics` is the relic source to assume if the table names none.
    """
    given = match_keys(table, _LAYOUT_KEYS + _RELIC_SOURCE_KEYS + _RELIC_ODDS_KEYS, "draws setting")
    dice_recipe = draw_source if isinstance(draw_source, Recipe) else None
    layout = _read_layout(given, dice_recipe, default_relics)

    relic_order = read_relics(given.get("relic_order", ()), "relic_order")
    if (layout.relics == "fixed-order") != bool(relic_order):
        raise YachtError(
            'relics = "fixed-order" and relic_order go together. Give both or neither.'
        )
    relic_recipe = _read_relic_recipe(given, layout, dice_recipe)
    return Hypothesis(draw_source, layout, relic_recipe, relic_order, _read_relic_odds(given))


def _read_layout(given: dict[str, Any], dice_recipe: Recipe | None, default_relics: str) -> Layout:
    # If the recipe has one counter and the table does not name it, it counts plays.
    default_counters = ["play"] if dice_recipe and len(dice_recipe.counter_starts) == 1 else []
    counters = to_list(given.get("counters", default_counters), "counters")
    layout = Layout(
        counters=tuple(match_name(name, COUNTERS, "counter") for name in counters),
        kept_dice_draw=_read_flag(given, "kept_dice_draw"),
        relics=match_name(given.get("relics", default_relics), RELIC_SOURCES, "relic source"),
        running_on=_read_flag(given, "running_on"),
    )
    layout.validate()
    if dice_recipe and len(dice_recipe.counter_starts) != layout.counter_count:
        raise YachtError("each of the counters needs a label or a factor in the recipe. Add it.")
    return layout


def _read_relic_recipe(
    given: dict[str, Any], layout: Layout, dice_recipe: Recipe | None
) -> Recipe | None:
    """Return the recipe of the relics' own stream, or None if they have no such stream."""
    relic_seed = str(given.get("relic_seed", ""))
    table = given.get("relic_recipe")
    has_own_stream = layout.relics == "own-stream"
    if relic_seed and not (dice_recipe and has_own_stream):
        raise YachtError('relic_seed needs a recipe and relics = "own-stream". Remove it.')
    if table and not has_own_stream:
        raise YachtError('relic_recipe needs relics = "own-stream". Remove it.')
    if not has_own_stream:
        return None

    if table is not None:
        with prefix_errors("relic_recipe"):
            relic_recipe = read_recipe(table)
            if len(relic_recipe.counter_starts) > 1:
                raise YachtError("its only counter can be the stage. Give one label or factor.")
            return relic_recipe
    if dice_recipe and relic_seed:
        return derive_recipe(dice_recipe, relic_seed, "relic_seed")
    return DEFAULT_RELICS


def _read_relic_odds(given: dict[str, Any]) -> RelicOdds | None:
    if "relic_draws" not in given:
        return None
    table = given["relic_draws"]
    if not isinstance(table, dict) or not all(map(_is_pair, table.values())):
        raise YachtError("relic_draws must give each relic two draws, as x2 = [0.01, 0.48].")

    ranges = []
    for name, pair in table.items():
        [relic] = read_relics([name])
        low, high = to_list(pair, "a span")
        ranges.append(
            DrawRange(to_probability(low, "a draw"), to_probability(high, "a draw"), relic)
        )
    modulus = to_whole_number(given.get("relic_pool", 0), "relic_pool", 0, _MAX_RELIC_POOL)
    threshold = to_probability(given.get("relic_threshold", 0), "relic_threshold")
    return RelicOdds(tuple(sorted(ranges)), modulus).with_threshold_from([threshold])


def _is_pair(value: object) -> bool:
    return len(to_list(value, "a span")) == 2


def _read_flag(given: dict[str, Any], key: str) -> bool:
    """Read a setting that is false by default. It may be a boolean, or the same word as text."""
    return match_name(given.get(key, False), ("true", "false"), key) == "true"
