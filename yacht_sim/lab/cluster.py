"""A Dask scheduler as a `concurrent.futures` executor."""

import logging
import re
import sysconfig
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from yacht_sim.base.errors import YachtError
from yacht_sim.base.extras import require
from yacht_sim.base.pool import check_worker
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
        logging.disable(logging.ERROR)  # Dask logs a traceback for each lost connection
        try:
            for python in client.run(sysconfig.get_python_version).values():
                check_worker(python)
            yield client.get_executor(pure=False)
        except Exception as error:
            lost = isinstance(error, CancelledError | distributed.KilledWorker)
            if not lost and (client.status == "running" or isinstance(error, YachtError)):
                raise
            raise YachtError(
                f"the Dask scheduler at {address}, or its workers, were lost before the work was "
                "done. Check that they are running, and try again."
            ) from None
        finally:
            client.close()
            logging.disable(logging.NOTSET)
