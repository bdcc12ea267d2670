"""Run as a script by `test_cluster.py`, so that its policy is defined in `__main__`."""

import io
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Executor
from contextlib import redirect_stdout

import dask
import pandas as pd
from distributed import Client, LocalCluster

import yacht_sim as ys
from yacht_sim import cli


def keep_high(state):
    return [face for face in state.dice if face > 3]


class Saboteur(Executor):
    """Kills a worker once it is at work, with jobs still to come."""

    def __init__(self, client):
        self.client, self.executor = client, client.get_executor(pure=False)
        self.victim = next(iter(client.run(os.getpid).values()))
        self.futures = []

    def submit(self, *job):
        self.futures.append(self.executor.submit(*job))
        if len(self.futures) == 8:
            self.futures[0].result()
            os.kill(self.victim, signal.SIGKILL)
            self.cut_short = sum(not future.done() for future in self.futures)
        return self.futures[-1]


def json_of(*words):
    with redirect_stdout(io.StringIO()) as printed:
        try:
            cli.run([*words, "--json"])
        except SystemExit as stopped:
            if stopped.code:
                raise
    return json.loads(printed.getvalue())


def main():
    dask.config.set({"distributed.comm.timeouts.connect": "3s"})  # to give up on the lost one
    jobs = [
        lambda **where: ys.compare([keep_high, "optimal"], "no-relics", "3M", seed=1, **where),
        lambda **where: ys.sweep({"plays": [1, 2, 3]}, keep_high, "no-relics", **where),
        lambda **where: ys.compare_days("2026-01-01", "2026-04-01", keep_high, **where),
    ]
    shape = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "processes": True,
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(host="127.0.0.1", **shape) as cluster, Client(cluster) as client:
        for job in jobs:
            pd.testing.assert_frame_equal(
                job(executor=client.get_executor(pure=False)), job(), check_exact=True
            )

        for words in (["survival", "stand", "--seed=1"], ["sweep"], ["days", "stand"]):
            assert json_of(*words, "--scheduler", cluster.scheduler_address) == json_of(*words)

        # Each of `workers` is given four jobs, so some come after the eighth.
        saboteur = Saboteur(client)
        survived = ys.simulate(keep_high, runs="60M", seed=2, workers=3, executor=saboteur)
        assert saboteur.cut_short
        assert saboteur.victim not in client.run(os.getpid).values()
        assert survived.mean_score == ys.simulate(keep_high, runs="60M", seed=2).mean_score

        lost = [sys.executable, "-m", "yacht_sim", "simulate", "--runs=1e12", "--scheduler"]
        with subprocess.Popen([*lost, cluster.scheduler_address], stderr=subprocess.PIPE) as job:
            while not any(client.processing().values()):
                time.sleep(0.1)
            cluster.sync(cluster.scheduler.close)
            complaint = job.communicate(timeout=120)[1].decode()
        assert (job.returncode, "Traceback" in complaint) == (2, False), complaint
        assert "were lost" in complaint
    print("identical")


if __name__ == "__main__":
    main()
