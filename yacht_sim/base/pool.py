"""Short jobs on threads or on the caller's executor, with results in order."""

import importlib.util
import os
import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import Count, whole
from yacht_sim.base.progress import abandonable
from yacht_sim.base.version import __version__

Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_WORKERS = 1024
_REMOTE_JOBS_IN_FLIGHT = 256


def count_workers(workers: Count | None, executor: Executor | None = None) -> int:
    """`workers` checked, or else the cores that this process may use. It checks `executor` too."""
    if executor is not None and not hasattr(executor, "submit"):
        raise YachtError(f"executor must be a concurrent.futures.Executor, not {executor!r}.")
    if workers is not None:
        return whole(workers, "workers", 1, MAX_WORKERS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_jobs(
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    workers: int = 1,
    executor: Executor | None = None,
) -> Iterator[Result]:
    """`map(work, jobs)`, a few jobs at a time, so memory stays flat and Ctrl-C is prompt."""
    if executor is None and workers == 1:
        yield from map(work, jobs)
    elif executor is None:
        # A pool for each call: one that outlived it would hang in a forked child.
        with ThreadPoolExecutor(workers) as threads, abandonable(work) as watched:
            yield from _in_order(threads, watched, jobs, 3 * workers)
    elif isinstance(executor, ThreadPoolExecutor):
        with abandonable(work) as watched:
            yield from _in_order(executor, watched, jobs, _REMOTE_JOBS_IN_FLIGHT)
    else:
        for version, result in _in_order(executor, _Parcel(work), jobs, _REMOTE_JOBS_IN_FLIGHT):
            if version != __version__:
                raise YachtError(
                    f"a worker's version of yacht_sim is {version}, and this is {__version__}, so "
                    "their results may not be mixed. Install the same on every machine."
                )
            yield result


@contextmanager
def in_background(work: Callable[[], Result]) -> Iterator[Future[Result]]:
    """Start `work` in silence. Leaving the block abandons it, and does not wait for it to stop."""
    result: Future[Result] = Future()

    def run(watched: Callable[[None], Result]) -> None:
        try:
            result.set_result(watched(None))
        except Exception as error:
            result.set_exception(error)

    with abandonable(lambda _: work(), quiet=True) as watched:
        # Python would wait for an executor's thread before it exits.
        threading.Thread(target=run, args=[watched], daemon=True).start()
        yield result


def _in_order(
    executor: Executor, work: Callable[[Job], Result], jobs: Iterable[Job], in_flight: int
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            pending.append(executor.submit(work, job))
            if len(pending) >= in_flight:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


class _Parcel:
    """Work that reaches another process even if it holds a lambda, and opens with no code of ours.

    Called there, it gives that process's version of yacht_sim, and a result only if that is ours.
    """

    __name__ = "yacht_sim"  # Dask names its tasks after this

    def __init__(self, work: Callable[[Any], Any]) -> None:
        import cloudpickle

        try:
            packed, ours = cloudpickle.dumps(work), __version__
        except (pickle.PicklingError, TypeError) as error:
            raise YachtError(
                f"a policy cannot be sent to other processes: {error}. Leave out the executor, "
                "or pass tabulate(policy, rules) in its place."
            ) from error

        def checked(job: Any) -> tuple[str, Any]:
            installed = importlib.util.find_spec("yacht_sim")
            theirs = importlib.import_module("yacht_sim").__version__ if installed else "none"
            return theirs, pickle.loads(packed)(job) if theirs == ours else None

        self.checked, self.wrapped = checked, cloudpickle.dumps(checked)

    def __call__(self, job: Any) -> tuple[str, Any]:
        return self.checked(job)

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self.wrapped,)  # packed above, never from a file
