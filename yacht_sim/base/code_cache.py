"""Compiled code on disk. Whatever goes wrong with it, the function is simply compiled again.

Numba's own files trust their contents, and have an index that can come to point at other code.
Here each signature has one file, which is used only if its checksum holds. That covers the
function's source file too, so old code can never pass for new.
"""

import functools
import hashlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize

_DIGEST = 32  # bytes
_SETTING = sys.version, numba.__version__, numba.config.BOUNDSCHECK

# Processes that are filling the cache, by the module that each is compiling.
helpers: dict[str, subprocess.Popen[bytes]] = {}


class CodeCache(caching.FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _CacheFiles(Path(self.cache_path), function)
        self.module = function.__module__

    @property
    def empty(self) -> bool:
        return not any(self._cache_file.folder.glob(f"{self._cache_file.name}.*.nbc"))

    def load_overload(self, *which: Any) -> Any:
        if helper := helpers.get(self.module):
            helper.wait()
        with suppress(Exception):
            return super().load_overload(*which)
        return None

    def save_overload(self, *what: Any) -> None:
        with suppress(Exception):
            super().save_overload(*what)


class _CacheFiles:
    def __init__(self, folder: Path, function: Callable[..., Any]) -> None:
        self.folder, self.source = folder, Path(function.__code__.co_filename)
        self.name = f"{self.source.stem}.{function.__name__}"
        self.stamp = _stamp(self.source)  # now, in case the file is edited while we run

    def load(self, key: Any) -> Any:
        data = self._path(key).read_bytes()
        sound = data[:_DIGEST] == self._checksum(key, data[_DIGEST:])
        return pickle.loads(data[_DIGEST:]) if sound else None

    def save(self, key: Any, compiled: Any) -> None:
        data, path = serialize.dumps(compiled), self._path(key)
        draft = path.with_suffix(f".{os.urandom(6).hex()}")
        try:
            draft.write_bytes(self._checksum(key, data) + data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        signature, processor, _ = key
        kind = f"{signature} {processor} {_SETTING}"
        return self.folder / f"{self.name}.{hashlib.sha256(kind.encode()).hexdigest()[:16]}.nbc"

    def _checksum(self, key: Any, data: bytes) -> bytes:
        return hashlib.sha256(self.stamp + self._path(key).name.encode() + data).digest()


@functools.cache
def _stamp(source: Path) -> bytes:
    return hashlib.sha256(source.read_bytes()).digest()
