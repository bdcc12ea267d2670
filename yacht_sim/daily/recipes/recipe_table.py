"""Read and write the `recipe` table of a source file, which says how a date becomes draws.

    [recipe]
    date = "YYYY-MM-DD"
    prefix = "yacht:"
    hash = "fnv1a"
    generator = "mulberry32"
    face = "floor"

A source file is the file in which yacht_sim saves what it has learnt about the game's dice. A
recipe is its guess at how the game computes its draws (random numbers) from the date.

Most keys are the fields of `Recipe`. A few are shorthands: `xor` and `add` each put a step of
arithmetic before those in `steps`, and `each_play` puts the play's number into the seed.
"""

import re
from dataclasses import replace
from typing import Any

from yacht_sim.base.dates import to_date, to_zone
from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import match_keys, match_name
from yacht_sim.base.numbers import to_list, to_whole_number
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import HASHES, NO_HASH, TEXT_HASHES, UNHASHED_TEXT
from yacht_sim.daily.recipes.recipe import Recipe, face_mappings
from yacht_sim.daily.recipes.spellings import FORMS, Spelling
from yacht_sim.daily.recipes.steps import CONSTANT_STEPS, COUNTER_STEPS, STEPS, UNSIGNED, Step

_DATE_KEYS = ("date", "day_shift", "launch", "zone")
_SEED_KEYS = ("seed", "prefix", "after_prefix", "suffix", "hash", "xor", "add", "steps")
_GENERATOR_KEYS = ("generator", "face", "skip")
_COUNTER_KEYS = ("labels", "factors", "first", "each_play", "first_play")
RECIPE_KEYS = _DATE_KEYS + _SEED_KEYS + _GENERATOR_KEYS + _COUNTER_KEYS

# A file may give one of these as its `hash`. Each stands for a hash and the step that follows it.
_HASH_SHORTHANDS = {
    "times2654435761": (NO_HASH, "times2654435761"),
    "times2654435761-lossy": (NO_HASH, "times2654435761-lossy"),
    "times31-abs": ("times31", "abs"),
    "djb2-abs": ("djb2", "abs"),
}
# These steps have keys of their own, and are applied in this order before any in `steps`.
_LEADING_STEPS = ("xor", "add")

_DEFAULT_SPELLING = Spelling()
_MAX_NUMBER = 2**53  # JavaScript's integers are exact up to here
_MAX_SKIP = 10_000

_SEED_OFFSET = re.compile(r"\+\d{1,9}")
_SHORT_SUFFIX = re.compile(r"[!-*,-~][ -~]{0,40}")  # printable ASCII, not led by a space or a "+"


def recipe_table(recipe: Recipe) -> dict[str, Any]:
    """Return a recipe's table. It has the main parts, and any others that are not the default."""
    table: dict[str, Any]
    if recipe.date:
        table = {"date": recipe.date.form, "hash": recipe.hash} | _date_options(recipe.date)
    else:
        table = {"seed": recipe.number}
    table |= {"generator": recipe.generator, "face": recipe.face}
    table |= _drop_empty(prefix=recipe.prefix, suffix=recipe.suffix, skip=recipe.skip)
    if recipe.after_prefix is not None:
        table["after_prefix"] = recipe.after_prefix

    steps = recipe.steps
    for name in _LEADING_STEPS:
        if steps and steps[0].name == name:
            table[name] = steps[0].constant
            steps = steps[1:]
    if steps != UNSIGNED:
        table["steps"] = [str(step) for step in steps]
    return table | _drop_empty(
        labels=list(recipe.labels), factors=list(recipe.factors), first=list(recipe.counter_starts)
    )


def _date_options(spelling: Spelling) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if spelling.day_shift:
        options["day_shift"] = spelling.day_shift
    if spelling.launch != _DEFAULT_SPELLING.launch:
        options["launch"] = str(spelling.launch)
    if spelling.zone != _DEFAULT_SPELLING.zone:
        options["zone"] = spelling.zone
    return options


