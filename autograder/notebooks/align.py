"""Finds each of the master's cells in a learner's notebook: by id, then content, then position."""

import functools
import re
from collections import Counter
from dataclasses import dataclass, field

from rapidfuzz import fuzz, process

from autograder.notebooks.master import MasterCell, MasterNotebook, Role
from autograder.notebooks.names import defined_functions, loosely_bound, union, words
from autograder.notebooks.reading import Cell, normalised

ALIKE = 80  # per cent
_COLAB_BADGE = re.compile(r"\s*(<a href=|\[!\[)[^\n]*colab[^\n]*\s*$", re.IGNORECASE)
_normalised_once = functools.lru_cache(maxsize=1_024)(normalised)  # for the master's cells


@dataclass
class Alignment:
    """`found` maps a position in the master to one in `cells`."""

    master: MasterNotebook
    cells: list[Cell]
    found: dict[int, int] = field(default_factory=dict)
    copies: dict[int, list[int]] = field(default_factory=dict)
    by_position: set[int] = field(default_factory=set)
    ambiguous: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.released = [_normalised_once(cell.released) for cell in self.master.cells]
        known = {
            cell.released: text for cell, text in zip(self.master.cells, self.released, strict=True)
        }
        self.texts = [known.get(cell.source) or normalised(cell.source) for cell in self.cells]
        self.free = {
            index
            for index, cell in enumerate(self.cells)
            if self.texts[index] and not _COLAB_BADGE.match(cell.source[:1000])
        }

    def is_unchanged(self, position: int) -> bool:
        return self.texts[self.found[position]] == self.released[position]

    def in_order(self) -> bool:
        indices = [self.found[position] for position in sorted(self.found)]
        return indices == sorted(indices)

    def following(self, index: int) -> list[int]:
        """The learner's own cells between this one and the next cell of the master."""
        anchors = [anchor for anchor in self.found.values() if anchor > index]
        return [
            i for i in range(index + 1, min(anchors, default=len(self.cells))) if i in self.free
        ]

    def versions(self, position: int) -> set[int]:
        return {self.found[position], *self.copies.get(position, ())}

    def missing(self) -> list[int]:
        return [p for p in range(len(self.master.cells)) if p not in self.found]

    def holds_spare(self, slots: list[MasterCell]) -> str:
        """The id of an answer, of another notebook, that the learner's cells seem to hold."""
        own = {cell.grade_id for cell in self.master.cells}
        known = union(defined_functions(cell.source) for cell in self.master.cells)
        ids = {cell.grade_id for cell in self.cells} - own
        functions = union(defined_functions(cell.source) for cell in self.cells) - known
        return next(
            (
                slot.grade_id
                for slot in slots
                if slot.is_answer
                and (slot.grade_id in ids or defined_functions(slot.source) & functions)
            ),
            "",
        )

    def take(self, position: int, index: int) -> None:
        self.found[position] = index
        self.free.discard(index)


def align(master: MasterNotebook, cells: list[Cell]) -> Alignment:
    alignment = Alignment(master, cells)
    for step in (_by_id, _by_same_text, _by_definition, _by_similar_text, _by_position):
        step(alignment)
    _drop_repeats(alignment)
    return alignment


def resemblance(master: MasterNotebook, cells: list[Cell]) -> float:
    """The share of the master's questions and tests that `cells` repeat, counted in lines."""
    telling = [c.released for c in master.cells if not c.is_code or c.role is not Role.LOCKED]
    expected = _telling_lines(*telling)
    lines = "\n".join(cell.source for cell in cells).splitlines()
    return len(expected.intersection(map(str.strip, lines))) / max(len(expected), 1)


@functools.lru_cache
def _telling_lines(*sources: str) -> set[str]:
    lines = {line.strip() for source in sources for line in source.splitlines()}
    return {line for line in lines if len(line) >= 8 and "YOUR " not in line}


def _by_id(alignment: Alignment) -> None:
    cells = alignment.master.cells
    by_grade_id = {cell.grade_id: p for p, cell in enumerate(cells) if cell.grade_id}
    by_cell_id = {cell.cell_id: p for p, cell in enumerate(cells) if cell.cell_id}
    claims: dict[int, list[int]] = {}
    for index, cell in enumerate(alignment.cells):
        position = by_grade_id.get(cell.grade_id, by_cell_id.get(cell.cell_id))
        if position is not None and not _is_coincidence(alignment, position, index):
            claims.setdefault(position, []).append(index)
    for position, indices in claims.items():
        chosen = _best_claim(alignment, position, indices)
        alignment.take(position, chosen)
        if len(indices) > 1:
            alignment.copies[position] = [index for index in indices if index != chosen]


