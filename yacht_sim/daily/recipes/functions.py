"""A user's own generator, in Python or in JavaScript. Only the user can name one, never a file."""

import datetime as dt
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Floats
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import read_bytes, to_path
from yacht_sim.base.user_code import load_function
from yacht_sim.daily.recipes.draw_source import DrawSource
from yacht_sim.daily.recipes.layout import Layout, Streams

SETTINGS = ("counters", "kept_dice_draw", "relics", "relic_order", "running_on")

_NAMES_CODE = re.compile(r"(.+\.(py|[cm]?js))(?::([\w$]+))?", re.IGNORECASE)
_NODE_SECONDS = 30


class Function(DrawSource):
    """A supply whose outputs are the draws that a function gives for a date and its counters."""

    name: str

    @property
    def settings(self) -> Mapping[str, Any]:
        """What the function's attributes say of the layout."""
        raise NotImplementedError

    def ask(self, date: dt.date, streams: Streams) -> list[list[Any]]:
        raise NotImplementedError

    def outputs(self, date: dt.date, streams: Streams) -> Floats:
        outputs: list[float] = []
        for draws, (_, count) in zip(self.ask(date, streams), streams, strict=True):
            for number, draw in enumerate(draws, 1):
                if isinstance(draw, bool) or not isinstance(draw, Real) or not 0 <= float(draw) < 1:
                    raise YachtError(
                        f"{self.name} gave {draw!r} as draw {number} of {date}. A draw is a number "
                        "from 0 up to but not including 1; divide a raw output by its modulus."
                    )
            outputs += draws + [np.nan] * (count - len(draws))
        if np.isnan(outputs).all():
            raise YachtError(f"{self.name} gave no draws for {date}. It must yield them.")
        return np.array(outputs, np.float64)

    def basis(self, layout: Layout) -> str:
        return f"These dice come from {self.name}, taking it that {layout.keeping}."


@dataclass(frozen=True)
class PythonFunction(Function):
    name: str
    function: Callable[..., Any]

    @property
    def settings(self) -> Mapping[str, Any]:
        return {key: getattr(self.function, key) for key in SETTINGS if hasattr(self.function, key)}

    def ask(self, date: dt.date, streams: Streams) -> list[list[Any]]:
        try:
            return [_take(self.function(date, *key), count) for key, count in streams]
        except (Exception, SystemExit) as error:
            raise YachtError(
                f"{self.name} raised {type(error).__name__}: {error} for {date}. It must take a "
                "date and yield draws from 0 up to 1."
            ) from error


@dataclass(frozen=True)
class NodeFunction(Function):
    name: str
    path: Path
    function: str

    @property
    def settings(self) -> Mapping[str, Any]:
        return dict(self._run(settings=SETTINGS))

    def ask(self, date: dt.date, streams: Streams) -> list[list[Any]]:
        return list(self._run(date=str(date), streams=streams))

    def _run(self, **request: object) -> Any:
        node = shutil.which("node")
        if node is None:
            raise YachtError(f"{self.name} needs Node. Install it, or port the function to Python.")
        try:
            done = subprocess.run(
                [node, Path(__file__).with_name("ask.cjs"), self.path, self.function],
                input=json.dumps(request),
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                env=os.environ | {"TZ": "UTC"},  # so that local and UTC methods name one day
                timeout=_NODE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise YachtError(
                f"{self.name} gave no answer in {_NODE_SECONDS} seconds. It must yield its draws "
                "one at a time."
            ) from None
        printed, _, answer = done.stdout.rstrip().rpartition("\n")
        sys.stderr.write(printed + done.stderr)
        reply = json.loads(answer) if answer.startswith('{"yacht_sim"') else {}
        if "answer" not in reply:
            cause = reply.get("error", "Node stopped before it answered")
            raise YachtError(f"{self.name} failed: {cause}. Check its name and its code.")
        return reply["answer"]


def _take(draws: Any, count: int) -> list[Any]:
    """From an iterable, or from a function that gives the next draw each time."""
    return list(islice(iter(draws, None) if callable(draws) else draws, count))


def names_code(source: object) -> bool:
    return isinstance(source, str | Path) and bool(_NAMES_CODE.fullmatch(str(source).strip()))


def load_generator(source: Any) -> Function:
    """From a callable, `mine.py:draws` or `mine.js:draws`. The name is `draws` unless given."""
    if callable(source):
        return PythonFunction(getattr(source, "__name__", "the source function"), source)
    named = _NAMES_CODE.fullmatch(str(source).strip())
    assert named
    path, function = named[1], named[3] or "draws"
    if named[2].lower() == "py":
        loaded = load_function(path, function, "date", YachtError)
        return PythonFunction(f"{path}:{function}", loaded)
    read_bytes(path, 1)  # for the usual error if it is not there
    return NodeFunction(f"{path}:{function}", to_path(path).resolve(), function)
