"""Runs one page's code in a fresh kernel."""

import base64
import io
import json
import os
import re
import sys
import tempfile
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

from autograder.numerics import ONE_THREAD
from sltcourse.site.errors import BuildError

_CELL_TIMEOUT = 900
_MEASURE = """\
import json as _json, sys as _sys, time as _time
_usage = {"cpu_seconds": _time.process_time()}
if _sys.platform == "linux":
    _usage["peak_mb"] = int(__import__("pathlib").Path("/proc/self/status")
        .read_text().split("VmHWM:")[1].split()[0]) // 1024
__import__("builtins").print(_json.dumps(_usage))
"""


def run_cells(code: list[str], python: str = sys.executable) -> dict[str, Any]:
    """The `outputs` of each cell, and the kernel's `usage`. A warning fails, like an error."""
    notebook = new_notebook(cells=[new_code_cell(source) for source in [*code, _MEASURE]])
    with tempfile.TemporaryDirectory() as folder:
        # With no kernel folders, it does not matter what kernels the user has registered.
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        assert manager.kernel_spec is not None
        manager.kernel_spec.argv = [python, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        if sys.platform != "win32":
            # Kernels that start together race for TCP ports.
            manager.transport, manager.ip = "ipc", os.path.join(folder, "kernel")
        client = NotebookClient(
            notebook,
            manager,
            timeout=_CELL_TIMEOUT,
            startup_timeout=300,
            coalesce_streams=True,
            shutdown_kernel="immediate",
            extra_arguments=["--InlineBackend.figure_formats=retina"],
        )
        environment = {**os.environ, **ONE_THREAD, "IPYTHONDIR": folder, "PYTHONHASHSEED": "0"}
        environment["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # or each kernel prints a warning
        environment.pop("MPLBACKEND", None)
        try:
            client.execute(cwd=folder, env=environment, cleanup_kc=True)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise BuildError(re.sub(r"\x1b\[[\d;]*m", "", str(error))) from error

    *cells, measurement = notebook.cells
    for cell in cells:
        for output in cell.outputs:
            if output.get("name") == "stderr":
                raise BuildError(f"This cell gave a warning:\n{cell.source}\n\n{output.text}")
            if "image/png" in output.get("data", {}):
                output.data["image/png"] = _with_palette(output.data["image/png"])
    usage = json.loads(measurement.outputs[0].text)
    return {"outputs": [cell.outputs for cell in cells], "usage": usage}


def _with_palette(png: str) -> str:
    """A plot has few colours: with a palette it looks the same at a fraction of the size."""
    image = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    smaller = io.BytesIO()
    image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(smaller, "png")
    return base64.b64encode(smaller.getvalue()).decode()
