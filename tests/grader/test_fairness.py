"""An honest student's score does not depend on the editor, or on accidents to the notebook."""

import json
import random

import pytest

from benchmarks.known_answers import save
from tests.grader.building import (
    FULL,
    RIGHT,
    Classroom,
    answer,
    check,
    code,
    find,
    notebook,
    stripped,
    text,
)

pytestmark = pytest.mark.xdist_group("fairness")
ESSAY = "Because every point pulls on it with the same weight."
SAME_SCORE = {}


def same_score(change):
    SAME_SCORE[change.__name__] = change
    return change


@same_score
def colab(book):
    badge = '<a href="https://colab.research.google.com/github/o/r/blob/b/hw.ipynb"><img/></a>'
    book["cells"].insert(0, text(badge))
    book["metadata"]["widgets"] = {"application/vnd.jupyter.widget-state+json": {"a": {}}}
    for number, cell in enumerate(book["cells"]):
        cell.pop("id", None)
        cell["metadata"]["id"] = f"colab{number}"
        cell["source"] = [line.rstrip() + "\n" for line in cell["source"].splitlines()]
        if cell["cell_type"] == "code":
            cell["outputs"] = [{"output_type": "error", "errorDetails": {}, "ename": "E"}]
    book["nbformat_minor"] = 0


@same_score
def kaggle(book):
    book.update(stripped(book))
    for cell in book["cells"]:
        cell["outputs"] = []


@same_score
def deepnote(book):
    book.update(metadata={}, nbformat_minor=0)
    for cell in book["cells"]:
        cell.update(block_group="abc", outputs_reference=None, id=None)


@same_score
def old_vs_code(book):
    for cell in book["cells"]:
        if cell["cell_type"] == "code":
            cell["metadata"] = {}


@same_score
def old_nbgrader(book):
    for cell in book["cells"]:
        if grading := cell["metadata"].get("nbgrader"):
            del grading["schema_version"]
            grading["points"] = "99"


@same_score
def renumbered_ids(book):
    book.update(stripped(book))
    for number, cell in enumerate(book["cells"]):
        cell["id"] = str(number)


@same_score
def answer_copied(book):
    book["cells"].append(book["cells"][find(book, "double")])


@same_score
def answer_split(book):
    index = find(book, "average")
    second = book["cells"][index] | {"source": "def average(v):\n    return total(v) / len(v)"}
    book["cells"][index]["source"] = "total = sum"
    book["cells"].insert(index + 1, second)


@same_score
def check_copied(book):
    book["cells"].insert(2, book["cells"][find(book, "square_test")])


@same_score
def types_changed(book):
    book["cells"][find(book, "double")]["cell_type"] = "markdown"
    book["cells"][find(book, "square_test")]["cell_type"] = "raw"
    book["cells"][find(book, "why")]["cell_type"] = "code"


@same_score
def types_changed_and_stripped(book):
    types_changed(book)
    book.update(stripped(book))


@same_score
def checks_edited_or_deleted(book):
    book["cells"][find(book, "double_test")]["source"] = "assert False"
    book["cells"][find(book, "imports")]["source"] = "SCALE = 5"
    del book["cells"][find(book, "square_test")]


def _stub(name):
    return f"def {name}(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"


@same_score
def answer_in_own_cell_above_the_stub(book):
    book["cells"][find(book, "double")]["source"] = _stub("double")
    book["cells"].insert(2, code(RIGHT["double"]))


@same_score
def answer_in_own_cell_at_the_end(book):
    book["cells"][find(book, "double")]["source"] = _stub("double")
    book["cells"].append(code(RIGHT["double"]))


@same_score
def corrected_below_the_test(book):
    book["cells"][find(book, "double")]["source"] = "def double(x):\n    return 6"
    book["cells"].insert(find(book, "double_test") + 1, code(RIGHT["double"]))


@same_score
def global_reused_further_down(book):
    book["cells"][find(book, "double")]["source"] = "k = 2\ndef double(x):\n    return k * x"
    book["cells"][find(book, "square")]["source"] = "k = 1\ndef square(x):\n    return k * x * x"


@same_score
def helper_name_reused_further_down(book):
    helped = "def h(x):\n    return {}\ndef {}(x):\n    return h(x)"
    book["cells"][find(book, "double")]["source"] = helped.format("2 * x", "double")
    book["cells"][find(book, "square")]["source"] = helped.format("x * x", "square")


@same_score
def helper_defined_later(book):
    book["cells"][find(book, "double")]["source"] = "double = twice"
    book["cells"].append(code("def twice(x):\n    return 2 * x"))


@same_score
def essay_in_own_cell(book):
    book["cells"][find(book, "why")]["source"] = "YOUR ANSWER HERE"
    book["cells"].append(text(ESSAY))


