"""Running jobs in parallel, on threads or on an executor that the user gives, such as Dask's.

`run_jobs` is a parallel `map`. `run_in_background` runs one function while the caller carries on.
"""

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
from yacht_sim.base.numbers import Count, to_whole_number
from yacht_sim.base.progress import cancellable
from yacht_sim.base.version import __version__

Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_WORKERS = 1024

# How many jobs may be submitted and not yet collected: for each of our own threads, and in all
# for a user's executor, whose size is unknown.
_PENDING_JOBS_PER_THREAD = 3
_PENDING_JOBS_ON_AN_EXECUTOR = 256

_BACKGROUND_THREAD_NAME = "yacht-sim background"
_PYTHON_VERSION = sysconfig.get_python_version()

# Another process evaluates this expression for each job, with `work` and `job` as pickled bytes.
# It gives that process's versions of Python and yacht_sim, and the job's result if they are ours.
# It is sent as source code. A function would be sent either as bytecode, which can crash another
# version of Python, or as a name, which another version of yacht_sim may lack.
_RUN_IF_VERSIONS_MATCH = """(
    worker_versions := (
        __import__("sysconfig").get_python_version(),
        __import__("yacht_sim").__version__
        if __import__("importlib.util").util.find_spec("yacht_sim")
        else "none",
    ),
    __import__("pickle").loads(work)(__import__("pickle").loads(job))
    if worker_versions == our_versions
    else None,
)"""


def count_workers(workers: Count | None, executor: Executor | None = None) -> int:
    """Return how many workers to use: `workers`, or by default all the cores that we may use.

    This raises if either argument is not valid.
    """
    if executor is not None and not hasattr(executor, "submit"):
        raise YachtError(f"executor must be a concurrent.futures.Executor, not {executor!r}.")
    if workers is not None:
        return to_whole_number(workers, "workers", 1, MAX_WORKERS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_jobs(
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    workers: int = 1,
    executor: Executor | None = None,
) -> Iterator[Result]:
    """Yield `work(job)` for each job in order, using `executor` or else `workers` threads.

    Only a few jobs are submitted at a time, so memory stays flat and Ctrl-C acts promptly.
    """
    if executor is None and workers == 1:
        yield from map(work, jobs)
    elif executor is None:
        # Each call has a pool of its own. One that lived on would hang in a forked child.
        with ThreadPoolExecutor(workers) as threads:
            yield from _map_on_threads(threads, work, jobs, _PENDING_JOBS_PER_THREAD * workers)
    elif isinstance(executor, ThreadPoolExecutor):
        yield from _map_on_threads(executor, work, jobs, _PENDING_JOBS_ON_AN_EXECUTOR)
    else:
        yield from _map_on_other_processes(executor, work, jobs)


def _map_on_threads(
    threads: Executor, work: Callable[[Job], Result], jobs: Iterable[Job], max_pending: int
) -> Iterator[Result]:
    with cancellable(work) as cancellable_work:
        yield from _map_in_order(threads, cancellable_work, jobs, max_pending)


def _map_on_other_processes(
    executor: Executor, work: Callable[[Job], Result], jobs: Iterable[Job]
) -> Iterator[Result]:
    # Each job becomes the call `eval(_RUN_IF_VERSIONS_MATCH, shared_variables, job_variables)`.
    shared_variables = {"work": _pickle(work), "our_versions": (_PYTHON_VERSION, __version__)}
    evaluate = partial(eval, _RUN_IF_VERSIONS_MATCH, shared_variables)
    job_variables = ({"job": _pickle(job)} for job in jobs)
    replies = _map_in_order(executor, evaluate, job_variables, _PENDING_JOBS_ON_AN_EXECUTOR)
    for worker_versions, result in replies:
        check_worker_versions(*worker_versions)
        yield result


def _map_in_order(
    executor: Executor, work: Callable[[Job], Result], jobs: Iterable[Job], max_pending: int
) -> Iterator[Result]:
    """Like `executor.map`, but never more than `max_pending` jobs ahead of the consumer."""
    pending: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            pending.append(executor.submit(work, job))
            if len(pending) >= max_pending:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def check_worker_versions(python_version: str, package_version: str = __version__) -> None:
    """Raise unless a worker has our minor version of Python and our version of yacht_sim."""
    for name, theirs, ours in [
        ("Python", python_version, _PYTHON_VERSION),
        ("yacht_sim", package_version, __version__),
    ]:
        if theirs != ours:
            raise YachtError(
                f"a worker's version of {name} is {theirs}, and this is {ours}, so they cannot "
                "work together. Install the same on every machine."
            )


def _pickle(value: object) -> bytes:
    """Pickle `value` for another process. Unlike `pickle`, cloudpickle can send a lambda."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(value))
    except (pickle.PicklingError, TypeError) as error:
        raise YachtError(
            f"a policy cannot be sent to other processes: {error}. Leave out the executor, "
            "or pass tabulate(policy, rules) in its place."
        ) from error


@contextmanager
def run_in_background(work: Callable[[], Result]) -> Iterator[Future[Result]]:
    """Start `work` on another thread, with its notes silenced, and yield its future.

    Leaving the block cancels the work, but does not wait for it to stop.
    """
    future: Future[Result] = Future()

    # A cancellable function takes one job as its argument, and here there is none to give.
    with cancellable(lambda job: work(), quiet=True) as cancellable_work:

        def run() -> None:
            try:
                future.set_result(cancellable_work(None))
            except Exception as error:
                future.set_exception(error)

        # This is a daemon thread because Python waits for an executor's threads before it exits.
        threading.Thread(target=run, name=_BACKGROUND_THREAD_NAME, daemon=True).start()
        yield future


def is_busy_in_background() -> bool:
    """Return whether any work from `run_in_background` is still running, even if cancelled."""
    return any(thread.name == _BACKGROUND_THREAD_NAME for thread in threading.enumerate())
