"""Signs that laying work out in the master's order has missed an answer, or changed its effect."""

from collections import defaultdict

from autograder.notebooks.align import Alignment
from autograder.notebooks.master import MasterCell, Role
from autograder.notebooks.names import loosely_bound, union, words
from autograder.notebooks.reading import normalised
lazy from autograder.notebooks.script import Script


def doubts_on_marked_answers(
    script: Script, alignment: Alignment, typed: dict[int, str], taken_in: set[int]
) -> dict[str, str]:
    """`typed` is text in the master's cells. `taken_in` are cells that joined a written answer."""
    cells, doubts = alignment.master.cells, {}
    # nbgrader can put a header above the notebook's first cell.
    has_header = 0 in alignment.found and alignment.in_order()
    start = next(place for place, one in enumerate(script.entries) if one.position == 0)
    strays = {
        place: entry
        for place, entry in enumerate(script.entries)
        if entry.position is None and entry.by_learner and len(normalised(entry.source)) > 1
        if entry.source not in typed.values()
    }
    for place, entry in enumerate(script.entries):
        if (position := entry.position) is None or cells[position].role is not Role.MARKED:
            continue
        guessed = position in alignment.by_position and not alignment.in_order()
        if guessed or position in alignment.ambiguous:
            doubts[cells[position].grade_id] = "it is not clear which cell holds this answer"
        elif not entry.by_learner and (
            any(
                abs(at - place) <= 2
                or (one.is_code == entry.is_code and not (has_header and at < start))
                for at, one in strays.items()
            )
            or not typed.keys().isdisjoint(_around(cells, position))
            or (entry.is_code and _is_bound_elsewhere(script, cells, position))
            or _may_be_in_a_neighbour(script, alignment, position, taken_in)
        ):
            doubts[cells[position].grade_id] = "it is blank, but may be in another cell"
    return doubts


def _around(cells: list[MasterCell], answer: int) -> range:
    """The cells that ask for it, and the one after it."""
    above = list(enumerate(cells[:answer]))
    task = max((p for p, cell in above if cell.is_answer or cell.role is Role.TEST), default=-1)
    prompt = max((p for p, cell in above if not (cell.is_code or cell.is_answer)), default=0)
    return range(min(task + 1, prompt), answer + 2)


def _is_bound_elsewhere(script: Script, cells: list[MasterCell], answer: int) -> bool:
    others = "\n".join(c.source for p, c in enumerate(cells) if c.is_code and p != answer)
    asked = loosely_bound(cells[answer].source) - loosely_bound(others)
    return bool(asked & (loosely_bound(script.own_code) | script.discarded_names))


def _may_be_in_a_neighbour(
    script: Script, alignment: Alignment, answer: int, taken_in: set[int]
) -> bool:
    """Its box is gone, or another answer has taken in its question or a cell next to that."""
    above = alignment.master.cells[answer - 1]
    is_asked = answer - 1 in alignment.found and not (above.is_code or above.is_answer)
    if is_asked and answer not in alignment.found:  # an older release would lack both
        return True
    near = [alignment.found[p] for p in range(answer - 2, answer + 3) if p in alignment.found]
    if any(abs(index - other) == 1 for index in taken_in for other in near):
        return True
    question = alignment.released[answer - 1] if answer - 1 not in alignment.found else ""
    writing = (e.source for e in script.entries if e.by_learner and not e.is_code)
    return bool(answer and question) and any(question in normalised(text) for text in writing)


def reordered_names(alignment: Alignment, as_code: set[int]) -> set[str]:
    """Those that the learner's own cells share with cells which they now precede, or follow."""
    if alignment.in_order():
        return set()
    cells, found = alignment.master.cells, alignment.found
    order = alignment.following(-1)
    for position in sorted(found):
        order += [found[position]] * (cells[position].role is not Role.TEST)
        order += alignment.following(found[position])
    sources = {index: alignment.cells[index].source for index in order if index in as_code}
    users = defaultdict(list)
    for index, source in sources.items():
        for word in words(source):
            users[word].append(index)
    own = "\n".join(sources[index] for index in alignment.free & sources.keys())
    answered = union(loosely_bound(sources.get(found[p], "")) for p in found if cells[p].is_answer)
    names = loosely_bound(own) | (answered & words(own))
    return {name for name in names if users[name] != sorted(users[name])}