def _drop_empty(**entries: Any) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value}


def read_recipe(table: object) -> Recipe:
    """Return the recipe that a table states, or raise a `YachtError` that says what to correct."""
    given = match_keys(table, RECIPE_KEYS, "recipe setting")
    generator = match_name(given.get("generator", "mulberry32"), GENERATORS, "generator")
    hash_name, steps = _read_hash_and_steps(given)
    labels = tuple(str(label) for label in _read_list(given.get("labels", []), "labels"))
    factors = _read_numbers(given.get("factors", []), "factors", -_MAX_NUMBER, _MAX_NUMBER)
    all_from_zero = [0] * len(labels or factors)
    after_prefix = given.get("after_prefix")
    recipe = Recipe(
        date=None if "seed" in given else _read_spelling(given),
        hash=hash_name,
        generator=generator,
        face=match_name(
            given.get("face", "floor"), face_mappings(generator), f"face for {generator}"
        ),
        skip=to_whole_number(given.get("skip", 0), "skip", 0, _MAX_SKIP),
        prefix=str(given.get("prefix", "")),
        after_prefix=None if after_prefix is None else _read_number(after_prefix, "after_prefix"),
        suffix=str(given.get("suffix", "")),
        number=_read_number(given.get("seed", 0), "seed"),
        steps=steps,
        labels=labels,
        factors=factors,
        counter_starts=_read_numbers(given.get("first", all_from_zero), "first", 0, 1),
    )
    each_play = str(given.get("each_play", ""))
    if each_play:
        first_play = to_whole_number(given.get("first_play", 0), "first_play", 0, 1)
        recipe = _add_play_counter(recipe, each_play, first_play)
    _check_parts_fit(recipe)
    return recipe


def _read_hash_and_steps(given: dict[str, Any]) -> tuple[str, tuple[Step, ...]]:
    hash_name = match_name(given.get("hash", "fnv1a"), (*HASHES, *_HASH_SHORTHANDS), "hash")
    steps = []
    if hash_name in _HASH_SHORTHANDS:
        hash_name, step_name = _HASH_SHORTHANDS[hash_name]
        steps.append(Step(step_name))
    for name in _LEADING_STEPS:
        if given.get(name):
            steps.append(Step(name, _read_number(given[name], name)))
    if "steps" in given:
        steps += [_read_step(text) for text in _read_list(given["steps"], "steps")]
    else:
        steps += UNSIGNED
    return hash_name, tuple(steps)


def _read_step(text: object) -> Step:
    """Read a step such as "murmur3" or "add 7"."""
    name, _, constant = str(text).strip().partition(" ")
    name = match_name(name, STEPS, "step")
    if name in CONSTANT_STEPS:
        least = 1 if name == "mod" else -_MAX_NUMBER
        return Step(
            name, to_whole_number(constant, f"the number after '{name}'", least, _MAX_NUMBER)
        )
    if constant:
        raise YachtError(f"the step '{name}' takes no number. Remove it.")
    return Step(name)


def _read_spelling(given: dict[str, Any]) -> Spelling:
    # Dashes and spaces tell spellings apart, so only the letter case is forgiven here.
    name = str(given.get("date", _DEFAULT_SPELLING.form))
    matches = [form for form in FORMS if form.casefold() == name.strip().casefold()]
    if not matches:
        raise YachtError(
            f"unknown date spelling {name!r}. Write one such as YYYY-MM-DD, D/M/YYYY, YYYYMM0DD, "
            "days, milliseconds or toDateString."
        )
    zone = str(given.get("zone", _DEFAULT_SPELLING.zone))
    to_zone(zone)  # raises if there is no such zone
    day_shift = to_whole_number(given.get("day_shift", 0), "day_shift", -1, 1)
    launch = to_date(given.get("launch", _DEFAULT_SPELLING.launch))
    return Spelling(matches[0], day_shift, launch, zone)


