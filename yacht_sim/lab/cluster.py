"""Connects to a Dask scheduler, and offers its workers as a `concurrent.futures` executor.

Simulations and sweeps accept such an executor in place of local threads. The command line's
`--scheduler` option gets one from here.
"""

import logging
import re
import sysconfig
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from yacht_sim.base.errors import YachtError
from yacht_sim.base.extras import import_optional
from yacht_sim.base.pool import check_worker_versions
from yacht_sim.base.progress import note

_SECONDS_TO_CONNECT = 10
_ADDRESS_PATTERN = r"(\w+://)?\S+:\d+"  # HOST:PORT, with an optional scheme such as tcp://


@contextmanager
def connect(address: str | None) -> Iterator[Executor | None]:
    """Yield an executor for the scheduler at `address`, and disconnect afterwards.

    With no address this yields None, which callers take to mean local threads. If the scheduler or
    its workers are lost inside the `with` block, Dask's error is replaced by a `YachtError`.
    """
    if address is None:
        yield None
        return
    if not re.fullmatch(_ADDRESS_PATTERN, address):
        raise YachtError(f"{address!r} is not a scheduler's address. Write tcp://HOST:PORT.")
    distributed = import_optional("distributed", "dask", "--scheduler")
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
            for python_version in client.run(sysconfig.get_python_version).values():
                check_worker_versions(python_version)
            yield client.get_executor(pure=False)  # so that Dask does not merge equal calls
        except Exception as error:
            work_was_lost = isinstance(error, CancelledError | distributed.KilledWorker)
            disconnected = client.status != "running" and not isinstance(error, YachtError)
            if work_was_lost or disconnected:
                raise YachtError(
                    f"the Dask scheduler at {address}, or its workers, were lost before the work "
                    "was done. Check that they are running, and try again."
                ) from None
            raise
        finally:
            client.close()  # while logging is still off
            logging.disable(logging.NOTSET)
