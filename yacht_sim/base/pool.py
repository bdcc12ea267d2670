"""Short jobs on threads or on the caller's executor, with results in order."""

import os
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import Count, whole
from yacht_sim.base.progress import abandonable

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
        yield from _in_order(executor, _portable(work), jobs, _REMOTE_JOBS_IN_FLIGHT)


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


def _portable(work: Callable[[Job], Result]) -> Callable[[Job], Result]:
    """`work` in a form that reaches another process even if it holds a lambda."""
    import cloudpickle

    try:
        return partial(_unpack_and_call, cloudpickle.dumps(work))
    except (pickle.PicklingError, TypeError) as error:
        raise YachtError(
            f"a policy cannot be sent to other processes: {error}. Leave out the executor, "
            "or pass tabulate(policy, rules) in its place."
        ) from error


def _unpack_and_call(packed: bytes, job: object) -> Any:
    return pickle.loads(packed)(job)  # packed by `_portable` in this same call, never from a file
