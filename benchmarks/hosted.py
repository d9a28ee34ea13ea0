"""Environments with the Python and libraries of Colab or Kaggle, and without this project."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]
HOSTS = {"colab": "python3.13", "kaggle": "python3.12"}


def hosted_python(host: str) -> Path:
    """The Python of `.venv-HOST`, which is kept for the next run."""
    base = os.environ.get("SLT_HOSTED_PYTHON", HOSTS[host])
    environment = ROOT / f".venv-{host}"
    python = environment / ("Scripts" if os.name == "nt" else "bin") / "python"
    requirements = ROOT / f"requirements-{host}.txt"
    stamp = environment / "made-from.txt"
    wanted = f"{base}\n{requirements.read_text()}"
    if not stamp.exists() or stamp.read_text() != wanted:
        try:
            subprocess.run([base, "-m", "venv", "--clear", environment], check=True)
        except OSError, subprocess.CalledProcessError:
            raise SystemExit(f"Install {HOSTS[host]}, or name it in SLT_HOSTED_PYTHON.") from None
        subprocess.run([python, "-m", "pip", "install", "-qr", requirements], check=True)
        stamp.write_text(wanted)
    return python
