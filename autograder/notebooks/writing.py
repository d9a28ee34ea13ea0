"""Finds the text that a learner wrote, in an answer's box or elsewhere."""

import re

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from autograder.notebooks.align import ALIKE, Alignment
from autograder.notebooks.master import TEXT_STUB, MasterCell, Role

_LONGEST_COMPARED = 5_000
_BLANK = re.compile(r"__|\.\.\.|…|\[ \]|\?\?")


def written_answer(alignment: Alignment, position: int) -> str:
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


def typed_into(alignment: Alignment, position: int, next_answer: str) -> str:
    """The lines that the learner seems to have added to a task or to one of the master's texts."""
    cell = alignment.master.cells[position]
    is_text = not (cell.is_code or cell.is_answer)
    if not (is_text or cell.role is Role.TASK) or alignment.is_unchanged(position):
        return ""
    lines = alignment.cells[alignment.found[position]].source.split("\n")
    own, theirs = set(map(_bare, cell.released.split("\n"))), set(map(_bare, lines))
    added = theirs - own - {TEXT_STUB, *map(_bare, next_answer.split("\n"))}
    if cell.role is not Role.TASK:
        added -= _reworded(own - theirs, sorted(added))
    text = "\n".join(line for line in lines if _bare(line) in added or not line.strip()).strip("\n")
    if not text.strip():
        return ""
    shown = f"~~~~~~\n{text}\n~~~~~~" if cell.is_code else text
    return f"*Not in the instructor's version of this cell:*\n\n{shown}"


def _reworded(lost: set[str], added: list[str]) -> set[str]:
    """Lines that look like an older release's. A student adds to a line, or fills in its blank."""
    short, found = [line for line in added if len(line) <= _LONGEST_COMPARED], set()
    for line in (line for line in lost if not _BLANK.search(line)):
        best = process.extractOne(line, short, scorer=fuzz.ratio, score_cutoff=ALIKE)
        if best and LCSseq.similarity(line, best[0]) < len(line):
            found.add(best[0])
    return found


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
