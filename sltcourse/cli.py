"""The `slt` command."""

import argparse
import atexit
import gc
import importlib.util
import pkgutil
import sys
from collections.abc import Sequence
from typing import Any

from autograder.errors import Refusal
from sltcourse import commands

_UNUSED_BY_THE_GRADEBOOK = {
    "nbgrader.auth": ["nbgrader.auth.jupyterhub"],
    "nbgrader.utils": ["dateutil.parser", "nbformat.notebooknode", "setuptools.archive_util"],
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="slt", description="Build, release and grade the course Why Learning Works."
    )
    verbs = parser.add_subparsers(metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        if found.name.startswith("_"):
            continue
        module = importlib.import_module(f"{commands.__name__}.{found.name}")
        verb = verbs.add_parser(found.name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(verb)
        verb.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    _import_faster()
    try:
        args.run(args)
    except Refusal as refusal:
        print(f"slt: {refusal}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _import_faster() -> None:
    # jsonschema spends a second on this optional grammar of web addresses, which nothing here uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # or Python would search every library for garbage as it ends
    # nbgrader's __init__ loads its four Jupyter extensions, which takes longer than its gradebook.
    if "nbgrader" not in sys.modules and (spec := importlib.util.find_spec("nbgrader")):
        package = sys.modules["nbgrader"] = importlib.util.module_from_spec(spec)
        vars(package)["__version__"] = importlib.import_module("nbgrader._version").__version__
        for name, unused in _UNUSED_BY_THE_GRADEBOOK.items():
            _import_lazily(name, unused)


def _import_lazily(name: str, its_imports: list[str]) -> None:
    spec: Any = importlib.util.find_spec(name)
    spec.loader = importlib.util.LazyLoader(spec.loader)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    vars(module)["__lazy_modules__"] = its_imports
    spec.loader.exec_module(module)
    package, _, attribute = name.rpartition(".")
    setattr(sys.modules[package], attribute, module)
