"""Checks on a local Dask cluster, which print "identical" if they all pass.

`test_cluster.py` runs this file as a script. That way its policy is defined in `__main__`, as a
user's would be, and the workers cannot import it.
"""

import io
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Executor
from contextlib import redirect_stdout
from functools import partial

import dask
import pandas as pd
from distributed import Client, LocalCluster

import yacht_sim as ys
from yacht_sim import cli


def keep_high(state):
    return [face for face in state.dice if face > 3]


class WorkerKillingExecutor(Executor):
    """Passes jobs on to a cluster, and kills one of its workers at the eighth job."""

    def __init__(self, client):
        self.executor = client.get_executor(pure=False)
        self.killed_pid = next(iter(client.run(os.getpid).values()))
        self.futures = []
        self.jobs_unfinished_at_the_kill = 0

    def submit(self, *job):
        future = self.executor.submit(*job)
        self.futures.append(future)
        if len(self.futures) == 8:
            self.futures[0].result()  # Wait until the cluster is at work.
            os.kill(self.killed_pid, signal.SIGKILL)
            self.jobs_unfinished_at_the_kill = sum(not other.done() for other in self.futures)
        return future


def run_command(*arguments):
    """Run a command with `--json` in this process, and return what it prints, parsed."""
    with redirect_stdout(io.StringIO()) as printed:
        try:
            cli.run([*arguments, "--json"])
        except SystemExit as stopped:
            if stopped.code:
                raise
    return json.loads(printed.getvalue())


def check_functions_give_the_same_results(client):
    for calculate in [
        partial(ys.compare, [keep_high, "optimal"], "no-relics", "3M", seed=1),
        partial(ys.sweep, {"plays": [1, 2, 3]}, keep_high, "no-relics"),
        partial(ys.compare_days, "2026-01-01", "2026-04-01", keep_high),
    ]:
        on_the_cluster = calculate(executor=client.get_executor(pure=False))
        pd.testing.assert_frame_equal(on_the_cluster, calculate(), check_exact=True)


def check_commands_give_the_same_results(cluster):
    for arguments in (["survival", "stand", "--seed=1"], ["sweep"], ["days", "stand"]):
        on_the_cluster = run_command(*arguments, "--scheduler", cluster.scheduler_address)
        assert on_the_cluster == run_command(*arguments)


def check_losing_a_worker_changes_nothing(client):
    executor = WorkerKillingExecutor(client)
    # Each of `workers` is given four jobs, so some come after the eighth.
    sample = ys.simulate(keep_high, runs="60M", seed=2, workers=3, executor=executor)
    assert executor.jobs_unfinished_at_the_kill > 0
    assert executor.killed_pid not in client.run(os.getpid).values()
    assert sample.mean_score == ys.simulate(keep_high, runs="60M", seed=2).mean_score


def check_losing_the_scheduler_is_reported(cluster, client):
    """This closes the scheduler during an endless simulation, so it must be the last check."""
    command = [sys.executable, "-m", "yacht_sim", "simulate", "--runs=1e12"]
    command += ["--scheduler", cluster.scheduler_address]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while not any(client.processing().values()):
            time.sleep(0.1)
        cluster.sync(cluster.scheduler.close)
        _, stderr = process.communicate(timeout=120)
    message = stderr.decode()
    assert process.returncode == 2, message
    assert "Traceback" not in message, message
    assert "were lost" in message


def main():
    # With a short timeout the cluster soon gives up on the worker that is killed.
    dask.config.set({"distributed.comm.timeouts.connect": "3s"})
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    )
    with cluster, Client(cluster) as client:
        check_functions_give_the_same_results(client)
        check_commands_give_the_same_results(cluster)
        check_losing_a_worker_changes_nothing(client)
        check_losing_the_scheduler_is_reported(cluster, client)
    print("identical")


if __name__ == "__main__":
    main()
