"""Work that is not where the master expects it is found, or goes to a person."""

import pytest

from tests.grader.building import (
    Classroom,
    answer,
    check,
    code,
    notebook,
    stripped,
    text,
    written,
)

pytestmark = pytest.mark.xdist_group("misplaced")
QUESTION = "## Why\n\n(a) Is doubling a linear map?\n\n(b) Its inverse is a ____ map, like it.\n\n- [ ] So it is."
MASTER = notebook(
    text("# Doubling\n\nWrite `double(x)`, which returns twice its argument."),
    answer("double", "def double(x): return 2 * x"),
    check("double_test", "assert double(3) == 6"),
    text(QUESTION),
    written("why", "It is."),
    text("## Farewell\n\nRemember to hand this notebook in."),
)
OTHER = notebook(
    text("# Halving\n\nWrite `halve(x)`, which undoes the doubling."),
    answer("halve", "def halve(x): return x / 2"),
    check("halve_test", "assert halve(4) == 2"),
)
PROOF, RIGHT, WRONG = "Sums distribute.", "def double(x): return x + x", "def double(x): return x"

# name: (a place in the master, the new text for its cell)
TYPED = {
    "between_parts": (3, QUESTION.replace("(b)", f"{PROOF}\n\n(b)")),
    "after_a_part": (3, QUESTION.replace("map?", f"map? {PROOF}")),
    "in_a_blank": (3, QUESTION.replace("____", PROOF)),
    "over_the_question": (3, PROOF),
    "above_the_next_heading": (5, f"{PROOF}\n\n## Farewell\n\nRemember to hand this notebook in."),
}
# name: (the cells that go, those that come in their place)
REPLACED = {
    "question_deleted": (slice(3, 4), [text(PROOF)]),
    "next_cell_deleted": (slice(5, 6), [text(PROOF)]),
    "as_a_comment": (slice(5, 5), [code(f"# {PROOF}")]),
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("misplaced"), MASTER)
    room.set_master(OTHER, "other")
    other = room.release(halve="def halve(x): return x * 0.5")
    room.set_master(MASTER)
    books = {}

    def cells_of(name, **answers):
        return books.setdefault(name, room.release(**{"double": RIGHT} | answers))["cells"]

    for name, (place, source) in TYPED.items():
        cells_of(name)[place]["source"] = source
    for name, (places, new) in REPLACED.items():
        cells_of(name)[places] = new
    cells_of("half_outside", why="Yes.")[3]["source"] = TYPED["between_parts"][1]
    cells_of("older_wording")[3]["source"] = QUESTION.replace("linear", "liner")
    cells_of("ticked")[3]["source"] = QUESTION.replace("[ ]", "[x]")
    cells_of("named")[0]["source"] += "\n\nName: Ada"
    cells = cells_of("retyped_beside_a_variable", why=PROOF)
    cells[1:2] = code("double = 0"), cells[1] | {"cell_type": "raw"}
    cells = cells_of("two_versions", why=PROOF)
    cells[1:2] = code(WRONG), cells[1] | {"cell_type": "raw"}
    cells = cells_of("draft_copy", why=PROOF)
    cells.insert(2, cells[1] | {"cell_type": "raw", "source": WRONG})
    cells = cells_of("draft_original", why=PROOF)
    cells[1:2] = code(RIGHT), cells[1] | {"cell_type": "markdown", "source": WRONG}
    for name, book in books.items():
        for student, saved in ((name, book), (f"{name}_stripped", stripped(book))):
            room.hand_in(f"{student}/hw.ipynb", saved)
            room.hand_in(f"{student}/other.ipynb", other)
    joined = room.release(double=RIGHT)
    joined["cells"].append(code(other["cells"][1]["source"]))
    room.hand_in("joined/hw.ipynb", joined)
    room.grade()
    return room


@pytest.mark.parametrize("saved", ["", "_stripped"])
@pytest.mark.parametrize("name", [*TYPED, *REPLACED, "half_outside"])
def test_an_answer_outside_its_box_waits_for_a_person_who_can_see_it(room, name, saved):
    assert room.rows()[name + saved]["status"] in ("needs_marking", "needs_review")
    page = room.feedback(name + saved)
    assert PROOF in page and "Not answered" not in page
    assert PROOF in (room.outcome.folder.autograded(name + saved) / "hw.ipynb").read_text()


