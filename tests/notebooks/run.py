"""Run nbval on the solutions, the learners' notebooks and the exported chapters."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.numerics import ONE_THREAD
from benchmarks.hosted import HOSTS, ROOT, hosted_python


def gather(site, folder, pattern):
    """Copies, so that a notebook can neither import the project nor leave files in it."""
    exported = site / "notebooks"
    if not exported.is_dir():
        sys.exit(f"There are no notebooks in {site}. Run `slt build` first.")
    found = {
        "chapters": list(exported.glob("chapter-*.ipynb")),
        # The site's copy is what learners open. A set of no listed chapter has none.
        "exercises": [
            exported / path.name if (exported / path.name).exists() else path
            for path in ROOT.glob("exercises/*/*.ipynb")
        ],
        "solutions": list(ROOT.glob("solutions/*/*.ipynb")),
    }
    for kind, paths in found.items():
        for path in paths:
            if pattern in path.name:
                here = folder / kind / path.stem
                if (with_data := ROOT / kind / path.stem).is_dir():
                    shutil.copytree(with_data, here)
                here.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, here)


def run_nbval(python, folder, jobs="auto"):
    plugins = ["unanswered", "local_kernels"]
    for name in plugins:
        shutil.copy(Path(__file__).with_name(f"{name}.py"), folder)
    (folder / "conftest.py").write_text(f"pytest_plugins = {plugins}\n")
    # These warnings are the runner's own: a notebook's stay in its kernel.
    (folder / "pytest.ini").write_text("[pytest]\nfilterwarnings = ignore::DeprecationWarning\n")
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name not in ("PYTHONPATH", "MPLBACKEND") and not name.startswith("PYTEST_")
    }
    own = ONE_THREAD | {"IPYTHONDIR": str(folder / ".ipy")}
    own["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"
    nbval = ["--nbval-lax", "--nbval-current-env", "--nbval-kernel-startup-timeout=300"]
    # loadscope keeps the cells of a notebook together and in order.
    command = [python, "-m", "pytest", "-q", *nbval, "-n", jobs, "--dist", "loadscope"]
    return subprocess.run(command, cwd=folder, env=inherited | own).returncode


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--hosted", nargs="?", choices=HOSTS, const="colab", help="at its versions, in a bare venv"
    )
    parser.add_argument("--site", type=Path, default=ROOT / "_build" / "html")
    parser.add_argument(
        "--only", default="", metavar="NAME", help="notebooks with this in the name"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        gather(args.site, Path(folder), args.only)
        python = hosted_python(args.hosted) if args.hosted else sys.executable
        return run_nbval(python, Path(folder))


if __name__ == "__main__":
    sys.exit(main())
