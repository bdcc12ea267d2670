"""Run Jupyter notebooks, for the tests or to refresh their stored outputs.

`python tests/system/notebook_runner.py notebooks/*.ipynb` runs each notebook and saves it in place.
"""

import sys
import tempfile

import nbformat
from nbclient import NotebookClient


def run_notebook(path):
    """Run a notebook in a temporary folder, and return it with its new outputs."""
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.pop("widgets", None)  # This is the state of an earlier run's widgets.
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook, record_timing=False, resources={"metadata": {"path": folder}}
        )
        return client.execute()


if __name__ == "__main__":
    for notebook_path in sys.argv[1:]:
        nbformat.write(run_notebook(notebook_path), notebook_path)
