"""Run Jupyter notebooks, for the tests or to refresh their stored outputs.

`python tests/system/notebook_runner.py notebooks/*.ipynb` runs each notebook and saves it in place.
"""

import sys
import tempfile

import nbformat
from nbclient import NotebookClient

SETTINGS_TAG = "parameters"  # Papermill knows this tag too, so it can run the notebooks.


def read_notebook(path, **settings):
    """Read a notebook, and give new values to any of the names in its cell of settings."""
    notebook = nbformat.read(path, as_version=4)
    for name, value in settings.items():
        settings_cell(notebook).source += f"\n{name} = {value!r}"
    return notebook


def settings_cell(notebook):
    [cell] = [cell for cell in notebook.cells if SETTINGS_TAG in cell.metadata.get("tags", ())]
    return cell


def run_notebook(notebook):
    """Run a notebook in a temporary folder, and return it with its new outputs."""
    notebook.metadata.pop("widgets", None)  # This is the state of an earlier run's widgets.
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook, record_timing=False, resources={"metadata": {"path": folder}}
        )
        return client.execute()


if __name__ == "__main__":
    for notebook_path in sys.argv[1:]:
        nbformat.write(run_notebook(read_notebook(notebook_path)), notebook_path)
