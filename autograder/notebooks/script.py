"""Lays a learner's work out in the master's order: what will be run, shown and marked."""

from msgspec import Struct

from autograder.notebooks.align import Alignment
from autograder.notebooks.master import MasterNotebook, Role
from autograder.notebooks.misplaced import doubts_on_marked_answers, reordered_names
from autograder.notebooks.names import defined_functions, loosely_bound
from autograder.notebooks.writing import typed_into, written_answer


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
    contested_names: set[str] = set()  # bound by an answer that is raw or text, and by code too
    reordered_names: set[str] = set()  # in cells that now run in another order than the learner's
    side_digest: str = ""  # of the files beside the notebook, which its code may import
    digest: str = ""  # of the learner's files, whatever the master or the grader makes of them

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
    added = set(alignment.free)
    written = {
        position: written_answer(alignment, position)
        for position, cell in enumerate(cells)
        if cell.is_written
    }
    added -= alignment.free  # which leaves the cells that the written answers have taken in
    is_marked = any(cell.role in (Role.TASK, Role.MARKED) for cell in cells)
    typed = {
        position: text
        for position in alignment.found
        if is_marked and (text := typed_into(alignment, position, written.get(position + 1, "")))
    }
    as_code, contested = _run_as_code(alignment)
    script = Script(_own_entries(alignment, -1, as_code), contested_names=contested)
    for position in range(len(cells)):
        if position in written:
            script.entries.append(
                Entry(position, False, written[position], bool(written[position]))
            )
        else:
            script.entries.append(_entry(alignment, position, as_code))
        if position in typed:
            script.entries.append(Entry(None, False, typed[position], True))
        if position in alignment.found:
            script.entries += _own_entries(alignment, alignment.found[position], as_code)
    _run_stubs_before_answers(script, alignment.master)
    _note_changes(script, alignment)
    script.doubts = doubts_on_marked_answers(script, alignment, typed, added)
    script.reordered_names = reordered_names(alignment, as_code)
    return script


def _run_as_code(alignment: Alignment) -> tuple[set[int], set[str]]:
    """Code, and what stands for it though its type was changed. Then the names that both bind."""
    found = {index for index, cell in enumerate(alignment.cells) if cell.is_code}
    contested: set[str] = set()
    for position in alignment.found:
        slot, versions = alignment.master.cells[position], alignment.versions(position)
        for index in versions - found if slot.is_code else ():
            bound = defined_functions if defined_functions(slot.source) else loosely_bound
            asked = bound(slot.source) if slot.role is Role.ANSWER else set()
            names = asked & bound(alignment.cells[index].source)
            rivals = _other_code(alignment, position, index)
            contested |= names & loosely_bound(rivals)
            # People switch a draft off by making it raw, and give the answer in another cell.
            if not (names and names <= bound(rivals)):
                found.add(index)
    return found, contested


def _other_code(alignment: Alignment, position: int, index: int) -> str:
    same = alignment.texts[index], alignment.released[position]
    return "\n".join(
        alignment.cells[other].source
        for other in alignment.free | alignment.versions(position)
        if alignment.cells[other].is_code and alignment.texts[other] not in same
    )


def _entry(alignment: Alignment, position: int, as_code: set[int]) -> Entry:
    cell = alignment.master.cells[position]
    if not (cell.is_answer or (cell.role is Role.OPEN and cell.is_code)):
        return Entry(position, cell.is_code, cell.released, False)
    if alignment.found.get(position) not in as_code:
        return Entry(position, True, "", False)
    source = alignment.cells[alignment.found[position]].source
    return Entry(
        position, True, source, bool(source.strip()) and not alignment.is_unchanged(position)
    )


def _own_entries(alignment: Alignment, after: int, as_code: set[int]) -> list[Entry]:
    return [
        Entry(None, index in as_code, alignment.cells[index].source, True)
        for index in alignment.following(after)
    ]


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