@pytest.mark.parametrize("student", ["older_wording", "older_wording_stripped", "named"])
def test_a_name_or_a_corrected_question_is_not_taken_for_an_answer(room, student):
    assert room.rows()[student]["status"] == "graded"
    assert "liner" not in room.feedback(student)


@pytest.mark.parametrize("saved", ["", "_stripped"])
@pytest.mark.parametrize("name", ["draft_copy", "draft_original"])
def test_a_draft_that_was_switched_off_is_not_run(room, name, saved):
    assert room.rows()[name + saved]["score"] == "2"


def test_a_tick_in_the_question_goes_to_review(room):
    assert room.rows()["ticked"]["status"] == "needs_review"


def test_a_retyped_answer_gives_way_only_to_another_version_and_never_in_silence(room):
    assert room.rows()["retyped_beside_a_variable"]["score"] == "2"
    assert "both define `double`" in room.rows()["two_versions"]["notes"]


def test_one_prompt_may_ask_for_code_and_for_text(tmp_path):
    room = Classroom(tmp_path, notebook(*MASTER["cells"][:3], MASTER["cells"][4]))
    book = room.release(double=RIGHT)
    book["cells"][0]["source"] += f"\n\n{PROOF}"
    room.hand_in("ada", book)
    assert room.grade()["ada"]["status"] == "needs_review"


def test_marked_code_in_the_cell_above_goes_to_review(tmp_path):
    marked = written("estimate", "estimate = double(2)") | {"cell_type": "code"}
    room = Classroom(tmp_path, notebook(*MASTER["cells"][:3], marked))
    room.hand_in("ada", room.release(double=f"{RIGHT}\nestimate = 4"))
    room.hand_in("ben", room.release(double=RIGHT))
    assert [row["status"] for row in room.grade().values()] == ["needs_review", "graded"]


def test_an_answer_in_the_other_notebook_goes_to_review(room):
    row = room.rows()["joined"]
    assert row["status"] == "needs_review"
    assert "hw.ipynb may hold halve, which belongs in other.ipynb" in row["notes"]
    assert "For the whole assignment" in room.feedback("joined")


@pytest.fixture(scope="module")
def edits(tmp_path_factory):
    master = notebook(
        text("# Sums\n\nAnswer every part of this notebook."),
        code("data = [1, 2, 3]"),
        text("## Total\n\nSet `total` to the sum of the data."),
        answer("total", "total = sum(data)"),
        check("total_test", "assert total == 6"),
        text("## Why\n\nWhy is a sum linear in the data?"),
        written("why", "It distributes."),
        text("## When\n\nWhen does a sum overflow?"),
        written("when", "Never."),
    )
    room, books = Classroom(tmp_path_factory.mktemp("edits"), master), {}

    def cells_of(name):
        return books.setdefault(name, room.release(total="total = sum(data)", why=PROOF))["cells"]

    cells_of("header").insert(0, text("Before you turn this in, restart the kernel."))
    cells_of("above_its_question").insert(7, text("Never at all."))
    cells_of("as_a_string").insert(7, code('"""Never at all."""'))
    cells = cells_of("merged")
    cells[6:] = [cells[6] | {"source": f"{PROOF}\n\n{cells[7]['source']}\n\nNever at all."}]
    cells = cells_of("merged_down")
    cells[6:8] = [cells[7] | {"source": f"{PROOF}\n\n{cells[7]['source']}"}]
    del cells_of("box_deleted")[8]
    cells = cells_of("restored")
    cells[2:2] = code("data.append(100)"), code(cells[1]["source"])
    cells = cells_of("draft_moved_up")
    cells[2:4] = cells[3] | {"source": "total = 0"}, cells[2], code(cells[3]["source"])
    for name, book in books.items():
        room.hand_in(name, book)
    return room.grade()


@pytest.mark.parametrize(
    ("student", "status", "score", "note"),
    [
        ("header", "needs_marking", "1", ""),
        ("restored", "needs_marking", "1", ""),
        ("above_its_question", "needs_review", "1", "when: it is blank"),
        ("as_a_string", "needs_review", "1", "when: it is blank"),
        ("merged", "needs_review", "1", "when: it is blank"),
        ("merged_down", "needs_review", "1", "why"),
        ("box_deleted", "needs_review", "1", "when: it is blank"),
        ("draft_moved_up", "needs_review", "0", "`total` were moved"),
    ],
)
def test_everyday_edits_cost_nothing_in_silence(edits, student, status, score, note):
    assert (edits[student]["status"], edits[student]["score"]) == (status, score)
    assert note in edits[student]["notes"]
