"""Processes and threads that save the same file take turns."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from yacht_sim.base.files import lock_file, write_text

FILE = Path("count.toml")

# Adds 20 to the count in the file. Without the lock, writers would overwrite each other's counts.
ADD_TWENTY = """
import time
from pathlib import Path
from yacht_sim.base.toml_saving import write_toml
from yacht_sim.base.files import lock_file

for _ in range(20):
    with lock_file("count.toml"):
        count = int(Path("count.toml").read_text().split()[-1])
        time.sleep(0.005)
        write_toml("count.toml", f"count = {count + 1}\\n", lambda path: True)
"""


@pytest.mark.slow
def test_processes_and_threads_take_turns_and_leave_nothing_behind():
    FILE.write_text("count = 0")
    processes = [subprocess.Popen([sys.executable, "-c", ADD_TWENTY]) for _ in range(2)]
    with ThreadPoolExecutor(2) as threads:
        futures = [threads.submit(exec, ADD_TWENTY, {}) for _ in range(2)]
    for future in futures:
        future.result()

    assert [process.wait() for process in processes] == [0, 0]
    assert FILE.read_text() == "count = 80\n"
    assert list(Path().iterdir()) == [FILE]


def test_an_error_releases_the_lock():
    def save():
        with lock_file(FILE):
            write_text(FILE, "count = 1\n")

    with pytest.raises(KeyError), lock_file(FILE):
        raise KeyError
    with ThreadPoolExecutor(1) as other_thread:
        other_thread.submit(save).result()
    assert FILE.read_text() == "count = 1\n"
