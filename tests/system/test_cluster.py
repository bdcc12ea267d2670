"""Work can be sent to a Dask cluster, and a cluster that cannot be used gives a clear error."""

import os
import socket

import pytest
from support import ROOT, refused, run_python

from yacht_sim.base import pool
from yacht_sim.lab import cluster


@pytest.mark.long
@pytest.mark.skipif(os.name != "posix", reason="kills a worker with a POSIX signal")
def test_a_dask_cluster_gives_identical_results_even_when_a_worker_dies():
    assert run_python(ROOT / "tests" / "system" / "on_a_cluster.py").stdout.strip() == "identical"


def test_a_scheduler_that_is_not_there_is_reported(command, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))  # This reserves a port on which nothing listens.
        port = unused.getsockname()[1]
        printed = command("sweep", "--scheduler", f"tcp://127.0.0.1:{port}")
    assert printed.status == 2
    assert "cannot reach a Dask scheduler" in printed.err


@pytest.mark.slow
def test_workers_on_another_python_are_refused_on_connecting(monkeypatch):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1,
        processes=False,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address="127.0.0.1:0",
    ) as workers:
        monkeypatch.setattr(pool, "_PYTHON_VERSION", "3.7")
        with refused("Python is 3.1., and this is 3.7"), cluster.connect(workers.scheduler_address):
            pytest.fail("connected")
