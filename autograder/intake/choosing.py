"""Picks, from the files of one attempt, the notebook that answers each of the master's."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.notebooks.align import Alignment, align, resemblance
from autograder.notebooks.master import Assignment, MasterNotebook, Role, digest
from autograder.notebooks.names import loosely_bound
from autograder.notebooks.reading import Cell, Unreadable, read_cells
from autograder.notebooks.script import Script, learner_script

_CLEAR_RESEMBLANCE = 0.7
_MOST_NOTEBOOKS = 20
_DOWNLOAD_ADVICE = "In Colab, use File > Download > Download .ipynb"


@dataclass
class Choice:
    scripts: dict[str, Script] = field(default_factory=dict)
    side_files: dict[str, dict[str, bytes]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    has_other_work: bool = False  # a notebook that is not of this assignment


class _OtherWork(Unreadable):
    pass


def choose(
    files: dict[str, bytes],
    assignment: Assignment,
    other_assignments: Callable[[], list[Assignment]],
) -> Choice:
    choice = Choice()
    candidates: dict[str, list[tuple[str, Script]]] = {}
    alignments: dict[str, Alignment] = {}  # by file
    names = [name for name in files if _may_be_notebook(name, files[name])]
    rejected = [
        f"{name} is past the limit of {_MOST_NOTEBOOKS} notebooks."
        for name in names[_MOST_NOTEBOOKS:][:1]
    ]
    for name in names[:_MOST_NOTEBOOKS]:
        try:
            cells = read_cells(files[name])
            master = _master_of(name, cells, assignment, other_assignments)
        except Unreadable as reason:
            rejected.append(f"{name} {reason}.")
            choice.has_other_work |= isinstance(reason, _OtherWork)
        else:
            alignments[name] = align(master, cells)
            candidates.setdefault(master.name, []).append((name, learner_script(alignments[name])))
    others = [name for name in files if name not in names]
    if not candidates:
        choice.notes = rejected + [_why_not_graded(name, files[name]) for name in others[:10]]
        choice.notes = choice.notes or ["Nothing was handed in."]
        return choice

    choice.notes += rejected
    if others:
        choice.notes.append(f"Not notebooks, so not graded: {', '.join(others[:10])}.")
    for master in assignment.notebooks:
        absent = master.cells
        if master.name in candidates:
            name, script = _best(candidates[master.name], master, choice)
            beside = _beside(name, others, files)
            script.side_digest = digest(*sorted(beside.values()))
            script.digest = digest(files[name], script.side_digest)
            choice.scripts[master.name], choice.side_files[master.name] = script, beside
            absent = [master.cells[position] for position in alignments[name].missing()]
        else:
            choice.notes.append(f"{master.name}.ipynb was not handed in.")
            if rejected:
                choice.doubts.append(f"{master.name}.ipynb may be the file that could not be read")
        for name, other in alignments.items():
            if absent and other.master is not master and (moved := other.holds_spare(absent)):
                choice.doubts.append(
                    f"{name} may hold {moved}, which belongs in {master.name}.ipynb"
                )
    return choice


def _may_be_notebook(name: str, content: bytes) -> bool:
    """Browsers and mail add endings: `set.ipynb.txt`, `set.ipynb.json`, or none at all."""
    if name.lower().endswith(".ipynb"):
        return True
    is_json = content[:20].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")
    return is_json and b'"cells"' in content and b'"nbformat"' in content


def _why_not_graded(name: str, content: bytes) -> str:
    if not content:
        return f"{name} is empty."
    kind = {".py": "a Python script", ".pdf": "a PDF"}.get(PurePosixPath(name).suffix.lower())
    what = f"is {kind}, not a notebook" if kind else "is not a notebook"
    return f"{name} {what}, and cannot be graded. {_DOWNLOAD_ADVICE}."


def _master_of(
    name: str,
    cells: list[Cell],
    assignment: Assignment,
    other_assignments: Callable[[], list[Assignment]],
) -> MasterNotebook:
    def fit(master: MasterNotebook) -> tuple[float, bool]:
        share = resemblance(master, cells)
        return share, master.name == PurePosixPath(name).stem

    (share, _), master = max(
        ((fit(nb), nb) for nb in assignment.notebooks), key=lambda pair: pair[0]
    )
    if share >= _CLEAR_RESEMBLANCE:
        return master
    rivals = [(resemblance(nb, cells), a.name) for a in other_assignments() for nb in a.notebooks]
    rival_share, rival = max(rivals, default=(0.0, ""))
    if rival_share > max(share, 0.5):
        raise _OtherWork(f"is a notebook of the assignment {rival}, not of {assignment.name}")
    if share >= 0.3:
        return master
    # A notebook started afresh repeats nothing, but still defines what the tests ask for.
    bound = {name for cell in cells if cell.is_code for name in loosely_bound(cell.source)}
    master = max(assignment.notebooks, key=lambda nb: (len(bound & _asked_for(nb)), fit(nb)))
    # Next week's may provide this week's function, but has graded cells of its own.
    known = {cell.grade_id for nb in assignment.notebooks for cell in nb.cells}
    is_another = any(cell.grading.get("grade") and cell.grade_id not in known for cell in cells)
    if bound & _asked_for(master) and not is_another:
        return master
    headings = [
        cell.source.strip() for cell in cells if not cell.is_code and cell.source[:2] == "# "
    ]
    title = f" (its title is {headings[0].splitlines()[0][2:80]!r})" if headings else ""
    raise _OtherWork(f"has none of the tasks of the assignment {assignment.name}{title}")


def _asked_for(master: MasterNotebook) -> set[str]:
    answers = [cell for cell in master.cells if cell.is_answer and cell.is_code]
    tests = " ".join(cell.source for cell in master.cells if cell.role is Role.TEST)
    own = {name for cell in answers for name in loosely_bound(cell.source)}
    given = {
        name for cell in master.cells if not cell.is_answer for name in loosely_bound(cell.source)
    }
    return {name for name in own - given if name in tests}


def _best(
    candidates: list[tuple[str, Script]], master: MasterNotebook, choice: Choice
) -> tuple[str, Script]:
    def work(script: Script) -> tuple[str, ...]:
        return tuple(entry.source for entry in script.entries if entry.by_learner)

    name, script = max(candidates, key=lambda candidate: len(work(candidate[1])))
    rest = [(other, work(rival)) for other, rival in candidates if other != name]
    if differing := [other for other, theirs in rest if not set(theirs) <= set(work(script))]:
        choice.doubts.append(
            f"{name} was graded as {master.name}.ipynb, but {', '.join(differing)} differs"
        )
    elif rest:
        choice.notes.append(
            f"{name} was graded; {', '.join(n for n, _ in rest)} adds nothing to it."
        )
    return name, script


def _beside(notebook: str, names: list[str], files: dict[str, bytes]) -> dict[str, bytes]:
    folder = PurePosixPath(notebook).parent
    paths = (PurePosixPath(name) for name in names)
    return {str(p.relative_to(folder)): files[str(p)] for p in paths if p.is_relative_to(folder)}
