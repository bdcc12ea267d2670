"""Trying the recipes that known parts can make, from the most promising to the least.

A recipe is a guess at how the game computes its dice from the date. Take the seed
`hash("yacht:2026-12-25:s3") + 7`. It has a spelling of the date, the salt "yacht:", the label ":s"
before a counter of stages, and a step that adds the constant 7. A config is the generator that
takes the seed, with its way of making faces. A stream is the random numbers from one seed.

`choices.py` gives groups of spellings, salts, labels, constants and steps, and `prior.py` gives
groups of hashes and configs. A *batch* takes one group of each part, and stands for every recipe
that they combine into. There are far too many to try, so `Catalogue` orders the batches by the time
that they take divided by the chance that they hold the game's recipe.

`find_candidates` then runs batches through the kernels. It tests them on each date's first roll,
because that roll hardly depends on how the game treats kept dice or when it reseeds:

    batches = build_catalogue(inputs.prior).best_batches(seconds=2)
    candidates = find_candidates(inputs, batches)
"""

import datetime as dt
import functools
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.pool import run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.daily.recipes.generators import GENERATORS
from yacht_sim.daily.recipes.hashes import NO_HASH, UNCUT_VARIANTS, UNHASHED_TEXT
from yacht_sim.daily.recipes.layout import COUNTERS, LAYOUTS_BY_SEED_PER_DIE, Key
from yacht_sim.daily.recipes.recipe import Recipe, counters_text
from yacht_sim.daily.recipes.spellings import Spelling
from yacht_sim.daily.recipes.steps import UNSIGNED, Step, Steps
from yacht_sim.daily.seed_search.choices import (
    NO_CONSTANT,
    NO_LABELS,
    NO_SALT,
    Group,
    Labels,
    Salt,
    constant_groups,
    constant_table,
    salted_step_groups,
    step_groups,
    unique,
)
from yacht_sim.daily.seed_search.hash_kernels import EMPTY_TEXT, hash_texts, join_texts, text_table
from yacht_sim.daily.seed_search.prior import Prior
from yacht_sim.daily.seed_search.search_input import SearchInput
from yacht_sim.daily.seed_search.seed_kernels import (
    PLACEHOLDER,
    GeneratorConfig,
    TargetDice,
    matching_combinations,
    opening_dice,
)
from yacht_sim.game.dice import Faces

LIKELIEST_CONFIG = GeneratorConfig("mulberry32")

# Ordering the batches. Times are estimates for one processor. They are never measured, so that
# every machine tries the same recipes.

_OVERHEAD_SECONDS = 8e-5  # for each hash in a batch, however few recipes it has
# A batch's cost is its seconds divided by its chance. No search gets as far as these costs.
_MAX_COST, _MAX_COST_WITH_KNOWN_CONFIG = 1e4, 1e6
# The share of a batch's chance that remains after a scan has tried every seed that it could make.
_CHANCE_LEFT_AFTER_A_SCAN = 0.06
# The columns of the catalogue's table. _SCANNED is 1 if the scan of mulberry32's states covers the
# batch. The last three are indices: into the sections, and then into that section's two lists.
_COST, _SECONDS, _SCANNED, _SECTION, _TEXT_GROUPS, _SEED_GROUPS = range(6)


class Batch(NamedTuple):
    """One group of choices for each part of a recipe."""

    spellings: Group[Spelling]
    salts: Group[Salt]
    labels: Group[Labels]
    hashes: Group[str]
    constants: Group[Any]
    steps: Group[Steps]
    configs: Group[GeneratorConfig]
    seconds: float


class _TextGroups(NamedTuple):
    """The parts of a batch that come before the hash."""

    spellings: Group[Spelling]
    salts: Group[Salt]
    labels: Group[Labels]


class _SeedGroups(NamedTuple):
    """The parts of a batch that come after the hash."""

    constants: Group[Any]
    steps: Group[Steps]
    configs: Group[GeneratorConfig]


class _Section(NamedTuple):
    """A group of hashes, with everything that may come before it and after it."""

    text_groups: list[_TextGroups]
    hashes: Group[str]
    seed_groups: list[_SeedGroups]


