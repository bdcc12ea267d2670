"""A disk cache for functions that Numba has compiled, which treats any fault as a miss.

Numba's own cache trusts the contents of its files, and after a failed write its index can point
to the wrong code. This one has no index. Each signature of a function has one file, which holds
a checksum and then the pickled code. The checksum also covers the function's source file, so code
that was compiled before an edit is never used.
"""

import functools
import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize

from yacht_sim.base.interrupts import rescue_ctrl_c

_CHECKSUM_BYTES = hashlib.sha256().digest_size
# Code that was compiled in one environment is not used in another.
_ENVIRONMENT = (sys.version, numba.__version__, numba.config.BOUNDSCHECK)


class CodeCache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's cache for one function, with our own files, and with all errors ignored."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _CacheFiles(Path(self.cache_path), function)

    def load_overload(self, *args: Any) -> Any:
        try:
            with rescue_ctrl_c():
                return super().load_overload(*args)
        except Exception:
            return None  # Numba then compiles the function.

    def save_overload(self, *args: Any) -> None:
        with suppress(Exception), rescue_ctrl_c():
            super().save_overload(*args)


class _CacheFiles:
    """The files of one function. Numba calls `load` and `save` with a key that it makes."""

    def __init__(self, folder: Path, function: Callable[..., Any]) -> None:
        source = Path(function.__code__.co_filename)
        self.folder = folder
        self.prefix = f"{source.stem}.{function.__name__}"
        # The source is hashed at import, in case it is edited while the program runs.
        self.source_hash = _hash_source(source)

    def load(self, key: Any) -> Any:
        """Return the compiled code, or None if its file is damaged or out of date."""
        contents = self._path(key).read_bytes()
        checksum, pickled = contents[:_CHECKSUM_BYTES], contents[_CHECKSUM_BYTES:]
        if checksum != self._checksum(key, pickled):
            return None
        return pickle.loads(pickled)

    def save(self, key: Any, compiled: Any) -> None:
        """Write the code under a temporary name first, so that no reader sees half a file."""
        pickled = serialize.dumps(compiled)
        path = self._path(key)
        draft = path.with_suffix(f".{os.urandom(6).hex()}")
        try:
            draft.write_bytes(self._checksum(key, pickled) + pickled)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        signature, processor, _bytecode_hashes = key
        variant = hashlib.sha256(f"{signature} {processor} {_ENVIRONMENT}".encode()).hexdigest()
        return self.folder / f"{self.prefix}.{variant[:16]}.nbc"

    def _checksum(self, key: Any, pickled: bytes) -> bytes:
        file_name = self._path(key).name.encode()
        return hashlib.sha256(self.source_hash + file_name + pickled).digest()


@functools.cache
def _hash_source(source: Path) -> bytes:
    return hashlib.sha256(source.read_bytes()).digest()
