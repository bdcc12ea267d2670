"""The `draws` table of a source file: all that a theory holds besides its supply."""

from contextlib import suppress
from typing import Any

from yacht_sim.base.errors import YachtError, located
from yacht_sim.base.names import choose, settings
from yacht_sim.base.numbers import listed, share, whole
from yacht_sim.daily.recipes.draw_source import DrawSource
from yacht_sim.daily.recipes.hypothesis import DEFAULT_RELICS, Hypothesis
from yacht_sim.daily.recipes.layout import COUNTERS, RELIC_SOURCES, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.recipe_table import read_recipe, recipe_table, tweaked
from yacht_sim.daily.recipes.relic_odds import RelicOdds, Span
from yacht_sim.game.relics import read_relics

_KEYS = (
    *("counters", "running_on", "kept_dice_draw"),
    *("relics", "relic_seed", "relic_recipe", "relic_order"),
    *("relic_draws", "relic_pool", "relic_threshold"),
)


def draws_table(hypothesis: Hypothesis) -> dict[str, Any]:
    odds = hypothesis.relic_odds
    relics = {
        "relic_order": list(hypothesis.relic_order),
        "relic_pool": odds and odds.pool,
        "relic_threshold": odds and odds.threshold,
    }
    table = hypothesis.layout.settings() | {key: value for key, value in relics.items() if value}
    if odds:
        table["relic_draws"] = {f"x{relic}": [low, high] for low, high, relic in odds.spans}
    return table | _own_stream_table(hypothesis)


def read_hypothesis(draw_source: DrawSource, table: object, usual_relics: str) -> Hypothesis:
    given = settings(table, _KEYS, "draws setting")
    recipe = draw_source if isinstance(draw_source, Recipe) else None
    counters = ["play"] if recipe and len(recipe.first) == 1 else []
    names = listed(given.get("counters", counters), "counters")
    layout = Layout(
        tuple(choose(name, COUNTERS, "counter") for name in names),
        _flag(given, "kept_dice_draw"),
        choose(given.get("relics", usual_relics), RELIC_SOURCES, "relic source"),
        _flag(given, "running_on"),
    )
    layout.validate()
    if recipe and len(recipe.first) != layout.key_size:
        raise YachtError("each of the counters needs a label or a factor in the recipe. Add it.")
    order = read_relics(given.get("relic_order", ()), "relic_order")
    if (layout.relics == "fixed-order") != bool(order):
        raise YachtError(
            'relics = "fixed-order" and relic_order go together. Give both or neither.'
        )
    return Hypothesis(
        draw_source, layout, _own_stream(given, layout, recipe), order, _read_odds(given)
    )


def _own_stream_table(hypothesis: Hypothesis) -> dict[str, Any]:
    own = hypothesis.relic_recipe
    if own is None or own == DEFAULT_RELICS:
        return {}
    if recipe := hypothesis.recipe:
        added = [f"+{step.constant}" for step in own.steps[-2:-1]]
        for tweak in (own.suffix.removeprefix(recipe.suffix), *added):
            with suppress(YachtError):
                if tweaked(recipe, tweak, "relic_seed") == own:
                    return {"relic_seed": tweak}
    return {"relic_recipe": recipe_table(own)}


def _own_stream(given: dict[str, Any], layout: Layout, recipe: Recipe | None) -> Recipe | None:
    tweak, table = str(given.get("relic_seed", "")), given.get("relic_recipe")
    if (tweak and not recipe) or ((tweak or table) and layout.relics != "own-stream"):
        name = "relic_seed needs a recipe and" if tweak else "relic_recipe needs"
        raise YachtError(f'{name} relics = "own-stream". Remove it.')
    if layout.relics != "own-stream":
        return None
    if table is None:
        return tweaked(recipe, tweak, "relic_seed") if recipe and tweak else DEFAULT_RELICS
    with located("relic_recipe"):
        own = read_recipe(table)
        if len(own.first) > 1:
            raise YachtError("its only counter can be the stage. Give one label or factor.")
        return own


def _read_odds(given: dict[str, Any]) -> RelicOdds | None:
    if "relic_draws" not in given:
        return None
    table = given["relic_draws"]
    if not isinstance(table, dict) or any(len(listed(v, "a span")) != 2 for v in table.values()):
        raise YachtError("relic_draws must give each relic two draws, as x2 = [0.01, 0.48].")
    spans = [
        Span(share(low, "a draw"), share(high, "a draw"), relic)
        for name, span in table.items()
        for relic in read_relics([name])
        for low, high in [listed(span, "a span")]
    ]
    pool = whole(given.get("relic_pool", 0), "relic_pool", 0, 10**6)
    threshold = share(given.get("relic_threshold", 0), "relic_threshold")
    return RelicOdds(tuple(sorted(spans)), pool).hinted([threshold])


def _flag(given: dict[str, Any], key: str) -> bool:
    return choose(given.get(key, False), ("true", "false"), key) == "true"
