"""Take a day's draws from the user's own function, written in Python or in JavaScript.

This is for a user who knows how the game computes its dice. The function is called with the date.
If the game takes a new seed during a run, the function is called once for each seed, and also gets
the counters that go into that seed, such as the stage and the play, each from 0. It gives the
draws, which are random numbers from 0 up to 1, as an iterable or as a function that returns the
next one:

    def draws(date):
        return random.Random(date.toordinal()).random

The user passes the function itself, or names it as `mine.py:draws` or `mine.js:draws`. Only the
user may name one. A source file or a record never can, because opening it would then run code.
"""

import datetime as dt
import json
import os
import re
import shutil
import subprocess
import sys
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import read_bytes, to_path
from yacht_sim.base.user_code import load_function
from yacht_sim.daily.recipes.draw_source import UNKNOWN_FACE, DrawSource
from yacht_sim.daily.recipes.layout import Layout, Streams

# The user states the layout by setting these attributes on the function.
_SETTING_NAMES = ("counters", "kept_dice_draw", "relics", "relic_order", "running_on")

_CODE_REFERENCE = re.compile(
    r"(?P<path>.+\.(?P<extension>py|[cm]?js))(?::(?P<function>[\w$]+))?", re.IGNORECASE
)
_NODE_SCRIPT = Path(__file__).with_name("ask.cjs")
_NODE_TIMEOUT_SECONDS = 30
_REPLY_PREFIX = '{"yacht_sim"'  # tells the script's reply from a line that the user's code printed


class UserFunction(DrawSource):
    """A source whose raw outputs are the draws that a user's function gives."""

    name: str  # what messages call it

    @property
    @abstractmethod
    def settings(self) -> Mapping[str, Any]:
        """The layout settings that the user has set as attributes of the function."""

    @abstractmethod
    def call(self, date: dt.date, streams: Streams) -> list[list[Any]]:
        """Call the function for each stream, and return the values that it gives, unchecked."""

    def outputs(self, date: dt.date, streams: Streams) -> Floats:
        outputs: list[float] = []
        for draws, (_, count) in zip(self.call(date, streams), streams, strict=True):
            self._check_draws(draws, date)
            outputs += draws
            outputs += [np.nan] * (count - len(draws))  # the function may stop early
        if np.isnan(outputs).all():
            raise YachtError(f"{self.name} gave no draws for {date}. It must yield them.")
        return np.array(outputs, np.float64)

    def draws(self, outputs: Floats) -> Floats:
        return outputs

    def faces(self, outputs: Floats) -> Ints:
        return np.asarray(np.nan_to_num(np.floor(outputs * 6) + 1, nan=UNKNOWN_FACE), np.uint8)

    def describe_origin(self, layout: Layout) -> str:
        return f"These dice come from {self.name}, taking it that {layout.keeping_description}."

    def _check_draws(self, draws: list[Any], date: dt.date) -> None:
        for number, draw in enumerate(draws, 1):
            is_number = isinstance(draw, Real) and not isinstance(draw, bool)
            if not (is_number and 0 <= float(draw) < 1):
                raise YachtError(
                    f"{self.name} gave {draw!r} as draw {number} of {date}. A draw is a number "
                    "from 0 up to but not including 1; divide a raw output by its modulus."
                )


@dataclass(frozen=True)
class PythonFunction(UserFunction):
    """A Python function, which is called in this process."""

    name: str
    function: Callable[..., Any]

    @property
    def settings(self) -> Mapping[str, Any]:
        function = self.function
        return {name: getattr(function, name) for name in _SETTING_NAMES if hasattr(function, name)}

    def call(self, date: dt.date, streams: Streams) -> list[list[Any]]:
        try:
            return [_take_draws(self.function(date, *key), count) for key, count in streams]
        except (Exception, SystemExit) as error:
            raise YachtError(
                f"{self.name} raised {type(error).__name__}: {error} for {date}. It must take a "
                "date and yield draws from 0 up to 1."
            ) from error


@dataclass(frozen=True)
class NodeFunction(UserFunction):
    """A JavaScript function. Each request runs `ask.cjs` in a new Node process to call it."""

    name: str
    path: Path
    function_name: str

    @property
    def settings(self) -> Mapping[str, Any]:
        return dict(self._ask_node({"settings": _SETTING_NAMES}))

    def call(self, date: dt.date, streams: Streams) -> list[list[Any]]:
        return list(self._ask_node({"date": str(date), "streams": streams}))

    def _ask_node(self, request: dict[str, object]) -> Any:
        """Return the answer to a request, and pass on to stderr what the user's code printed."""
        process = self._run_node(request)
        printed, _, last_line = process.stdout.rstrip().rpartition("\n")
        sys.stderr.write(printed + process.stderr)
        reply = json.loads(last_line) if last_line.startswith(_REPLY_PREFIX) else {}
        if "answer" not in reply:
            cause = reply.get("error", "Node stopped before it answered")
            raise YachtError(f"{self.name} failed: {cause}. Check its name and its code.")
        return reply["answer"]

    def _run_node(self, request: dict[str, object]) -> subprocess.CompletedProcess[str]:
        node = shutil.which("node")
        if node is None:
            raise YachtError(f"{self.name} needs Node. Install it, or port the function to Python.")
        try:
            return subprocess.run(
                [node, _NODE_SCRIPT, self.path, self.function_name],
                input=json.dumps(request),
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                env=os.environ | {"TZ": "UTC"},  # so that getDate and getUTCDate agree
                timeout=_NODE_TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise YachtError(
                f"{self.name} gave no answer in {_NODE_TIMEOUT_SECONDS} seconds. It must yield its "
                "draws one at a time."
            ) from None


def _take_draws(stream: Any, count: int) -> list[Any]:
    """Return up to `count` draws from an iterable, or from a function that gives one per call."""
    if callable(stream):
        stream = iter(stream, None)
    return list(islice(stream, count))


def is_code_reference(source: object) -> bool:
    """Return whether `source` names a Python or JavaScript file, or a function in one."""
    return isinstance(source, str | Path) and bool(_CODE_REFERENCE.fullmatch(str(source).strip()))


def load_user_function(source: Any) -> UserFunction:
    """Wrap a callable, or load the function named by text such as `mine.js:draws`.

    If the text names only a file, the function is taken to be called `draws`.
    """
    if callable(source):
        return PythonFunction(getattr(source, "__name__", "the source function"), source)

    reference = _CODE_REFERENCE.fullmatch(str(source).strip())
    assert reference
    path = reference["path"]
    function_name = reference["function"] or "draws"
    name = f"{path}:{function_name}"
    if reference["extension"].lower() == "py":
        return PythonFunction(name, load_function(path, function_name, "date", YachtError))
    read_bytes(path, 1)  # raises the usual error if the file cannot be read
    return NodeFunction(name, to_path(path).resolve(), function_name)
