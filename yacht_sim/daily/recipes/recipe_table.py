"""A recipe as a table of a source file, and back."""

import re
from dataclasses import replace
from typing import Any

from yacht_sim.base.dates import to_date, to_zone
from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import choose, settings
from yacht_sim.base.numbers import listed, whole
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import HASHES, NO_HASH, TEXT_HASHES, UNHASHED_TEXT
from yacht_sim.daily.recipes.recipe import Recipe, face_mappings
from yacht_sim.daily.recipes.spellings import FORMS, UNIX_EPOCH, Spelling
from yacht_sim.daily.recipes.steps import MIXES, STEPS, UNSIGNED, WITH_A_CONSTANT, Step

RECIPE_KEYS = (
    *("date", "day_shift", "launch", "zone", "seed", "prefix", "after_prefix", "suffix", "hash"),
    *("xor", "add", "steps", "generator", "face", "skip"),
    *("labels", "factors", "first", "each_play", "first_play"),
)
# Short names for a hash and the step after it.
HASHES_WITH_A_STEP = {
    "times2654435761": (NO_HASH, "times2654435761"),
    "times2654435761-lossy": (NO_HASH, "times2654435761-lossy"),
    "times31-abs": ("times31", "abs"),
    "djb2-abs": ("djb2", "abs"),
}

_MOST = 2**53
_TWEAK = re.compile(r"\+\d{1,9}|[!-*,-~][ -~]{0,40}")


def recipe_table(recipe: Recipe) -> dict[str, Any]:
    """Its main parts, and any others that are not as usual."""
    table: dict[str, Any] = {"seed": recipe.number}
    if date := recipe.date:
        table = {"date": date.form, "hash": recipe.hash}
        launch = "" if date.launch == UNIX_EPOCH else str(date.launch)
        zone = "" if date.zone == Spelling().zone else date.zone
        table |= _present(day_shift=date.day_shift, launch=launch, zone=zone)
    table |= {"generator": recipe.generator, "face": recipe.face}
    table |= _present(prefix=recipe.prefix, suffix=recipe.suffix, skip=recipe.skip)
    if recipe.after_prefix is not None:
        table["after_prefix"] = recipe.after_prefix
    steps = recipe.steps
    for name in ("xor", "add"):
        if steps and steps[0].name == name:
            table[name], steps = steps[0].constant, steps[1:]
    if steps != UNSIGNED:
        table["steps"] = list(map(str, steps))
    return table | _present(
        labels=list(recipe.labels), factors=list(recipe.factors), first=list(recipe.first)
    )


def read_recipe(table: object) -> Recipe:
    """With its names respelt, and parts that do not fit refused."""
    given = settings(table, RECIPE_KEYS, "recipe setting")
    generator = choose(given.get("generator", "mulberry32"), GENERATORS, "generator")
    hashing = choose(given.get("hash", "fnv1a"), (*HASHES, *HASHES_WITH_A_STEP), "hash")
    hashing, *implied = HASHES_WITH_A_STEP.get(hashing, (hashing,))
    steps = [
        *map(Step, implied),
        *(Step(n, whole(given[n], n, -_MOST, _MOST)) for n in ("xor", "add") if given.get(n)),
        *(map(_read_step, _items(given["steps"], "steps")) if "steps" in given else UNSIGNED),
    ]
    state = given.get("after_prefix")
    labels = tuple(map(str, _items(given.get("labels", []), "labels")))
    factors = _wholes(given.get("factors", []), "factors", -_MOST, _MOST)
    recipe = Recipe(
        date=None if "seed" in given else _read_spelling(given),
        hash=hashing,
        generator=generator,
        face=choose(given.get("face", "floor"), face_mappings(generator), f"face for {generator}"),
        skip=whole(given.get("skip", 0), "skip", 0, 10_000),
        prefix=str(given.get("prefix", "")),
        after_prefix=None if state is None else whole(state, "after_prefix", -_MOST, _MOST),
        suffix=str(given.get("suffix", "")),
        number=whole(given.get("seed", 0), "seed", -_MOST, _MOST),
        steps=tuple(steps),
        labels=labels,
        factors=factors,
        first=_wholes(given.get("first", [0] * len(labels or factors)), "first", 0, 1),
    )
    if each_play := str(given.get("each_play", "")):
        recipe = _each_play(
            recipe, each_play, whole(given.get("first_play", 0), "first_play", 0, 1)
        )
    _check_parts_fit(recipe)
    return recipe


