"""The game as a finite Markov decision process: its states, transitions and rewards, in arrays.

The process has two levels. Within a play, the state is the dice and the rerolls left, and the
action is which dice to keep. That level is the same in every play, and `game.lattice` lists it.
All that a play passes on to the rest of the run is the hand that it ends on. This module builds
the level between plays, the run map:

- The states are called nodes. A node is either a situation (the stage, plays left, stage score and
  relics as a play begins), or the end of a stage, cleared or lost.
- The actions are the keeps made during the play. They decide how likely each of the nine hands is.
- The transition is fixed once the hand is known, and the array `RunMap.successors` holds it. From
  a cleared stage, the relic that is drawn decides which situation starts the next stage.
- The reward is the points that the hand adds to the run's total, which `RunMap.gains` holds.
- The terminal states are a lost stage and a cleared last stage.

A policy picks a keep at each decision, and a node's value is what a run can expect from there on
under that policy. The process has no cycles, so values follow by backward induction: the Bellman
equation gives each node's value from those of its successors, in one pass from the end of the run.

The situations are numbered first, then the cleared ends, then the lost ends. They are grouped by
stage entry, which is a stage together with the relics held on entering it. A hand always leads to
a higher node, and a clear to a later stage entry.

For example, one stage with a target of 2 and two plays has three situations. Node 3 is then the
cleared stage, and node 4 the lost one.

>>> from yacht_sim import Rules
>>> run_map = map_run(Rules(targets=[2], plays=2))
>>> [(situation.plays_left, situation.score) for situation in run_map.situations]
[(2, 0), (1, 0), (1, 1)]
>>> hands = [HANDS.index(name) for name in ("chance", "one_pair", "two_pair")]
>>> run_map.gains[0, hands].tolist()
[0, 1, 2]
>>> run_map.successors[:, hands].tolist()
[[1, 2, 3], [4, 4, 3], [4, 3, 3]]
"""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from yacht_sim.base.arrays import Flags, Floats, Ints, make_read_only
from yacht_sim.base.errors import YachtError
from yacht_sim.game.dice import Dice
from yacht_sim.game.hands import HANDS
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.limits import MAX_DECISIONS, MAX_SCORE, MAX_SITUATIONS
from yacht_sim.game.relics import min_relic_set_count
from yacht_sim.game.rules import Rules, check_total, hand_of_roll
from yacht_sim.game.state import State, TrackedTotal, situation_of
from yacht_sim.game.transition import (
    ScoredHand,
    Situation,
    next_stage,
    opening_situation,
    points_needed,
    score_hand,
    take_relic,
)

_EVERY_HAND = np.arange(len(HANDS))


class RelicBranch(NamedTuple):
    """One relic that clearing a stage can earn, and where it leads."""

    relic: int | None  # its multiplier, or None if the clear earns no relic
    chance: float
    stage_entry: int  # an index into `RunMap.stage_entries`


class StageEntry(NamedTuple):
    """A stage, entered with certain relics."""

    start: Situation
    span: slice  # the nodes of its situations, on a map that is not split by the run's total
    branches: tuple[RelicBranch, ...]  # empty in the last stage


class StageNodes(NamedTuple):
    """The nodes of one stage, in groups that backward induction can handle one at a time."""

    clears: Ints  # its cleared ends, as rows of `RunMap.next_entries`
    layers: list[Ints]  # its situations, grouped by plays left, fewest first