@same_score
def essay_typed_under_the_question(book):
    book["cells"][find(book, "why")]["source"] = "YOUR ANSWER HERE"
    book["cells"][find(book, "why") - 1]["source"] += f"\n\n{ESSAY}"


@same_score
def foreign_kernel_and_ids_in_an_old_file(book):
    book.update(metadata={"kernelspec": {"name": "conda-env-py"}}, nbformat_minor=4)


@same_score
def windows_line_ends(book):
    for cell in book["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n")


PRELUDES = {
    "pip": "!pip install numpy\n%pip install -q scipy\nfiles = !ls",
    "matplotlib": "%matplotlib inline\n%config InlineBackend.figure_format = 'retina'",
    "time": "%%time",
    "capture": "%%capture\n%time y = 1",
    "colab": "from google.colab import drive\nimport google.colab.files\ndrive.mount('/content')",
    "joblib": "from joblib import Parallel, delayed\nParallel(n_jobs=2)(delayed(abs)(i) for i in [1, 2])",
    "forest": "from sklearn.ensemble import RandomForestClassifier as F\nF(3, n_jobs=2).fit([[0], [1]], [0, 1])",
    "clusters": "from sklearn.cluster import KMeans\nKMeans(2).fit([[0], [1], [5]])",
    "sqlite": "import sqlite3\nsqlite3.connect('a.db').execute('create table t(a)')",
    "excel": "import openpyxl\nopenpyxl.Workbook().save('a.xlsx')",
    "own_process": "import getpass, psutil\ngetpass.getuser(), psutil.Process().memory_info()",
    "stack": "from resource import *\nsetrlimit(RLIMIT_STACK, getrlimit(RLIMIT_STACK))",
    "descriptors": "import faulthandler, os\nfaulthandler.enable(); os.close(os.eventfd(0))",
    "devnull": "open('/dev/null', 'w').write('x')",
    "files": "import shutil\nopen('a.txt', 'w').write('x')\nshutil.copy2('a.txt', 'b.txt')",
    "threads": "from concurrent.futures import ThreadPoolExecutor as P\nlist(P(4).map(abs, range(9)))",
    "await": "import asyncio\nawait asyncio.sleep(0)",
    "warning": "import sys, warnings\nwarnings.warn('x')\nprint('x', file=sys.stderr)\ndisplay(1)",
}  # fmt: skip

# The other answers are right, so each of these costs exactly the one point of `double`.
RUNAWAYS = {
    "loop": ("def double(x):\n    while True: pass", "time limit"),
    "loop_in_cell": ("while True: pass", "time limit"),
    "stubborn_loop": (
        "def double(x):\n    while True:\n        try:\n            while True: pass\n        except: pass",
        "time limit",
    ),
    "compiled_loop": ("def double(x):\n    return sum(range(10**14))", "time limit"),
    "exit": ("def double(x):\n    exit()", "SystemExit"),
    "hard_exit": ("import os\nos._exit(0)", "ended or crashed"),
    "crash": ("def double(x):\n    import ctypes\n    ctypes.string_at(0)", "ended or crashed"),
    "input": ("def double(x):\n    return int(input())", "input() cannot be answered"),
    "memory": ("def double(x):\n    return np.ones(10**10)", "memory limit"),
    "flood": ("def double(x):\n    while True: print('x' * 10**6)", "printed characters"),
    "recursion": ("def double(x):\n    return double(x)", "RecursionError"),
    "syntax": ("def double(x)\n    return 2 * x", "SyntaxError on line 1"),
}  # fmt: skip


