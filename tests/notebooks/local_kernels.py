"""A pytest plugin: nbval's kernels use socket files, since they can race for TCP ports."""

import os
import sys
import tempfile

import nbval.kernel
from jupyter_client import KernelManager


def pytest_configure(config):
    folder = tempfile.TemporaryDirectory()
    config.add_cleanup(folder.cleanup)

    def manager(**options):
        address = os.path.join(tempfile.mkdtemp(dir=folder.name), "kernel")
        return KernelManager(transport="ipc", ip=address, **options)

    if sys.platform != "win32":
        nbval.kernel.KernelManager = manager