@dataclass(frozen=True, eq=False)
class RunMap:
    """Every node that a run can reach, and the transitions between them.

    Its length is the number of situations. A "clear" is the index of a cleared end among the
    cleared ends, so its node is `len(run_map) + clear`.

    The run's total is not part of a node, as that would make the map thousands of times larger.
    Where it matters, the subclass `totalmap.TotalMap` splits each node by total. The members
    `base`, `goals`, `base_node` and `totals` let callers treat both kinds of map alike.
    """

    rules: Rules
    stage_entries: tuple[StageEntry, ...]  # in order of stage
    stage_entry_of: Ints  # for each node, the index of its stage entry
    plays_left: Ints  # for each situation, the plays left in the stage, counting this one
    scores: Ints  # for each situation, the score so far in the stage
    successors: Ints  # by [situation, hand], the node that scoring the hand leads to
    gains: Ints  # by [situation, hand], what the hand adds to the total, with any bonus
    hand_of_roll: Ints  # for each of the 252 sorted rolls, the index of its hand in `HANDS`
    next_entries: Ints  # by [clear, relic branch], the node at which the next stage starts
    next_chances: Floats  # by [clear, relic branch], the branch's chance; rows are padded with 0

    def __len__(self) -> int:
        return len(self.successors)

    @property
    def base(self) -> "RunMap":
        """The map before any split by the run's total."""
        return self

    @property
    def goals(self) -> tuple[int, ...] | None:
        """The goal totals that the map was split for, or None if it keeps every total apart."""
        return ()

    @functools.cached_property
    def base_node(self) -> Ints:
        """For each node, the node of `base` that it was split from."""
        return np.arange(self.node_count)

    @functools.cached_property
    def totals(self) -> Ints:
        """For each node, the run's total there. It is 0 throughout a map that is not split."""
        return np.zeros(self.node_count, np.int64)

    @property
    def node_count(self) -> int:
        return len(self.stage_entry_of)

    @property
    def cleared_nodes(self) -> slice:
        """The nodes at which a stage has just been cleared."""
        return slice(len(self), len(self) + len(self.next_entries))

    @property
    def lost_nodes(self) -> slice:
        """The nodes at which the run has been lost."""
        return slice(self.cleared_nodes.stop, self.node_count)

    @functools.cached_property
    def stage_of(self) -> Ints:
        """For each node, its stage, from 1."""
        stages = np.array([entry.start.stage for entry in self.stage_entries])
        return stages[self.stage_entry_of]

    @functools.cached_property
    def is_won(self) -> Flags:
        """For each node, whether it is a clear of the last stage."""
        flags = np.zeros(self.node_count, bool)
        flags[self.cleared_nodes] = self.stage_of[self.cleared_nodes] == self.rules.stages
        return flags

    @functools.cached_property
    def is_terminal(self) -> Flags:
        """For each node, whether the run ends there, won or lost."""
        flags = self.is_won.copy()
        flags[self.lost_nodes] = True
        return flags

    @functools.cached_property
    def multipliers(self) -> Ints:
        """For each situation, the product of the relics held."""
        multipliers = np.array([entry.start.multiplier for entry in self.stage_entries])
        return multipliers[self.stage_entry_of[: len(self)]]

    @functools.cached_property
    def needed(self) -> Ints:
        """For each situation, the hand points, before the multiplier, that reach the target."""
        stages = self.stage_of[: len(self)]
        return np.asarray(points_needed(self.rules, stages, self.scores, self.multipliers))

    @functools.cached_property
    def situations(self) -> list[Situation]:
        """Every situation, in the order of their nodes."""
        entry_numbers = self.stage_entry_of[: len(self)].tolist()
        starts = [self.stage_entries[number].start for number in entry_numbers]
        rows = zip(starts, self.plays_left.tolist(), self.scores.tolist(), strict=True)
        return [
            Situation(start.stage, plays_left, score, start.multiplier, start.relics)
            for start, plays_left, score in rows
        ]

    @functools.cached_property
    def index(self) -> dict[Situation, int]:
        """The node of each situation."""
        return {situation: node for node, situation in enumerate(self.situations)}

    @functools.cached_property
    def max_future_gain(self) -> Ints:
        """For each node, an upper bound on the points that a run can still gain from there."""
        most = np.zeros(self.node_count, np.int64)
        for clears, layers in self.stages_in_reverse():
            is_branch = self.next_chances[clears] > 0
            after_branch = np.where(is_branch, most[self.next_entries[clears]], 0)
            most[len(self) + clears] = after_branch.max(axis=1)
            for layer in layers:
                most[layer] = (self.gains[layer] + most[self.successors[layer]]).max(axis=1)
        return most

    def node_of(self, situation: Situation, total: int) -> int | None:
        """Return the node of a situation with this run total, or None if no run reaches it."""
        return self.index.get(situation)

    def node_of_state(self, state: State) -> int | None:
        """Return the node of a state's situation, or None if no run reaches it."""
        # A state records whether its total was read. Only a split map may read it, or else every
        # policy that is built on a table would seem to depend on the total.
        total = 0 if self.base is self else state.total
        return self.node_of(situation_of(state), total)

    def containing_situations(self, finer: "RunMap") -> Ints:
        """For each situation of `finer`, return the situation of this map that contains it.

        `finer` must have the same base map, and be split at least as far as this one.
        """
        return finer.base_node[: len(finer)]

    def situation(self, node: int) -> Situation:
        return self.base.situations[self.base_node.item(node)]

    def total(self, node: int) -> TrackedTotal:
        """Return the run's total for a `State` at this node. It is blank unless this is split."""
        if self.base is self:
            return TrackedTotal()
        return TrackedTotal(self.totals.item(node), matters=True)

    def states(self, node: int, rerolls_left: int, rolls: Iterable[Dice] = ROLLS) -> list[State]:
        """Return the `State` that a policy sees at this node, for each of `rolls`."""
        situation = self.situation(node)
        total = self.total(node)
        return [State(dice, rerolls_left, *situation, self.rules, total) for dice in rolls]

    def state(self, node: int, rerolls_left: int, roll: int) -> State:
        """Return the `State` that a policy sees at this node, for the roll `ROLLS[roll]`."""
        return self.states(node, rerolls_left, [ROLLS[roll]])[0]

    def stages_in_reverse(self) -> Iterator[StageNodes]:
        """Yield the nodes of each stage, last stage first, in the order of backward induction."""
        first_stage = self.stage_entries[0].start.stage
        stages = range(first_stage, self.rules.stages + 2)  # one extra, to bound the last stage
        first_situations = np.searchsorted(self.stage_of[: len(self)], stages).tolist()
        first_clears = np.searchsorted(self.stage_of[self.cleared_nodes], stages).tolist()
        for offset in reversed(range(len(stages) - 1)):
            start, stop = first_situations[offset : offset + 2]
            plays_left = self.plays_left[start:stop]
            layers = [start + np.flatnonzero(plays_left == left) for left in np.unique(plays_left)]
            yield StageNodes(np.arange(first_clears[offset], first_clears[offset + 1]), layers)