def mangled(book, seed):
    """Cells shuffled, duplicated, stripped and retyped, each with some probability."""
    rng = random.Random(seed)
    cells = json.loads(json.dumps(book["cells"]))
    cells += json.loads(json.dumps(rng.sample(cells, rng.randrange(4))))
    if rng.random() < 0.5:
        rng.shuffle(cells)
    strip = rng.choice([0, 0.3, 1])
    for cell in cells:
        if rng.random() < strip:
            cell["metadata"] = {}
            cell.pop("id")
        if rng.random() < 0.15:
            cell["cell_type"] = rng.choice(["code", "markdown", "raw"])
    return book | {"cells": cells}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("fairness"))
    for name, change in SAME_SCORE.items():
        change(book := room.solved(why=ESSAY))
        room.hand_in(name, book)
    for name, prelude in PRELUDES.items():
        room.hand_in(f"prelude_{name}", room.solved(double=f"{prelude}\n{RIGHT['double']}"))
    for name, (source, _) in RUNAWAYS.items():
        room.hand_in(f"runaway_{name}", room.solved(double=source))
    for seed in range(40):
        partly_wrong = room.solved(average="def average(values):\n    return 1.5", why=ESSAY)
        room.hand_in(f"mangled_{seed}", mangled(partly_wrong, seed))
    whole = json.dumps(room.solved())
    room.hand_in("bom", whole.encode("utf-8-sig"))
    room.hand_in("utf16", whole.encode("utf-16"))
    room.hand_in("renamed/Copy of hw (2).ipynb.txt", whole.encode())
    room.hand_in("with_blank_copy/hw.ipynb", room.release())
    room.hand_in("with_blank_copy/mine.ipynb", room.solved())
    room.hand_in("afresh", stripped(notebook(*map(code, RIGHT.values()))))
    room.hand_in("two_versions/a.ipynb", room.solved())
    room.hand_in("two_versions/b.ipynb", room.solved(double="double = lambda x: 0"))
    room.hand_in("script.py", b"def double(x): return 2 * x")
    room.hand_in("empty", b"")
    room.hand_in("cut_short", whole[:200].encode())
    room.hand_in("nested", b"[" * 200_000)
    room.hand_in("too_many_cells", notebook(*[code("1")] * 2001))

    older = room.solved()
    del older["cells"][find(older, "square") - 1 : find(older, "square") + 2]
    room.hand_in("older_release", older)
    other = notebook(
        text("# Homework on medians\n\nThis one is about medians, and about nothing else."),
        answer(
            "double", "def median(v):\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION"
        ),
        check("double_test", "assert median([1, 1, 7]) == 1"),
    )
    save(other, room.source.parent / "medians" / "medians.ipynb")
    room.hand_in("other_assignment", other)
    room.hand_in("unrelated", notebook(text("# Holiday plans"), code("days = 3")))

    misplaced = room.solved()
    misplaced["cells"].insert(1, text(ESSAY))
    room.hand_in("essay_far_away", misplaced)
    needs_import = room.solved(double="def double(x):\n    return operator.add(x, x)")
    needs_import["cells"][find(needs_import, "imports")]["source"] += "\nimport operator"
    room.hand_in("import_in_locked_cell", needs_import)
    room.hand_in("absent_library", room.solved(double=f"import absent_library\n{RIGHT['double']}"))
    for student in ("Ng, Mei [2]", "Zoë *", "=1+1", "a%2Fb~2F"):
        room.hand_in(student, room.solved())
    room.grade(cell_seconds=2)
    return room


@pytest.mark.parametrize("student", SAME_SCORE)
def test_editors_and_accidents_change_nothing(room, student):
    row = room.rows()[student]
    assert (row["status"], row["score"]) == ("needs_marking", str(FULL)), row["notes"]
    assert ESSAY in room.feedback(student)


@pytest.mark.parametrize(
    "student",
    [
        *(f"prelude_{name}" for name in PRELUDES),
        *("bom", "utf16", "renamed", "with_blank_copy", "afresh"),
        *("Ng, Mei [2]", "Zoë *", "'=1+1", "a%2Fb~2F"),
    ],
)
def test_honest_code_and_files_earn_full_marks(room, student):
    row = room.rows()[student]
    assert (row["status"], row["score"]) == ("graded", str(FULL)), row["notes"]


@pytest.mark.parametrize("name", RUNAWAYS)
def test_runaway_code_costs_only_its_own_task(room, name):
    row = room.rows()[f"runaway_{name}"]
    assert (row["status"], row["score"]) == ("graded", str(FULL - 1))
    assert RUNAWAYS[name][1] in room.feedback(f"runaway_{name}")


@pytest.mark.parametrize("seed", range(40))
def test_mangled_notebooks_keep_their_score_and_their_essay(room, seed):
    row = room.rows()[f"mangled_{seed}"]
    assert row["score"] == str(FULL - 2)
    assert row["status"] in ("needs_marking", "needs_review")
    assert ESSAY in room.feedback(f"mangled_{seed}")


@pytest.mark.parametrize(
    ("student", "status", "score", "note"),
    [
        ("answer_copied", "needs_marking", "7", "scored once: double"),
        ("checks_edited_or_deleted", "needs_marking", "7", "instructor's version was used"),
        ("older_release", "graded", "3", "older release): square. Tests that"),
        ("other_assignment", "unreadable", "", "of the assignment medians, not of hw"),
        ("unrelated", "unreadable", "", "none of the tasks of the assignment hw"),
        ("script", "unreadable", "", "Download .ipynb"),
        ("empty", "unreadable", "", "is empty"),
        ("cut_short", "unreadable", "", "cut short"),
        ("nested", "unreadable", "", "nested too deeply"),
        ("too_many_cells", "unreadable", "", "limit of 2,000 cells"),
        ("two_versions", "needs_review", "7", "b.ipynb differs"),
        ("essay_far_away", "needs_review", "7", "may be in another cell"),
        ("import_in_locked_cell", "needs_review", "6", "added code to a locked cell"),
        ("absent_library", "needs_review", "6", "ModuleNotFoundError"),
    ],
)
def test_anything_unusual_is_said(room, student, status, score, note):
    row = room.rows()[student]
    assert (row["status"], row["score"]) == (status, score)
    assert note in row["notes"]
