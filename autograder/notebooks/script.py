"""Lays a learner's work out in the master's order: what will be run, shown and marked."""

import re

from msgspec import Struct

from autograder.notebooks.align import Alignment
from autograder.notebooks.master import TEXT_STUB, MasterCell, MasterNotebook, Role, digest
from autograder.notebooks.names import loosely_bound
from autograder.notebooks.reading import normalised


class Entry(Struct):
    """`position` is in the master; a cell of the learner's own has none."""

    position: int | None
    is_code: bool
    source: str
    by_learner: bool


class Script(Struct):
    entries: list[Entry]
    notes: list[str] = []
    doubts: dict[str, str] = {}  # why a marked answer may have been missed, by grade id
    edited: set[int] = set()  # provided cells and tests that differ from the master's
    discarded_names: set[str] = set()  # what the learner defined inside locked cells
    digest: str = ""  # of the learner's notebook, whatever the master says

    @property
    def own_code(self) -> str:
        return "\n".join(e.source for e in self.entries if e.by_learner and e.is_code)


def reference_script(master: MasterNotebook) -> Script:
    return Script(
        [
            Entry(position, cell.is_code, cell.effective_source, cell.is_answer)
            for position, cell in enumerate(master.cells)
        ]
    )


def learner_script(alignment: Alignment) -> Script:
    cells = alignment.master.cells
    written = {
        position: _written_answer(alignment, position)
        for position, cell in enumerate(cells)
        if cell.is_answer and not cell.is_code
    }
    has_tasks = any(cell.role is Role.TASK for cell in cells)
    script = Script(_own_entries(alignment, -1), digest=digest(*alignment.texts))
    for position, cell in enumerate(cells):
        if position in written:
            script.entries.append(
                Entry(position, False, written[position], bool(written[position]))
            )
        else:
            script.entries.append(_entry(alignment, position, cell))
        if position in alignment.found:
            if has_tasks:
                script.entries += _work_on_tasks(alignment, position, written.get(position + 1, ""))
            script.entries += _own_entries(alignment, alignment.found[position])
    _run_stubs_before_answers(script, alignment.master)
    _note_changes(script, alignment)
    _doubt_marked_answers(script, alignment)
    return script


def _entry(alignment: Alignment, position: int, cell: MasterCell) -> Entry:
    if not (cell.is_answer or (cell.role is Role.OPEN and cell.is_code)):
        return Entry(position, cell.is_code, cell.released, False)
    if position not in alignment.found:
        return Entry(position, True, "", False)
    source = alignment.cells[alignment.found[position]].source
    return Entry(
        position, True, source, bool(source.strip()) and not alignment.is_unchanged(position)
    )


def _own_entries(alignment: Alignment, after: int) -> list[Entry]:
    copied_code = {
        index
        for position, indices in alignment.copies.items()
        if alignment.master.cells[position].is_code
        for index in indices
    }
    return [
        Entry(None, alignment.cells[i].is_code or i in copied_code, alignment.cells[i].source, True)
        for i in alignment.following(after)
    ]


def _written_answer(alignment: Alignment, position: int) -> str:
    """The answer cell, its copies, and the text that the learner added directly around it."""
    indices = [i for i in alignment.copies.get(position, []) if i in alignment.free]
    if position in alignment.found:
        indices.append(alignment.found[position])
        indices += _own_text(alignment, alignment.found[position])
    added = ""
    if position - 1 in alignment.found and _asks(*alignment.master.cells[position - 1 :][:2]):
        question = alignment.found[position - 1]
        indices += _own_text(alignment, question)
        added = _text_added_to_question(alignment, position - 1)
    alignment.free -= set(indices)
    blank = ("", TEXT_STUB, alignment.released[position])
    parts = [
        alignment.cells[i].source for i in sorted(set(indices)) if alignment.texts[i] not in blank
    ]
    return "\n\n".join(dict.fromkeys(part for part in (added, *parts) if part))


def _asks(question: MasterCell, answer: MasterCell) -> bool:
    """What follows a task is work on that task, unless the cell below has no points of its own."""
    return not question.is_answer and not (question.role is Role.TASK and answer.is_graded)