def _read_list(values: object, setting: str) -> list[Any]:
    """Read a list. A string is one item, and is not split, because items may contain spaces."""
    return [values] if isinstance(values, str) else to_list(values, setting)


def _read_number(value: object, setting: str) -> int:
    return to_whole_number(value, setting, -_MAX_NUMBER, _MAX_NUMBER)


def _read_numbers(values: object, setting: str, least: int, most: int) -> tuple[int, ...]:
    items = to_list(values, setting)
    return tuple(to_whole_number(item, f"each of {setting}", least, most) for item in items)


def _check_parts_fit(recipe: Recipe) -> None:
    """Raise a `YachtError` if settings that are valid alone make no sense together."""
    if recipe.date and recipe.hash == NO_HASH and not recipe.date.numeric:
        raise YachtError("a recipe with no text hash needs a numeric date, such as YYYYMMDD.")
    if not recipe.takes_text and (recipe.prefix or recipe.suffix or recipe.labels):
        raise YachtError("a prefix, a suffix or labels need a date and a text hash. Name both.")

    can_seed_with_text = recipe.generator == "seedrandom" and recipe.steps == UNSIGNED
    if recipe.hash == UNHASHED_TEXT and not (can_seed_with_text and recipe.date):
        raise YachtError("only seedrandom takes text as its seed, unchanged. Name a hash.")

    text_hash = TEXT_HASHES.get(recipe.hash)
    if recipe.after_prefix is not None and not (text_hash and text_hash.update):
        raise YachtError(f"after_prefix has no meaning for the hash '{recipe.hash}'. Remove it.")

    counter_steps = [step for step in recipe.steps if step.name in COUNTER_STEPS]
    if len(counter_steps) != (1 if recipe.factors else 0):
        raise YachtError("factors need one step that mixes them in, such as add-counters.")
    counter_count = len(recipe.labels) + len(recipe.factors)
    if (recipe.labels and recipe.factors) or len(recipe.counter_starts) != counter_count:
        raise YachtError("give labels or factors, not both, and as many numbers in first.")


def derive_recipe(recipe: Recipe, change: str, setting: str) -> Recipe:
    """Return a recipe for a second stream on the same date, such as one for relics.

    A `change` such as "+1" is added to the seed. Any other text is added to the suffix. The result
    has no counters. `setting` is the name that an error message gives to the change.
    """
    recipe = recipe.without_counters()
    if _SEED_OFFSET.fullmatch(change) and recipe.hash != UNHASHED_TEXT:
        return replace(recipe, steps=_append_step(recipe.steps, Step("add", int(change))))
    if _SHORT_SUFFIX.fullmatch(change) and recipe.takes_text:
        return replace(recipe, suffix=recipe.suffix + change)
    raise _unsuitable_change_error(setting)


def _add_play_counter(recipe: Recipe, each_play: str, first_play: int) -> Recipe:
    """Apply `each_play`: "+" adds the play's number to the seed, and other text is its label."""
    if each_play == "+" and recipe.hash != UNHASHED_TEXT:
        steps = _append_step(recipe.steps, Step("add-counters"))
        return replace(recipe, steps=steps, factors=(1,), counter_starts=(first_play,))
    if _SHORT_SUFFIX.fullmatch(each_play) and recipe.takes_text:
        return replace(recipe, labels=(each_play,), counter_starts=(first_play,))
    raise _unsuitable_change_error("each_play")


def _unsuitable_change_error(setting: str) -> YachtError:
    return YachtError(
        f"{setting} does not suit this recipe. Start it with '+' to add to a numeric seed, or "
        "give a short plain suffix for a hashed text."
    )


def _append_step(steps: tuple[Step, ...], step: Step) -> tuple[Step, ...]:
    """Return the steps with one more, which is followed only by the cut to 32 unsigned bits."""
    if steps[-1:] == UNSIGNED:
        steps = steps[:-1]
    return *steps, step, *UNSIGNED
