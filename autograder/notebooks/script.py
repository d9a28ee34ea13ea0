"""Lays a learner's work out in the master's order: what will be run, shown and marked."""

from msgspec import Struct

from autograder.notebooks.align import Alignment
from autograder.notebooks.master import MasterNotebook, Role, digest
from autograder.notebooks.names import defined_functions, loosely_bound
from autograder.notebooks.reading import laid_out, normalised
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
        position: written_answer(alignment, position)
        for position, cell in enumerate(cells)
        if cell.is_answer and not cell.is_code
    }
    is_marked = any(cell.role in (Role.TASK, Role.MARKED) for cell in cells)
    as_code = _run_as_code(alignment)
    whole = digest(*(f"{cell.is_code} {laid_out(cell.source)}" for cell in alignment.cells))
    script = Script(_own_entries(alignment, -1, as_code), digest=whole)
    for position in range(len(cells)):
        if position in written:
            script.entries.append(
                Entry(position, False, written[position], bool(written[position]))
            )
        else:
            script.entries.append(_entry(alignment, position, as_code))
        if position in alignment.found:
            if is_marked and (
                typed := typed_into(alignment, position, written.get(position + 1, ""))
            ):
                script.entries.append(Entry(None, False, typed, True))
            script.entries += _own_entries(alignment, alignment.found[position], as_code)
    _run_stubs_before_answers(script, alignment.master)
    _note_changes(script, alignment)
    _doubt_marked_answers(script, alignment)
    return script


def _run_as_code(alignment: Alignment) -> set[int]:
    """The learner's code, and what stands for the master's code though its type was changed."""
    found = {index for index, cell in enumerate(alignment.cells) if cell.is_code}
    for position, index in alignment.found.items():
        if alignment.master.cells[position].is_code:
            versions = {index, *alignment.copies.get(position, ())}
            found |= {
                i for i in versions - found if not _is_draft(alignment, position, i, versions)
            }
    return found


def _is_draft(alignment: Alignment, position: int, index: int, versions: set[int]) -> bool:
    """People switch a cell off by making it raw, and write the answer again in another."""
    slot, texts = alignment.master.cells[position], alignment.texts
    asked = defined_functions(slot.source) or loosely_bound(slot.source)
    names = asked & loosely_bound(alignment.cells[index].source)
    return bool(slot.role is Role.ANSWER and names) and any(
        alignment.cells[other].is_code
        and texts[other] not in (texts[index], alignment.released[position])
        and names <= loosely_bound(alignment.cells[other].source)
        for other in alignment.free | versions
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


def _doubt_marked_answers(script: Script, alignment: Alignment) -> None:
    strays = {
        place: entry
        for place, entry in enumerate(script.entries)
        if entry.position is None and entry.by_learner and len(normalised(entry.source)) > 1
    }
    for place, entry in enumerate(script.entries):
        if entry.position is None or alignment.master.cells[entry.position].role is not Role.MARKED:
            continue
        grade_id = alignment.master.cells[entry.position].grade_id
        guessed = entry.position in alignment.by_position and not alignment.in_order()
        if guessed or entry.position in alignment.ambiguous:
            script.doubts[grade_id] = "it is not clear which cell holds this answer"
        elif not entry.by_learner and any(
            stray.is_code == entry.is_code or abs(at - place) == 1 for at, stray in strays.items()
        ):
            script.doubts[grade_id] = "this answer is blank, but may be in another cell"