def _is_coincidence(alignment: Alignment, position: int, index: int) -> bool:
    """Some tools number cells in order, so a short id alone says nothing about the cell."""
    cell, slot = alignment.cells[index], alignment.master.cells[position]
    counted = re.fullmatch(r"(cell-)?\d{1,4}", cell.cell_id) is not None
    return counted and not (slot.grade_id and cell.grade_id == slot.grade_id)


def _best_claim(alignment: Alignment, position: int, indices: list[int]) -> int:
    released = alignment.released[position]
    if len(indices) == 1:
        return indices[0]
    if not alignment.master.cells[position].is_answer:
        return max(indices, key=lambda i: fuzz.ratio(alignment.texts[i][:5000], released[:5000]))
    worked_on = [index for index in indices if alignment.texts[index] not in ("", released)]
    return (worked_on or indices)[0]


def _by_same_text(alignment: Alignment) -> None:
    # Text that the master repeats, such as an empty stub, is left to its position.
    counts = Counter(alignment.released)
    places = {alignment.texts[index]: index for index in sorted(alignment.free, reverse=True)}
    for position in alignment.missing():
        text = alignment.released[position]
        if counts[text] == 1 and text in places:
            alignment.take(position, places[text])


def _by_definition(alignment: Alignment) -> None:
    slots = [p for p in alignment.missing() if _is_code_answer(alignment.master.cells[p])]
    if not slots:
        return
    # Code first: a written answer may quote a definition.
    order = sorted(alignment.free, key=lambda index: (not alignment.cells[index].is_code, index))
    defined = {index: defined_functions(alignment.cells[index].source) for index in order}
    for position in slots:
        slot = alignment.master.cells[position]
        wanted = defined_functions(slot.released) or defined_functions(slot.source)
        for index in order:
            if index in alignment.free and wanted & defined[index]:
                alignment.take(position, index)
                break


def _by_similar_text(alignment: Alignment) -> None:
    slots = [p for p in alignment.missing() if not alignment.master.cells[p].is_answer]
    choices = {index: alignment.texts[index][:5000] for index in sorted(alignment.free)}
    pairs = [
        (-score, position, index)
        for position in slots
        for _, score, index in process.extract(
            alignment.released[position][:5000], choices, scorer=fuzz.ratio, score_cutoff=ALIKE
        )
    ]
    for _, position, index in sorted(pairs):
        if position not in alignment.found and index in alignment.free:
            alignment.take(position, index)


def _by_position(alignment: Alignment) -> None:
    """Gives each run of missing cells what lies in the matching gap of the learner's notebook."""
    runs: dict[int, list[int]] = {}
    for position in alignment.missing():
        before = max((p for p in alignment.found if p < position), default=-1)
        runs.setdefault(before, []).append(position)
    for before, positions in runs.items():
        gap = alignment.following(alignment.found.get(before, -1))
        for is_code in (True, False):
            slots = [p for p in positions if alignment.master.cells[p].is_code == is_code]
            answers = [p for p in slots if alignment.master.cells[p].is_answer]
            candidates = [i for i in gap if alignment.cells[i].is_code == is_code]
            if len(positions) == 1 and not candidates and len(gap) == 1:
                candidates = gap  # the cell's type was changed
            _fill(alignment, slots if len(candidates) == len(slots) else answers, candidates)
        # With its question missing too, the text may be the rest of the written answer above.
        if gap and len(positions) > 1 and before >= 0 and alignment.master.cells[before].is_written:
            alignment.ambiguous.update(alignment.by_position.intersection(positions))


def _fill(alignment: Alignment, slots: list[int], candidates: list[int]) -> None:
    if len(slots) > 1 and candidates and len(candidates) != len(slots):
        alignment.ambiguous.update(slots)
    for position, index in zip(slots, candidates, strict=False):
        # An unknown cell may be the learner's own work, so it never stands in for a fixed one.
        if alignment.master.cells[position].is_answer:
            alignment.take(position, index)
            alignment.by_position.add(position)


def _drop_repeats(alignment: Alignment) -> None:
    """A second copy of a released cell adds nothing, and a copied stub would undo an answer."""
    released = set(alignment.released)
    given = {
        text
        for cell, text in zip(alignment.master.cells, alignment.released, strict=True)
        if cell.is_code and cell.role in (Role.OPEN, Role.LOCKED)
    }
    touched: set[str] = set()
    for index in sorted(alignment.free):
        cell, text = alignment.cells[index], alignment.texts[index]
        if text not in released:
            touched |= words(cell.source) if cell.is_code else set()
        # Unless it makes provided data afresh, after the learner has played with it.
        elif not (text in given and touched & loosely_bound(cell.source)):
            alignment.free.discard(index)


def _is_code_answer(cell: MasterCell) -> bool:
    return cell.is_answer and cell.is_code