def _work_on_tasks(alignment: Alignment, position: int, next_answer: str) -> list[Entry]:
    """The lines that the learner wrote into a task or a text cell. They are shown, not run."""
    cell = alignment.master.cells[position]
    is_open_text = cell.role is Role.OPEN and not cell.is_code
    if not (cell.role is Role.TASK or is_open_text) or alignment.is_unchanged(position):
        return []
    known = {_bare(line) for line in f"{cell.released}\n{next_answer}".split("\n")} - {""}
    lines = alignment.cells[alignment.found[position]].source.split("\n")
    text = "\n".join(line for line in lines if _bare(line) not in known).strip("\n")
    if not text.strip():
        return []
    return [Entry(None, False, f"~~~~~~\n{text}\n~~~~~~" if cell.is_code else text, True)]


def _bare(line: str) -> str:
    """A release may add the points to a heading."""
    return re.sub(r" *\([^()]*\)$", "", line.strip()) if line.startswith("#") else line.strip()


def _own_text(alignment: Alignment, after: int) -> list[int]:
    copies = {index for indices in alignment.copies.values() for index in indices}
    return [
        i for i in alignment.following(after) if not alignment.cells[i].is_code and i not in copies
    ]


def _text_added_to_question(alignment: Alignment, position: int) -> str:
    question = alignment.master.cells[position]
    last_line = question.released.strip().rpartition("\n")[2].strip()
    source = alignment.cells[alignment.found[position]].source
    if question.is_code or not last_line or last_line not in source:
        return ""
    added = source.rpartition(last_line)[2].strip()
    # A release may add the points to a heading.
    return "" if re.fullmatch(r"\([^()\n]*\)", added) else added


def _run_stubs_before_answers(script: Script, master: MasterNotebook) -> None:
    """An untouched stub must not replace an answer that was written in an earlier cell."""
    first_binding: dict[str, Entry] = {}
    reordered: list[Entry] = []
    for entry in script.entries:
        is_answer = entry.position is not None and master.cells[entry.position].is_answer
        if entry.is_code and entry.by_learner:
            first_binding = dict.fromkeys(loosely_bound(entry.source), entry) | first_binding
        elif entry.is_code and is_answer:
            earlier = [first_binding[n] for n in loosely_bound(entry.source) & first_binding.keys()]
            if earlier:
                place = min(reordered.index(found) for found in earlier)
                reordered.insert(place, Entry(None, True, entry.source, False))
                entry = Entry(entry.position, True, "", False)
        reordered.append(entry)
    script.entries = reordered


def _note_changes(script: Script, alignment: Alignment) -> None:
    cells = alignment.master.cells
    replaced = []
    for position, index in sorted(alignment.found.items()):
        cell = cells[position]
        if cell.is_code and not cell.is_answer and not alignment.is_unchanged(position):
            script.edited.add(position)
            if cell.role is not Role.OPEN:
                replaced.append(cell.grade_id)
                added = loosely_bound(alignment.cells[index].source) - loosely_bound(cell.released)
                script.discarded_names |= added
    repeated = [cells[p].grade_id for p in sorted(alignment.copies) if cells[p].grade_id]
    absent = [cells[p].grade_id for p in alignment.missing() if cells[p].is_answer]
    supplied = [cells[p].grade_id for p in alignment.missing() if cells[p].role is Role.TEST]
    for names, remark in (
        (repeated, "Found more than once, and scored once"),
        (replaced, "Edited or from an older release, so the instructor's version was used"),
        (absent, "Not in this notebook (deleted, or an older release)"),
        (supplied, "Tests that this notebook lacks, run from the instructor's version"),
    ):
        if names:
            more = f" and {len(names) - 5} more" if len(names) > 5 else ""
            script.notes.append(f"{remark}: {', '.join(names[:5])}{more}.")


def _doubt_marked_answers(script: Script, alignment: Alignment) -> None:
    strays = [e for e in script.entries if e.position is None and e.by_learner]
    for entry in script.entries:
        if entry.position is None or alignment.master.cells[entry.position].role is not Role.MARKED:
            continue
        grade_id = alignment.master.cells[entry.position].grade_id
        guessed = entry.position in alignment.by_position and not alignment.in_order()
        if guessed or entry.position in alignment.ambiguous:
            script.doubts[grade_id] = "it is not clear which cell holds this answer"
        elif not entry.by_learner and any(
            stray.is_code == entry.is_code and len(normalised(stray.source)) > 1 for stray in strays
        ):
            script.doubts[grade_id] = "this answer is blank, but may be in a cell that was added"