class Catalogue:
    """Every batch that is worth trying, in order of cost.

    After a scan has found one date's seed, pass its `config`, so that only the making of that seed
    is left to search. `offsets` are then constants that counters may have put into the seed, and
    `labelled` chooses between texts that end in counters and texts that do not.
    """

    def __init__(
        self,
        prior: Prior,
        config: GeneratorConfig | None = None,
        offsets: tuple[int, ...] = (),
        labelled: bool = False,
    ) -> None:
        self._sections = list(_make_sections(prior, config, offsets, labelled))
        max_cost = _MAX_COST_WITH_KNOWN_CONFIG if config else _MAX_COST
        table = np.concatenate(
            [_cost_table(section, index, max_cost) for index, section in enumerate(self._sections)]
        )
        self._table = table[np.argsort(table[:, _COST], kind="stable")]

    def best_batches(self, seconds: float, *, after_scan: bool = False) -> list[Batch]:
        """Return the most promising batches that fit into `seconds`, each taking a quarter at most.

        `after_scan` puts off the batches that the scan of mulberry32's states has made unlikely.
        """
        rows = self._table[self._table[:, _SECONDS] <= seconds / 4]
        if after_scan:
            costs = rows[:, _COST] / _CHANCE_LEFT_AFTER_A_SCAN ** rows[:, _SCANNED]
            rows = rows[np.argsort(costs, kind="stable")]
        batches = []
        for row in rows[rows[:, _SECONDS].cumsum() <= seconds].tolist():
            section = self._sections[int(row[_SECTION])]
            text_groups = section.text_groups[int(row[_TEXT_GROUPS])]
            seed_groups = section.seed_groups[int(row[_SEED_GROUPS])]
            batches.append(Batch(*text_groups, section.hashes, *seed_groups, row[_SECONDS]))
        return batches


build_catalogue = functools.lru_cache(maxsize=4)(Catalogue)


def _make_sections(
    prior: Prior, config: GeneratorConfig | None, offsets: tuple[int, ...], labelled: bool
) -> Iterator[_Section]:
    salts_and_labels = [
        *product(prior.salt_groups, prior.label_groups),
        *prior.same_separator_groups,
    ]
    constants = list(constant_groups(prior.clues, include_seed_per_die=config is None))
    configs = [Group(0, [config])] if config else prior.config_groups()
    if config:
        salts_and_labels = [
            (salts, labels)
            for salts, labels in salts_and_labels
            if (labels is not NO_LABELS) == labelled and not labels.seed_per_die
        ]
        if offsets:
            constants.append(Group(0.3, constant_table(offsets)))

    hashed_texts = [
        _TextGroups(spellings, salts, labels)
        for spellings in _distinct_spellings(prior, as_number=False)
        for salts, labels in salts_and_labels
    ]
    dates_as_numbers = [
        _TextGroups(spellings, NO_SALT, NO_LABELS)
        for spellings in _distinct_spellings(prior, as_number=True)
    ]
    for hashes in prior.hash_groups():
        hash_name = hashes.choices[0]
        text_groups = dates_as_numbers if hash_name == NO_HASH else hashed_texts
        seed_groups = list(_seed_groups(hash_name, constants, configs, prior.clues.numbers[:24]))
        if seed_groups:
            yield _Section(text_groups, hashes, seed_groups)


@functools.lru_cache(maxsize=2)
def _distinct_spellings(prior: Prior, as_number: bool) -> list[Group[Spelling]]:
    """Return the groups of spellings, keeping only the first of any that write these dates alike.

    If a recipe with the kept spelling fits, `fitting.py` adds the others as its alternatives.
    """
    first_with_texts: dict[object, Spelling] = {}

    def is_wanted(spelling: Spelling) -> bool:
        if spelling.form == "days":  # No two launches write a date alike, so do not compare texts.
            return first_with_texts.setdefault(spelling, spelling) is spelling
        texts = tuple(map(spelling.spell, prior.dates[:5]))
        is_first = first_with_texts.setdefault(texts, spelling) is spelling
        return is_first and (not as_number or spelling.numeric)

    groups = [
        Group(group.bits, list(filter(is_wanted, group.choices))) for group in prior.spelling_groups
    ]
    return [group for group in groups if group.choices]