def map_run(rules: Rules, start: Situation | None = None) -> RunMap:
    """Return the map of a whole run, or of the rest of a run from `start`. Maps are cached."""
    return build_run_map(rules, start or opening_situation(rules))


@functools.lru_cache(maxsize=16)
def build_run_map(rules: Rules, start: Situation) -> RunMap:
    """Build the map of every node that can follow `start`, which becomes node 0."""
    limit = max_situations(rules)
    starts, branches = _find_stage_entries(rules, start, limit)
    entry_numbers = np.arange(len(starts))

    search = _SituationSearch(rules, starts)
    keys = search.find_all_keys(limit)  # A situation's node is its position in these sorted keys.
    entry_of_situation, plays_left, scores = search.unpack(keys)

    scored, next_keys = search.score_every_hand(keys)
    # The cleared ends follow the situations, one for each stage entry, and then come the lost ends.
    cleared_node = len(keys) + entry_of_situation[:, None]
    end_node = np.where(scored.lost, cleared_node + len(starts), cleared_node)
    next_nodes = np.where(scored.cleared | scored.lost, end_node, keys.searchsorted(next_keys))

    bounds = entry_of_situation.searchsorted(np.arange(len(starts) + 1)).tolist()
    stage_entries = tuple(
        StageEntry(starts[number], slice(bounds[number], bounds[number + 1]), branches[number])
        for number in range(len(starts))
    )
    next_entries, next_chances = _branch_arrays(stage_entries)
    run_map = RunMap(
        rules,
        stage_entries,
        # Each stage entry has one cleared end and one lost end, which follow the situations.
        make_read_only(np.concatenate([entry_of_situation, entry_numbers, entry_numbers])),
        make_read_only(plays_left),
        make_read_only(scores),
        make_read_only(next_nodes.astype(np.uint32)),
        make_read_only(scored.gain + scored.bonus),
        hand_of_roll(rules),
        next_entries,
        next_chances,
    )
    # Refuse rules whose totals could pass the limit. A quick overestimate of the highest total
    # usually shows that they cannot, so the slower `max_future_gain` is seldom needed.
    if int(run_map.gains.max()) * rules.stages * rules.plays > MAX_SCORE:
        check_total(run_map.max_future_gain[0])
    return run_map


