"""A Dask scheduler as a `concurrent.futures` executor."""

import re
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from yacht_sim.base.errors import YachtError
from yacht_sim.base.extras import require
from yacht_sim.base.progress import note

_SECONDS_TO_CONNECT = 10


@contextmanager
def connect(address: str | None) -> Iterator[Executor | None]:
    """The executor of the scheduler at `address`; with no address, none, meaning local threads."""
    if address is None:
        yield None
        return
    if not re.fullmatch(r"(\w+://)?\S+:\d+", address):
        raise YachtError(f"{address!r} is not a scheduler's address. Write tcp://HOST:PORT.")
    distributed = require("distributed", "dask", "--scheduler")
    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise YachtError(
            f"cannot reach a Dask scheduler at {address}: {error}. Check that it is running."
        ) from None
    with client:
        if not client.nthreads():
            note("The scheduler has no workers yet; waiting for one.")
        yield client.get_executor(pure=False)
