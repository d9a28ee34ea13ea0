"""The `slt` command."""

import argparse
import atexit
import gc
import importlib.util
import pkgutil
import sys
from collections.abc import Sequence

from autograder.errors import Refusal
from sltcourse import commands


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