def _seed_groups(
    hash_name: str,
    all_constants: list[Group[Any]],
    all_configs: list[Group[GeneratorConfig]],
    page_numbers: tuple[int, ...],
) -> Iterator[_SeedGroups]:
    """Yield each combination of constants, steps and generators that may follow a hash."""
    for configs, constants in product(all_configs, all_constants):
        generator = configs.choices[0].generator
        takes_text = generator == "seedrandom" and constants is NO_CONSTANT
        if hash_name == UNHASHED_TEXT and not takes_text:
            continue
        constant_steps: tuple[str, ...] = ()
        if constants is not NO_CONSTANT:
            constant_steps = ("xor",) if constants.combined_by == "xor" else ("add", "xor")
        all_steps = step_groups(hash_name, GENERATORS[generator].truncates_seed, constant_steps)
        if constants.can_be_salted:
            all_steps = all_steps + salted_step_groups(all_steps[0], page_numbers)
        for steps in all_steps:
            yield _SeedGroups(constants, steps, configs)


class _TextCosts(NamedTuple):
    """Arrays with an entry for each of a section's `text_groups`."""

    hashing_seconds: Floats
    billions_of_hashes: Floats
    odds: Floats  # 1 / chance
    labelled: Ints


class _SeedCosts(NamedTuple):
    """Arrays with an entry for each of a section's `seed_groups`."""

    nanoseconds_per_hash: Floats
    odds: Floats  # 1 / chance
    seed_per_die: Ints
    is_mulberry32: Ints


def _cost_table(section: _Section, section_index: int, max_cost: float) -> Floats:
    """Return a row of the catalogue's table for each batch that costs less than `max_cost`."""
    texts, seeds = _text_costs(section), _seed_costs(section)

    # There are millions of pairs of text groups and seed groups. Skip those for which testing the
    # seeds alone costs too much. With the seed groups sorted by cost, text group i keeps the first
    # `counts[i]` of them. `text` and `seed` then hold the two indices of each pair that is kept.
    seed_cost = seeds.nanoseconds_per_hash * seeds.odds
    order = np.argsort(seed_cost, kind="stable")
    counts = np.searchsorted(seed_cost[order], max_cost / texts.odds / texts.billions_of_hashes)
    text = np.repeat(np.arange(len(counts)), counts)
    rank_within_text = np.arange(len(text)) - np.repeat(counts.cumsum() - counts, counts)
    seed = order[rank_within_text]

    testing_seconds = texts.billions_of_hashes[text] * seeds.nanoseconds_per_hash[seed]
    seconds = texts.hashing_seconds[text] + testing_seconds
    cost = seconds * texts.odds[text] * seeds.odds[seed]
    labelled, seed_per_die = texts.labelled[text], seeds.seed_per_die[seed]
    scanned = seeds.is_mulberry32[seed] & ~labelled & ~seed_per_die
    # Counters are either written into the text or multiplied by factors, but never both.
    wanted = (cost < max_cost) & ~(labelled & seed_per_die)
    sections = np.full(len(text), section_index)
    table: Floats = np.column_stack([cost, seconds, scanned, sections, text, seed])[wanted]
    return table


def _text_costs(section: _Section) -> _TextCosts:
    texts, hashes = section.text_groups, section.hashes
    # A text is hashed as a head (a salted date) and a tail (its labels). Writing out and hashing a
    # head takes about 25 ns. With a seed for each die, a first roll needs several tails.
    heads = np.array([len(text.spellings.choices) * len(text.salts.choices) for text in texts])
    tails = np.array([len(text.labels.choices) for text in texts])
    seed_per_die = np.array([text.labels.seed_per_die for text in texts])
    bits = np.array([text.spellings.bits + text.salts.bits + text.labels.bits for text in texts])
    # Batches with the same texts share their hashing, so each is charged half of it.
    tail_nanoseconds = tails * _hash_nanoseconds(hashes.choices[0]) / 2
    seconds_per_hash = heads * (25 + tail_nanoseconds * np.where(seed_per_die, 4, 1)) / 1e9
    hash_count = len(hashes.choices)
    return _TextCosts(
        hashing_seconds=hash_count * (_OVERHEAD_SECONDS + seconds_per_hash),
        billions_of_hashes=hash_count * heads * tails * np.where(seed_per_die, 2, 1) / 1e9,
        odds=2 ** (bits + hashes.bits),
        labelled=np.array([text.labels is not NO_LABELS for text in texts]),
    )


