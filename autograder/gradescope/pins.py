"""Pins what grading needs to the versions installed here, so that both places give one score."""

from collections.abc import Iterable
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# No gradebook is kept on Gradescope, so nbgrader and Jupyter are not among them.
_GRADER = """
    ipython jinja2 landlock>=1.0.0.dev5 matplotlib msgspec nbformat numpy platformdirs psutil
    pyseccomp rapidfuzz scikit-learn scipy xxhash
"""
# Students have these in Colab. Where they can import them here, they can there.
_COMMON_MODULES = ("pandas", "seaborn")
_LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}


def pinned_requirements(modules: Iterable[str]) -> list[str]:
    """`modules` are those that the assignment imports. What only Linux has may stay unpinned."""
    owners = metadata.packages_distributions()
    imported = {module.partition(".")[0] for module in (*modules, *_COMMON_MODULES)}
    names = [*_GRADER.split(), *(name for module in imported for name in owners.get(module, ()))]
    waiting = [Requirement(name) for name in names]
    pins: dict[str, str] = {}
    seen: set[tuple[str, str]] = set()
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        try:
            installed = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            pins[name] = f"{name}{wanted.specifier}"
            continue
        pins[name] = f"{name}=={installed.version.partition('+')[0]}"
        for extra in {"", *wanted.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                needs = map(Requirement, installed.requires or ())
                there = _LINUX | {"extra": extra}
                waiting += [
                    need for need in needs if not need.marker or need.marker.evaluate(there)
                ]
    return sorted(pins.values())
