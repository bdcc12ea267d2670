"""A policy's table in a file: NumPy's `.npz`, holding numbers and a JSON header, and no pickle."""

import json
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Ints, frozen
from yacht_sim.base.errors import YachtError, located
from yacht_sim.base.files import PathLike, replacing, to_path
from yacht_sim.base.toml import check_format
from yacht_sim.base.version import __version__
from yacht_sim.game.lattice import KEEPS, ROLLS, allowed_keeps
from yacht_sim.game.rules import Rules
from yacht_sim.strategy.plays import NO_MIXES, Mixes
from yacht_sim.strategy.policy_arrays import PolicyArrays, choice_type
from yacht_sim.strategy.results import read_goal
from yacht_sim.strategy.runmap import RunMap, map_run
from yacht_sim.strategy.states import situation_field
from yacht_sim.strategy.table import Table, policy_arrays_of
from yacht_sim.strategy.totalmap import split

FORMAT = 1
SUFFIX = ".npz"

_KIND = "yacht-sim policy"
_LARGEST = 2**31  # bytes, unpacked


def write_table(table: Table, path: PathLike) -> None:
    policy_arrays = policy_arrays_of(table)
    header = {
        "kind": _KIND,
        "format": FORMAT,
        "version": __version__,
        "name": table.name,
        "rules": table.rules.to_dict(),
        "goals": policy_arrays.map.goals,
    }
    with replacing(path, read_table) as draft, draft.open("wb") as file:
        np.savez_compressed(
            file,
            header=json.dumps(header),
            situations=_situations(policy_arrays.map),
            sheet_of=policy_arrays.keep_table_of,
            sheets=policy_arrays.keep_tables,
            mix_keeps=policy_arrays.mixes.keeps[len(KEEPS) :],
            mix_chances=policy_arrays.mixes.chances[len(KEEPS) :],
        )


def read_table(path: PathLike) -> Table:
    with located(path):
        try:
            with to_path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
                assert arrays.zip
                _require(
                    sum(part.file_size for part in arrays.zip.filelist) < _LARGEST, "too large"
                )
                return _table(arrays)
        except YachtError:
            raise
        except Exception as error:  # NumPy and zipfile raise a dozen kinds at damage
            if not to_path(path).is_file():
                raise YachtError("there is no such file. Check the path.") from None
            raise YachtError(
                f"it is damaged, or is not a saved policy ({error}). Make it again with "
                "save_policy."
            ) from None


def _table(arrays: Any) -> Table:
    header = json.loads(str(arrays["header"]))
    _require(header["kind"] == _KIND, "a file of another kind")
    check_format(header["format"], FORMAT)
    goals = None if header["goals"] is None else tuple(map(read_goal, header["goals"]))
    run_map = split(map_run(Rules(**header["rules"])), goals)
    _require(
        np.array_equal(arrays["situations"], _situations(run_map)), "not its rules' situations"
    )
    keep_tables, keep_table_of, mixes = arrays["sheets"], arrays["sheet_of"], _mixes(arrays)
    _require(
        keep_tables.shape[1:] == (run_map.rules.rerolls, len(ROLLS)), "sheets of the wrong shape"
    )
    _require(
        keep_table_of.shape == (len(run_map),) and _below(keep_table_of, len(keep_tables)),
        "a missing sheet",
    )
    _require(_below(keep_tables, len(mixes.keeps)), "an unknown choice")
    for roll, allowed in enumerate(allowed_keeps()):
        made = np.unique(keep_tables[..., roll])
        _require(allowed[mixes.keeps[made][mixes.chances[made] > 0]].all(), "an illegal keep")
    keep_tables = frozen(keep_tables.astype(choice_type(mixes), order="C"))
    policy_arrays = PolicyArrays(run_map, keep_tables, frozen(keep_table_of.astype(np.intp)), mixes)
    return Table(str(header["name"]), policy_arrays)


def _mixes(arrays: Any) -> Mixes:
    keeps, chances = arrays["mix_keeps"], arrays["mix_chances"].astype(np.float64)
    _require(keeps.shape == chances.shape and _below(keeps, len(KEEPS)), "an unknown keep")
    _require((chances >= 0).all() and np.allclose(chances.sum(axis=1), 1), "impossible chances")
    _require(keeps.shape[1] <= 32, "too wide a mix")
    mixes = NO_MIXES.padded(*keeps.shape)
    mixes.keeps[len(KEEPS) :], mixes.chances[len(KEEPS) :] = keeps, chances
    return Mixes(frozen(mixes.keeps), frozen(mixes.chances))


def _situations(run_map: RunMap) -> Ints:
    """Stored, so that a file does not rest on the order in which we happen to map a run."""
    names, everywhere = ("stage", "plays_left", "score", "total", "relics"), np.arange(len(run_map))
    return np.column_stack([situation_field(run_map, name, everywhere) for name in names])


def _below(numbers: Ints, count: int) -> bool:
    return numbers.dtype.kind in "iu" and bool(((numbers >= 0) & (numbers < count)).all())


def _require(sound: object, fault: str) -> None:
    if not sound:
        raise ValueError(fault)