def _seed_costs(section: _Section) -> _SeedCosts:
    is_unhashed = section.hashes.choices[0] == UNHASHED_TEXT
    nanoseconds, bits, seed_per_die, is_mulberry32 = [], [], [], []
    for constants, steps, configs in section.seed_groups:
        # These are the nanoseconds to test one seed, and to make it. For an unhashed text, rolling
        # the dice is charged as hashing.
        testing = 2 if is_unhashed else _total_nanoseconds(configs)
        making = 2 if constants.seed_per_die else 0.3
        nanoseconds.append(len(constants.choices) * len(steps.choices) * (testing + making))
        bits.append(constants.bits + steps.bits + configs.bits)
        seed_per_die.append(constants.seed_per_die)
        is_mulberry32.append(configs.choices[0]._replace(face="floor") == LIKELIEST_CONFIG)
    odds = 2 ** np.array(bits)
    return _SeedCosts(np.array(nanoseconds), odds, np.array(seed_per_die), np.array(is_mulberry32))


def _hash_nanoseconds(hash_name: str) -> int:
    if hash_name == NO_HASH:
        return 0
    if hash_name == UNHASHED_TEXT:
        return 2000
    works_in_doubles = "lossy" in hash_name or hash_name in UNCUT_VARIANTS.values()
    return 5 if works_in_doubles else 2


@functools.lru_cache(maxsize=256)
def _total_nanoseconds(configs: Group[GeneratorConfig]) -> float:
    return sum(config.nanoseconds_per_seed for config in configs.choices)


# Trying the batches

_SECONDS_PER_JOB = 0.1
_MAX_TEXTS_PER_JOB = 2**19
_MAX_CANDIDATES_PER_JOB = 40
_DICE_AFTER_FIRST_ROLL = 8  # how many more are tested when there is no second date
# Recipes that have matched so far are rows of a table with these columns. _OFFSET, _DIE_FACTOR and
# _FIRST_DIE are a row of a group of constants, and the others are indices of choices.
_SALT, _SPELLING, _LABELS, _OFFSET, _DIE_FACTOR, _FIRST_DIE, _STEPS, _CONFIG = range(8)


class Candidate(NamedTuple):
    """A recipe that deals the first rolls. How the game reseeds later may still be unknown."""

    recipe: Recipe
    seed_per_die: bool = False
    likely_factors: tuple[int, ...] = ()  # to try first, if the game multiplies its counters
    # If a factor gives each die its own seed, these recipes deal dice 2 to 5 of the first roll.
    later_dice: tuple[Recipe, ...] = ()

    def first_roll(self, date: dt.date) -> Faces:
        """Return the date's first roll. It is not right if labels give each die its own seed."""
        if not self.later_dice:
            return self.recipe.stream_faces(date, (((), 5),))
        recipes = [self.recipe, *self.later_dice]
        return tuple(recipe.stream_faces(date, (((), 1),))[0] for recipe in recipes)


def find_candidates(
    inputs: SearchInput,
    batches: Sequence[Batch],
    *,
    first_date_only: bool = False,
    first_stream: Faces = (),
) -> list[Candidate]:
    """Return the recipes in these batches that deal the first rolls, the likeliest first.

    With `first_date_only`, the other dates are ignored, and one die may be wrong. If the first
    date's seed is known, `first_stream` gives its dice, and a recipe must deal those too.
    """
    jobs = list(_split_into_jobs(batches))
    work = functools.partial(_run_job, inputs, first_date_only, first_stream)
    # The first job runs on this thread, so that Ctrl-C can interrupt any compiling.
    candidates = work(jobs[0]) if jobs else []
    with progress("Trying recipes", len(jobs)) as advance:
        for from_job in run_jobs(work, jobs[1:], inputs.workers):
            candidates += from_job
            advance(1)
    return sorted(
        unique(candidates), key=lambda candidate: inputs.prior.recipe_bits(candidate.recipe)
    )


