"""Short jobs on threads or on the caller's executor, with results in order."""

import os
import pickle
import sysconfig
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import Count, whole
from yacht_sim.base.progress import abandonable
from yacht_sim.base.version import __version__

Job = TypeVar("Job")
Result = TypeVar("Result")

_BACKGROUND = "yacht-sim background"

MAX_WORKERS = 1024
_REMOTE_JOBS_IN_FLIGHT = 256

_PYTHON = sysconfig.get_python_version()
# Another process's versions, and its result if they are ours. This travels as source, because a
# function would travel as bytecode, which crashes another Python, or as a name that it may lack.
_IF_ALIKE = """(
    theirs := (
        __import__("sysconfig").get_python_version(),
        __import__("yacht_sim").__version__
        if __import__("importlib.util").util.find_spec("yacht_sim")
        else "none",
    ),
    (loads := __import__("pickle").loads)(work)(loads(job)) if theirs == ours else None,
)"""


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
        given = {"work": _packed(work), "ours": (_PYTHON, __version__)}
        parcels = ({"job": _packed(job)} for job in jobs)
        opener = partial(eval, _IF_ALIKE, given)
        for theirs, result in _in_order(executor, opener, parcels, _REMOTE_JOBS_IN_FLIGHT):
            check_worker(*theirs)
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
        threading.Thread(target=run, args=[watched], name=_BACKGROUND, daemon=True).start()
        yield result


def is_busy_in_background() -> bool:
    """Whether any work of `in_background` is still running, though it may have been abandoned."""
    return any(thread.name == _BACKGROUND for thread in threading.enumerate())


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


def check_worker(python: str, version: str = __version__) -> None:
    """Refuse a process that has another minor version of Python, or another yacht_sim."""
    for name, found, ours in ("Python", python, _PYTHON), ("yacht_sim", version, __version__):
        if found != ours:
            raise YachtError(
                f"a worker's version of {name} is {found}, and this is {ours}, so they cannot "
                "work together. Install the same on every machine."
            )


def _packed(thing: object) -> bytes:
    """Bytes that reach another process even if they hold a lambda."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(thing))
    except (pickle.PicklingError, TypeError) as error:
        raise YachtError(
            f"a policy cannot be sent to other processes: {error}. Leave out the executor, "
            "or pass tabulate(policy, rules) in its place."
        ) from error
