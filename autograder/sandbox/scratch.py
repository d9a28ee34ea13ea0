"""The one folder in which a process may write."""

import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

GIVEN_AT = 10**9  # a time long past, which tells the given files from those written since


def make_scratch(parent: str, files: Mapping[str, bytes]) -> str:
    scratch = tempfile.mkdtemp(dir=parent)
    for name, content in files.items():
        path = Path(scratch, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        os.utime(path, (GIVEN_AT, GIVEN_AT))
    return scratch


def has_more_entries(folder: str, most: int) -> bool:
    waiting = [folder]
    while waiting and most >= 0:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    if (most := most - 1) < 0:
                        break
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:
            return True  # a folder made unreadable, or too deep to name, could hide any number
    return most < 0


def remove_tree(folder: str) -> None:
    try:
        for entry in list(os.scandir(folder)):
            (os.rmdir if entry.is_dir(follow_symlinks=False) else os.unlink)(entry)
        os.rmdir(folder)
    except OSError:
        # Unlike shutil.rmtree, these cope with any depth and with folders made unreadable.
        for command in (["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
            subprocess.run([*command, "--", folder], capture_output=True, check=False)