class _SharedTexts:
    """Batches that have the same texts and hashes, so that the hashing is done only once."""

    def __init__(self, batches: list[Batch]) -> None:
        self.batches = batches
        first = batches[0]
        self.spellings, self.salts, self.labels = first.spellings, first.salts, first.labels
        self.hashes = first.hashes
        # How a factor for each die is combined with the seed: "add", "xor", or "" if there is none.
        self.die_factor_step = _die_factor_step(first)
        self.seed_per_die = first.labels.seed_per_die or first.constants.seed_per_die
        # The _STEPS and _CONFIG columns index these, which cover all the batches.
        self.steps = unique(steps for batch in batches for steps in batch.steps.choices)
        self.configs = unique(config for batch in batches for config in batch.configs.choices)
        self.steps_index = {steps: index for index, steps in enumerate(self.steps)}
        self.config_index = {config: index for index, config in enumerate(self.configs)}


class _Job(NamedTuple):
    """About a tenth of a second's work: one hash, on a share of some batches' texts."""

    shared: _SharedTexts
    hash_name: str
    heads: range  # A head is a salt around a spelling, numbered `salt * spelling count + spelling`.

    def find_matches(self, date: dt.date, target: TargetDice, max_wrong: int) -> Ints:
        """Try every recipe of the job, and return a row for each that deals the target."""
        shared = self.shared
        head_numbers = np.arange(self.heads.start, self.heads.stop)
        salt, spelling = np.divmod(head_numbers, len(shared.spellings.choices))
        heads = np.column_stack([salt, spelling, np.zeros_like(salt)])
        hashes = self._hash(date, target.keys, heads, with_every_label=True)
        tables = [np.zeros((0, _CONFIG + 1), np.int64)]
        for batch in shared.batches:
            step_choices, configs = tuple(batch.steps.choices), tuple(batch.configs.choices)
            constants = np.asarray(batch.constants.choices)
            by_stream = self._constants_by_stream(constants, target.keys)
            matches = matching_combinations(
                hashes, by_stream, step_choices, configs, target, max_wrong
            )
            if len(matches.hash):
                label, head = np.divmod(matches.hash, len(heads))
                steps_indices = np.array([shared.steps_index[steps] for steps in step_choices])
                config_indices = np.array([shared.config_index[config] for config in configs])
                columns = [
                    heads[head, :_LABELS],
                    label,
                    constants[matches.constant],
                    steps_indices[matches.steps],
                    config_indices[matches.config],
                ]
                tables.append(np.column_stack(columns))
        return np.concatenate(tables)

    def filter_matches(self, rows: Ints, date: dt.date, target: TargetDice, max_wrong: int) -> Ints:
        """Return the rows whose recipes deal this target too."""
        if not (len(rows) and target.dice):
            return rows
        hashes = self._hash(date, target.keys, rows[:, :_OFFSET], with_every_label=False)
        constants = self._constants_by_stream(rows[:, _OFFSET:_STEPS], target.keys)
        step_choices, configs = self.shared.steps, self.shared.configs
        matches = matching_combinations(
            hashes, constants, step_choices, configs, target, max_wrong, paired=rows[:, _STEPS:]
        )
        return rows[matches.hash]

    def to_candidate(self, row: Sequence[int]) -> Candidate:
        shared = self.shared
        prefix, suffix = shared.salts.choices[row[_SALT]]
        labels = shared.labels.choices[row[_LABELS]]
        keeps_sign = self.hash_name == NO_HASH or self.hash_name in UNCUT_VARIANTS.values()
        default_steps = () if keeps_sign else UNSIGNED
        keys = [(die,) for die in range(5 if shared.die_factor_step else 1)]
        constants = self._constants_by_stream(np.array([row[_OFFSET:_STEPS]]), keys)
        recipes = [
            Recipe(
                shared.spellings.choices[row[_SPELLING]],
                self.hash_name,
                *shared.configs[row[_CONFIG]],
                prefix=prefix,
                suffix=suffix,
                steps=_fill_placeholder(shared.steps[row[_STEPS]], constant) or default_steps,
                labels=labels.texts,
                counter_starts=labels.first,
            )
            for constant in constants[:, 0].tolist()
        ]
        likely_factors = tuple(number for number in (row[_OFFSET], row[_DIE_FACTOR]) if number)
        return Candidate(recipes[0], shared.seed_per_die, likely_factors, tuple(recipes[1:]))

    def _hash(self, date: dt.date, keys: Sequence[Key], rows: Ints, with_every_label: bool) -> Ints:
        """Return the hashes, indexed by [stream, text], for rows of (salt, spelling, labels).

        `with_every_label` hashes all the rows with the first labels, then with the second, and so
        on, in place of each row with its own.
        """
        shared = self.shared
        if self.hash_name == NO_HASH:
            numbers = _date_numbers(shared.spellings, date)[rows[:, _SPELLING]]
            return np.tile(numbers, (len(keys), 1))
        prefixes, suffixes = _salt_tables(shared.salts)
        dates = _date_table(shared.spellings, date)
        join = functools.partial(join_texts, prefixes, dates, suffixes, rows=rows)
        # Without labels every stream has the same text, so one is hashed and then repeated.
        distinct_keys = keys[:1] if shared.labels is NO_LABELS else keys
        tail_tables = [_label_table(shared.labels, key) for key in distinct_keys]
        if with_every_label:
            heads = join(EMPTY_TEXT)
            hashes = [hash_texts(self.hash_name, heads, tails) for tails in tail_tables]
        else:
            hashes = [hash_texts(self.hash_name, join(tails)) for tails in tail_tables]
        return np.repeat(hashes, len(keys) // len(distinct_keys), axis=0)

    def _constants_by_stream(self, constants: Ints, keys: Sequence[Key]) -> Ints:
        """Return what each row of constants puts into each seed, indexed by [stream, row]."""
        offset, die_factor, first_die = constants.T
        if not self.shared.die_factor_step:
            return np.repeat([offset], len(keys), axis=0)
        products = np.array([die_factor * (key[-1] + first_die) for key in keys])
        if self.shared.die_factor_step == "add":
            return np.asarray(offset + products)
        return np.asarray(offset ^ products)


def _die_factor_step(batch: Batch) -> str:
    return batch.constants.combined_by if batch.constants.seed_per_die else ""


def _split_into_jobs(batches: Sequence[Batch]) -> Iterator[_Job]:
    by_texts: dict[object, list[Batch]] = {}
    for batch in batches:
        key = batch.spellings, batch.salts, batch.labels, batch.hashes, _die_factor_step(batch)
        by_texts.setdefault(key, []).append(batch)
    for shared in map(_SharedTexts, by_texts.values()):
        heads = range(len(shared.spellings.choices) * len(shared.salts.choices))
        seconds = sum(batch.seconds for batch in shared.batches)
        seconds_per_head = seconds / len(heads) / len(shared.hashes.choices)
        max_heads = _MAX_TEXTS_PER_JOB // len(shared.labels.choices)
        size = max(1, min(int(_SECONDS_PER_JOB / seconds_per_head), max_heads))
        for hash_name, start in product(shared.hashes.choices, heads[::size]):
            yield _Job(shared, hash_name, heads[start : start + size])


def _run_job(
    inputs: SearchInput, first_date_only: bool, first_stream: Faces, job: _Job
) -> list[Candidate]:
    """Return the job's recipes that deal the first rolls of up to three dates.

    One roll alone lets too many through, so with a single date they must deal its next dice too.
    """
    first_rolls = {
        date: opening_dice(roll, job.shared.seed_per_die)
        for date, roll in inputs.first_rolls.items()
    }
    date = inputs.first_date
    other_dates = [] if first_date_only else list(first_rolls)[1:3]

    rows = job.find_matches(date, first_rolls[date], max_wrong=1 if first_date_only else 0)
    rows = job.filter_matches(rows, date, opening_dice(first_stream), max_wrong=0)
    max_wrong = 1 if len(other_dates) == 2 else 0  # Two more rolls leave room for a mistyped die.
    for other in other_dates:
        rows = job.filter_matches(rows, other, first_rolls[other], max_wrong)
    exact = rows
    if first_date_only:
        exact = job.filter_matches(rows, date, first_rolls[date], max_wrong=0)

    matches = exact
    if len(rows) and not (other_dates or first_stream or job.shared.die_factor_step):
        # One die may be wrong, either in the next dice or in the first roll.
        tables = _filter_by_next_dice(inputs, job, exact, max_wrong=1)
        if first_date_only:
            tables += _filter_by_next_dice(inputs, job, rows, max_wrong=0)
            if job.shared.labels is NO_LABELS:
                # The next dice may come from other seeds, by factors that are not yet known.
                tables.append(exact)
        matches = np.concatenate(tables)
    distinct_rows = unique(map(tuple, matches[: 50 * _MAX_CANDIDATES_PER_JOB].tolist()))
    return [job.to_candidate(row) for row in distinct_rows[:_MAX_CANDIDATES_PER_JOB]]


def _filter_by_next_dice(inputs: SearchInput, job: _Job, rows: Ints, max_wrong: int) -> list[Ints]:
    """Return, for each way to lay out the dice after the first roll, the rows that deal them."""
    label_counts = np.array([len(labels.texts) for labels in job.shared.labels.choices])
    counter_counts = label_counts[rows[:, _LABELS]]
    return [
        job.filter_matches(rows[counter_counts == count], inputs.first_date, target, max_wrong)
        for count, target in _next_dice(inputs, job.shared.seed_per_die)
    ]


@functools.lru_cache(maxsize=4)
def _next_dice(inputs: SearchInput, seed_per_die: bool) -> tuple[tuple[int, TargetDice], ...]:
    """Return each layout's number of counters, and where it puts the dice after the first roll."""
    targets = []
    for layout in LAYOUTS_BY_SEED_PER_DIE[seed_per_die]:
        faces = inputs.faces_by_address(inputs.first_date, layout)
        next_faces = islice(faces.items(), 5, 5 + _DICE_AFTER_FIRST_ROLL)
        targets.append((layout.counter_count, TargetDice.from_faces(next_faces)))
    return unique(targets)


def _fill_placeholder(steps: Steps, constant: int) -> Steps:
    """Return the steps with `constant` for the placeholder, or without that step if it is 0."""
    filled = []
    for step in steps:
        if step.constant != PLACEHOLDER:
            filled.append(step)
        elif constant:
            filled.append(Step(step.name, constant))
    return tuple(filled)


@functools.lru_cache(maxsize=32)
def _salt_tables(group: Group[Salt]) -> tuple[Ints, Ints]:
    prefixes, suffixes = zip(*group.choices, strict=True)
    return text_table(prefixes), text_table(suffixes)


@functools.lru_cache(maxsize=64)
def _date_table(group: Group[Spelling], date: dt.date) -> Ints:
    return text_table([spelling.spell(date) for spelling in group.choices])


@functools.lru_cache(maxsize=64)
def _date_numbers(group: Group[Spelling], date: dt.date) -> Ints:
    return np.array([int(spelling.spell(date)) for spelling in group.choices])


@functools.lru_cache(maxsize=2048)
def _label_table(group: Group[Labels], key: Key) -> Ints:
    """Return the end of the text under each choice of labels, for the stream with this key.

    The key gives the innermost counters. Any outer ones that the labels have are at their start.
    """
    padded_key = (0,) * len(COUNTERS) + key
    tails = []
    for texts, first in group.choices:
        tails.append(counters_text(texts, first, padded_key[len(padded_key) - len(texts) :]))
    return text_table(tails)