def max_situations(rules: Rules) -> int:
    """Return the most situations that a map of these rules is allowed to have."""
    decisions_per_situation = len(ROLLS) * max(rules.rerolls, 1)
    return min(MAX_SITUATIONS, MAX_DECISIONS // decisions_per_situation)


def pair_keys(first: Any, second: Any) -> Any:
    """Pack pairs of whole numbers into keys that sort by the first and then by the second.

    The keys are complex numbers, which NumPy sorts and searches in that order. No integer type is
    wide enough for both a node and a score.
    """
    return first + 1j * second


def unpair_keys(keys: Any) -> tuple[Ints, Ints]:
    """Return the two arrays of whole numbers that `pair_keys` packed."""
    return keys.real.astype(np.int64), keys.imag.astype(np.int64)


class _SituationSearch:
    """A breadth-first search for the situations of all stage entries at once.

    Each situation is held as a key that sorts by stage entry, then by plays used, then by score.
    """

    def __init__(self, rules: Rules, starts: list[Situation]) -> None:
        self.rules = rules
        rows = [(start.stage, start.plays_left, start.score, start.multiplier) for start in starts]
        self.stages, plays_left, scores, self.multipliers = np.array(rows).T
        self.start_keys = self.pack(np.arange(len(starts)), plays_left, scores)

    def pack(self, entry_numbers: Ints, plays_left: Ints, scores: Ints) -> Any:
        plays_used = self.rules.plays - plays_left
        return pair_keys(entry_numbers * self.rules.plays + plays_used, scores)

    def unpack(self, keys: Any) -> tuple[Ints, Ints, Ints]:
        """Return the stage entry, the plays left and the score of each key."""
        entries_and_plays, scores = unpair_keys(keys)
        entry_numbers, plays_used = np.divmod(entries_and_plays, self.rules.plays)
        return entry_numbers, self.rules.plays - plays_used, scores

    def score_every_hand(self, keys: Any) -> tuple[ScoredHand, Any]:
        """Return, by [situation, hand], what scoring does and the next key if the stage goes on."""
        entry_numbers, plays_left, scores = self.unpack(keys[:, None])
        stages = self.stages[entry_numbers]
        multipliers = self.multipliers[entry_numbers]
        scored = score_hand(self.rules, stages, plays_left, scores, multipliers, _EVERY_HAND)
        return scored, self.pack(entry_numbers, scored.plays_left, scored.score)

    def find_all_keys(self, limit: int) -> Any:
        """Return the sorted keys of all reachable situations, and refuse more than `limit`."""
        layers = [self.start_keys]
        while len(layers[-1]):
            scored, next_keys = self.score_every_hand(layers[-1])
            stage_goes_on = ~(scored.cleared | scored.lost)
            layers.append(np.unique(next_keys[stage_goes_on]))
            _check_size(sum(map(len, layers)), limit)
        return np.unique(np.concatenate(layers))


def _find_stage_entries(
    rules: Rules, start: Situation, limit: int
) -> tuple[list[Situation], list[tuple[RelicBranch, ...]]]:
    """Return the first situation of every stage entry, and the relic branches out of each."""
    _check_size(min_relic_set_count(rules.relics, start.relics, rules.stages - start.stage), limit)
    starts = [start]
    number_of = {start: 0}
    all_branches = []
    for entry_start in starts:  # The list grows as relics lead to new stage entries.
        branches = []
        for relic, chance, next_start in _next_stage_starts(rules, entry_start):
            if next_start not in number_of:
                number_of[next_start] = len(starts)
                starts.append(next_start)
            branches.append(RelicBranch(relic, chance, number_of[next_start]))
        all_branches.append(tuple(branches))
        _check_size(len(starts), limit)
    return starts, all_branches


def _next_stage_starts(rules: Rules, start: Situation) -> list[tuple[int | None, float, Situation]]:
    """List each relic that clearing this stage can earn, its chance, and the next stage's start."""
    if start.stage == rules.stages:
        return []
    next_start = next_stage(rules, start)
    chances = rules.relics.chances(start.relics)
    if not chances:
        return [(None, 1.0, next_start)]
    return [(relic, chance, take_relic(next_start, relic)) for relic, chance in chances.items()]


def _branch_arrays(stage_entries: tuple[StageEntry, ...]) -> tuple[Ints, Floats]:
    """Return each relic branch's next node and chance, by [stage entry, branch], padded with 0."""
    most_branches = max(len(entry.branches) for entry in stage_entries)
    shape = (len(stage_entries), max(most_branches, 1))
    nodes = np.zeros(shape, np.uint32)
    chances = np.zeros(shape)
    for row, entry in enumerate(stage_entries):
        for column, branch in enumerate(entry.branches):
            nodes[row, column] = stage_entries[branch.stage_entry].span.start
            chances[row, column] = branch.chance
    return make_read_only(nodes), make_read_only(chances)


def _check_size(situation_count: int, limit: int) -> None:
    if situation_count > limit:
        raise YachtError(
            f"these rules have more than {limit:,} situations, which is the limit. "
            "Use fewer stages, plays or kinds of relic, or lower targets."
        )
