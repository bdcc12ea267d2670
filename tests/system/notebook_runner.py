"""Runs notebooks. As a script, it stores their outputs in the files named."""

import sys
import tempfile

import nbformat
from nbclient import NotebookClient


def executed(path):
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.pop("widgets", None)
    with tempfile.TemporaryDirectory() as scratch:
        client = NotebookClient(
            notebook, record_timing=False, resources={"metadata": {"path": scratch}}
        )
        return client.execute()


if __name__ == "__main__":
    for name in sys.argv[1:]:
        nbformat.write(executed(name), name)
