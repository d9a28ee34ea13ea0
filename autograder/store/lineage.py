"""Tells which cell of an edited master each cell of the earlier one has become."""

from collections import Counter
from collections.abc import Callable, Hashable

from autograder.errors import Refusal
from autograder.notebooks.master import Assignment, MasterCell
from autograder.store.answers import Key

_Cells = dict[Key, MasterCell]
_Sign = Callable[[str, MasterCell], Hashable]

# The surest first. Notebooks before format 4.5 have no cell ids.
_SIGNS: list[_Sign] = [
    lambda notebook, cell: (cell.grade_id, cell.source),
    lambda notebook, cell: (cell.cell_id, cell.source),
    lambda notebook, cell: (notebook, cell.source),
    lambda notebook, cell: cell.grade_id,
]


def renamed_cells(before: Assignment, after: Assignment) -> dict[Key, Key]:
    """Those whose grade id or notebook has a new name."""
    old, new = _cells(before), _cells(after)
    _require_ids_kept(old, new)
    renamed: dict[Key, Key] = {}
    for sign in _SIGNS:
        gone = {key: old[key] for key in old.keys() - new.keys() - renamed.keys()}
        come = {key: new[key] for key in new.keys() - old.keys() - set(renamed.values())}
        renamed |= _pairs(gone, come, sign)
    return renamed


def _require_ids_kept(old: _Cells, new: _Cells) -> None:
    """A student's cell is found by its id, so it would be scored as another question's answer."""
    same = _pairs(old, new, lambda notebook, cell: (notebook, cell.cell_id, cell.source))
    for was, now in same.items():
        if was != now and (was in new or now in old):
            passed = was[1] if was in new else now[1]
            raise Refusal(
                f"{now[0]}.ipynb: the cell {was[1]!r} is now {now[1]!r}, and the id {passed!r} "
                "has passed to another cell. The notebooks graded here carry the old ids. Put "
                "them back and give new cells unused ones, or grade into another folder."
            )


def _cells(master: Assignment) -> _Cells:
    return {
        (notebook.name, cell.grade_id): cell
        for notebook in master.notebooks
        for cell in notebook.cells
        if cell.is_graded or cell.is_answer
    }


def _pairs(old: _Cells, new: _Cells, sign: _Sign) -> dict[Key, Key]:
    """Cells that share a sign which no other has."""

    def unique(cells: _Cells) -> dict[Hashable, Key]:
        signs = {key: sign(key[0], cell) for key, cell in cells.items()}
        counts = Counter(signs.values())
        return {value: key for key, value in signs.items() if counts[value] == 1}

    heirs = unique(new)
    return {key: heirs[value] for value, key in unique(old).items() if value in heirs}
