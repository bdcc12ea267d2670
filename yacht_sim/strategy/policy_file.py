"""Write a policy's table to a file, and read it back.

A situation is where a run stands as a play begins: its stage, plays left, score and relics. Each
has a keep table, which gives the policy's choice for every roll and number of rerolls left. A
choice number below 462 is an index into `KEEPS`. A higher one is a mix, a random pick among keeps,
which has a slot for each keep.

The file is a NumPy `.npz` archive. It holds no pickles, so reading one cannot run code.

    header       JSON with the file's kind and format, and the policy's name, rules and goals
    situations   a row for each situation: its stage, plays left, score, total and relics
    sheets       the distinct keep tables, as choice numbers by [table, rerolls left - 1, roll]
    sheet_of     for each situation, its index in `sheets`
    mix_keeps    by [mix, slot], the keeps of each random choice; mix m is choice number 462 + m
    mix_chances  by [mix, slot], the chances of those keeps

The compiled loops that use these arrays do not check bounds, so every number is checked as the file
is read.
"""

import json
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Ints, make_read_only
from yacht_sim.base.errors import YachtError, prefix_errors
from yacht_sim.base.files import PathLike, replace_atomically, to_path
from yacht_sim.base.toml import check_format_version
from yacht_sim.base.version import __version__
from yacht_sim.game.lattice import KEEPS, ROLLS, allowed_keeps
from yacht_sim.game.rules import Rules
from yacht_sim.strategy.policy_arrays import PolicyArrays, choice_dtype
from yacht_sim.strategy.results import read_goal
from yacht_sim.strategy.runmap import RunMap, map_run
from yacht_sim.strategy.single_play import NO_MIXES, Mixes
from yacht_sim.strategy.states import situation_field
from yacht_sim.strategy.table import Table, policy_arrays_of
from yacht_sim.strategy.totalmap import split_by_total

FORMAT = 1
SUFFIX = ".npz"

_KIND = "yacht-sim policy"
_MAX_UNPACKED_BYTES = 2**31
_MAX_KEEPS_IN_MIX = 32  # Five dice have no more subsets than this.


def write_table(table: Table, path: PathLike) -> None:
    policy = policy_arrays_of(table)
    header = {
        "kind": _KIND,
        "format": FORMAT,
        "version": __version__,
        "name": table.name,
        "rules": table.rules.to_dict(),
        "goals": policy.map.goals,
    }
    with replace_atomically(path, read_table) as draft, draft.open("wb") as file:
        np.savez_compressed(
            file,
            header=json.dumps(header),
            situations=_situation_rows(policy.map),
            sheet_of=policy.keep_table_of,
            sheets=policy.keep_tables,
            mix_keeps=policy.mixes.keeps[len(KEEPS) :],
            mix_chances=policy.mixes.chances[len(KEEPS) :],
        )


def read_table(path: PathLike) -> Table:
    """Return the table in a file, or raise a `YachtError` if the file is missing or unsound."""
    with prefix_errors(path):
        try:
            with to_path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
                assert archive.zip
                unpacked_bytes = sum(member.file_size for member in archive.zip.filelist)
                _require(unpacked_bytes < _MAX_UNPACKED_BYTES, "too large")
                return _read_archive(archive)
        except YachtError:
            raise
        except Exception as error:  # NumPy and zipfile raise many kinds of error for damaged files.
            if not to_path(path).is_file():
                raise YachtError("there is no such file. Check the path.") from None
            raise YachtError(
                f"it is damaged, or is not a saved policy ({error}). Make it again with "
                "save_policy."
            ) from None


def _read_archive(archive: Any) -> Table:
    header = json.loads(str(archive["header"]))
    _require(header["kind"] == _KIND, "a file of another kind")
    check_format_version(header["format"], FORMAT)

    goals = None if header["goals"] is None else tuple(map(read_goal, header["goals"]))
    run_map = split_by_total(map_run(Rules(**header["rules"])), goals)
    same_situations = np.array_equal(archive["situations"], _situation_rows(run_map))
    _require(same_situations, "not its rules' situations")

    keep_tables = archive["sheets"]
    keep_table_of = archive["sheet_of"]
    mixes = _read_mixes(archive)
    table_shape = (run_map.rules.rerolls, len(ROLLS))
    _require(keep_tables.shape[1:] == table_shape, "sheets of the wrong shape")
    _require(keep_table_of.shape == (len(run_map),), "a missing sheet")
    _require(_are_indices(keep_table_of, len(keep_tables)), "a missing sheet")
    _check_choices(keep_tables, mixes)

    policy = PolicyArrays(
        run_map,
        make_read_only(keep_tables.astype(choice_dtype(mixes), order="C")),
        make_read_only(keep_table_of.astype(np.intp)),
        mixes,
    )
    return Table(str(header["name"]), policy)


def _read_mixes(archive: Any) -> Mixes:
    """Return the file's mixes, after the rows for the plain keeps, which it does not store."""
    keeps = archive["mix_keeps"]
    chances = archive["mix_chances"].astype(np.float64)
    _require(keeps.shape == chances.shape and _are_indices(keeps, len(KEEPS)), "an unknown keep")
    _require((chances >= 0).all() and np.allclose(chances.sum(axis=1), 1), "impossible chances")
    _require(keeps.shape[1] <= _MAX_KEEPS_IN_MIX, "too wide a mix")
    mixes = NO_MIXES.padded(*keeps.shape)
    mixes.keeps[len(KEEPS) :] = keeps
    mixes.chances[len(KEEPS) :] = chances
    return Mixes(make_read_only(mixes.keeps), make_read_only(mixes.chances))


def _check_choices(keep_tables: Ints, mixes: Mixes) -> None:
    """Check that every choice exists, and keeps only dice that its roll shows."""
    _require(_are_indices(keep_tables, len(mixes.keeps)), "an unknown choice")
    for roll, is_allowed in enumerate(allowed_keeps()):
        choices = np.unique(keep_tables[..., roll])
        possible_keeps = mixes.keeps[choices][mixes.chances[choices] > 0]
        _require(is_allowed[possible_keeps].all(), "an illegal keep")


def _situation_rows(run_map: RunMap) -> Ints:
    """Return a row of fields for each situation.

    A file stores these, so that it is refused, and not misread, if the map's order ever changes.
    """
    fields = ("stage", "plays_left", "score", "total", "relics")
    situations = np.arange(len(run_map))
    return np.column_stack([situation_field(run_map, name, situations) for name in fields])


def _are_indices(numbers: Ints, length: int) -> bool:
    """Return whether all the numbers are integers from 0 to `length - 1`."""
    return numbers.dtype.kind in "iu" and bool(((numbers >= 0) & (numbers < length)).all())


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