def tweaked(recipe: Recipe, tweak: str, what: str) -> Recipe:
    """A second stream for the same date: `+1` adds to the seed, and other text follows the date."""
    adds, recipe = tweak.startswith("+"), recipe.without_counters()
    if not (
        _TWEAK.fullmatch(tweak) and (recipe.hash != UNHASHED_TEXT if adds else recipe.takes_text)
    ):
        raise YachtError(
            f"{what} does not suit this recipe. Start it with '+' to add to a numeric seed, or "
            "give a short plain suffix for a hashed text."
        )
    if adds:
        return replace(recipe, steps=_before_the_wrap(recipe, Step("add", int(tweak))))
    return replace(recipe, suffix=recipe.suffix + tweak)


def _each_play(recipe: Recipe, tweak: str, first: int) -> Recipe:
    tweaked(recipe, "+0" if tweak == "+" else tweak * (tweak[0] != "+"), "each_play")
    if tweak != "+":
        return replace(recipe, labels=(tweak,), first=(first,))
    steps = _before_the_wrap(recipe, Step("add-counters"))
    return replace(recipe, steps=steps, factors=(1,), first=(first,))


def _before_the_wrap(recipe: Recipe, step: Step) -> tuple[Step, ...]:
    wrapped = recipe.steps[-1:] == UNSIGNED
    return *recipe.steps[: -1 if wrapped else None], step, *UNSIGNED


def _check_parts_fit(recipe: Recipe) -> None:
    if recipe.date and recipe.hash == NO_HASH and not recipe.date.numeric:
        raise YachtError("a recipe with no text hash needs a numeric date, such as YYYYMMDD.")
    if not recipe.takes_text and (recipe.prefix or recipe.suffix or recipe.labels):
        raise YachtError("a prefix, a suffix or labels need a date and a text hash. Name both.")
    if recipe.hash == UNHASHED_TEXT and (
        recipe.generator != "seedrandom" or recipe.steps != UNSIGNED or not recipe.date
    ):
        raise YachtError("only seedrandom takes text as its seed, unchanged. Name a hash.")
    hashing = TEXT_HASHES.get(recipe.hash)
    if recipe.after_prefix is not None and not (hashing and hashing.absorb):
        raise YachtError(f"after_prefix has no meaning for the hash '{recipe.hash}'. Remove it.")
    if sum(step.name in MIXES for step in recipe.steps) != bool(recipe.factors):
        raise YachtError("factors need one step that mixes them in, such as add-counters.")
    if len(recipe.first) != len(recipe.labels) + len(recipe.factors) or (
        recipe.labels and recipe.factors
    ):
        raise YachtError("give labels or factors, not both, and as many numbers in first.")


def _read_spelling(given: dict[str, Any]) -> Spelling:
    # Here dashes and spaces tell spellings apart, so only the letter case is forgiven.
    name, zone = str(given.get("date", Spelling().form)), str(given.get("zone", Spelling().zone))
    forms = [form for form in FORMS if form.casefold() == name.strip().casefold()]
    if not forms:
        raise YachtError(
            f"unknown date spelling {name!r}. Write one such as YYYY-MM-DD, D/M/YYYY, YYYYMM0DD, "
            "days, milliseconds or toDateString."
        )
    to_zone(zone)
    shift = whole(given.get("day_shift", 0), "day_shift", -1, 1)
    return Spelling(forms[0], shift, to_date(given.get("launch", UNIX_EPOCH)), zone)


def _read_step(text: object) -> Step:
    name, _, constant = str(text).strip().partition(" ")
    name = choose(name, STEPS, "step")
    if name not in WITH_A_CONSTANT and not constant:
        return Step(name)
    if name not in WITH_A_CONSTANT:
        raise YachtError(f"the step '{name}' takes no number. Remove it.")
    least = 1 if name == "mod" else -_MOST
    return Step(name, whole(constant, f"the number after '{name}'", least, _MOST))


def _items(values: object, what: str) -> list[Any]:
    return [values] if isinstance(values, str) else listed(values, what)


def _wholes(values: object, what: str, least: int, most: int) -> tuple[int, ...]:
    return tuple(whole(value, f"each of {what}", least, most) for value in listed(values, what))


def _present(**parts: Any) -> dict[str, Any]:
    return {name: part for name, part in parts.items() if part}
