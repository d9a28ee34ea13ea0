"""From a download to the files for the LMS, through the `slt` command."""

import csv
import dataclasses
import json
import zipfile
from datetime import timedelta

import pytest
from nbgrader.api import Gradebook

from autograder.publishing import republish
from autograder.store.folder import GradingFolder
from benchmarks import downloads
from sltcourse.cli import main
from tests.grader.building import Classroom, check, code, notebook


class Term(Classroom):
    """Six students: on time, late, resubmitted, cut short, a PDF and nothing."""

    def __init__(self, root):
        super().__init__(root)
        wrong = self.solved(double="def double(x): return 6")
        books = [self.solved(why="Outliers pull."), self.solved(why="They pull."), *[wrong] * 4]
        students = downloads.with_accidents(books, self.release(), "hw")
        self.course = downloads.Course("hw", 10, students)
        self.out.mkdir()
        self.set_deadlines()

    def set_deadlines(self, lines=""):
        (self.out / "deadlines.toml").write_text(downloads.deadlines("hw") + lines)

    def pack(self, kind):
        return downloads.pack(self.course, kind, self.root)

    def slt(self, verb, *arguments):
        return main([verb, str(self.source), *map(str, arguments), "--out", str(self.out)])

    def table(self, path):
        with open(self.out / path, encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    def scores(self):
        return {student: (row["status"], row["score"]) for student, row in self.rows().items()}


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)


def test_canvas(term, capsys):
    download, roster = term.pack("canvas")
    assert term.slt("grade", download, "--roster", roster) == 0
    assert [status for status, _ in term.scores().values()] == [
        "needs_marking", "needs_review", "graded", "unreadable", "unreadable", "missing",
    ]  # fmt: skip
    term.slt("export")
    header = ["Student", "ID", "Section", "hw (4242)"]
    assert term.table("export/hw/canvas.csv") == [
        header,
        ["van der Berg 2, José", "50002", "", "6"],
    ]
    assert "1 exported, 5 left out" in capsys.readouterr().out
    assert "Canvas marks it late" in term.table("export/hw/left-out.csv")[2][3]

    term.mark("50000", "why", 2, "Well put.")
    term.mark("50001", "why", 3)
    term.set_deadlines('handed_in.s_0001 = "2027-03-03 06:00"')
    term.slt("export")
    assert [row[1::2] for row in term.table("export/hw/canvas.csv")[1:]] == [
        ["50000", "9"],
        ["50001", "8"],
        ["50002", "6"],
    ]
    with zipfile.ZipFile(term.out / "export/hw/feedback.zip") as packed:
        assert b"Well put." in packed.read("50000/hw.html")
    for lines, penalty in (
        ('handed_in.50001 = "2027-03-03 06:00"', 2),
        ('handed_in.50001 = "on time"', 0),
    ):
        term.set_deadlines(lines)
        republish(GradingFolder(term.out, "hw"))
        with Gradebook(f"sqlite:///{term.out}/gradebook.db") as gradebook:
            assert gradebook.find_submission("hw", "50001").late_submission_penalty == penalty

    report = (term.out / "reports/hw.html").read_text()
    assert "Try a large number.</td>" in report and "<strong>1</strong> (33%)" in report
    term.set_deadlines('extensions.nobody = "2027-03-09 06:00"')
    assert term.slt("export") == term.slt("grade", download) == 1
    assert "'nobody', which is no student's id" in capsys.readouterr().err


def test_moodle_with_the_worksheet_given_later(term, capsys):
    download, worksheet = term.pack("moodle")
    term.slt("grade", download)
    assert "gives no time" in term.rows()["50002"]["notes"]
    assert term.slt("export") == 1
    term.mark("50001", "why", 3, "Well put.")

    assert term.slt("export", "--roster", worksheet) == 0
    header, *rows = term.table("export/hw/moodle-worksheet.csv")
    given = list(map(list, downloads.moodle_worksheet(term.course)))
    given[2][4], given[3][4] = "80", "60"  # out of Moodle's 100
    assert [header, *rows] == [given[0], *given[2:4]]
    with zipfile.ZipFile(term.out / "export/hw/moodle-feedback.zip") as packed:
        assert b"Well put." in packed.read("Mei Ng 1_50001_assignsubmission_file_feedback-hw.html")

    before = term.rows()
    term.slt("grade", download)
    assert "Graded in this run: 0" in capsys.readouterr().out
    assert term.rows() == before and list(before) == [s.email for s in term.course.students]
    for folder in ("attempts", "feedback"):
        assert {path.name for path in (term.out / folder).iterdir()} == set(list(before)[:5])
    with Gradebook(f"sqlite:///{term.out}/gradebook.db") as gradebook:
        assert {student.id for student in gradebook.students} == set(list(before)[:3])

    # New work must not take its time from a worksheet that is older than it.
    uploads = term.course.students[2].uploads
    uploads.append(
        downloads.Upload(
            downloads.DUE + timedelta(hours=1), "hw.ipynb", json.dumps(term.solved()).encode()
        )
    )
    download, fresh = downloads.pack(term.course, "moodle", term.root / "again")
    term.slt("grade", download, "--roster", worksheet)
    assert term.scores()["s_0002@example.edu"] == ("needs_review", "7")
    term.slt("grade", download, "--roster", fresh)
    assert term.scores()["s_0002@example.edu"] == ("graded", "6.3")

    others = [dataclasses.replace(s, number=s.number + 100) for s in term.course.students]
    _, foreign = downloads.pack(downloads.Course("hw", 10, others), "moodle", term.root / "other")
    assert term.slt("export", "--roster", foreign) == 1
    assert "another assignment" in capsys.readouterr().err


def test_moodle_keeps_a_comment_that_looks_like_a_formula(term):
    download, worksheet = term.pack("moodle")
    worksheet.write_bytes(worksheet.read_bytes().replace(b",-,\r\n", b",-,- see me\r\n"))
    term.slt("grade", download, "--roster", worksheet)
    assert term.slt("export") == 0
    header, row = term.table("export/hw/moodle-worksheet.csv")
    assert (header[-1], row[-1]) == ("Last modified (grade)", "-")


def test_another_assignments_download_is_refused_and_changes_nothing(term, capsys):
    term.slt("grade", term.pack("canvas")[0])
    next_weeks = notebook(code("def double(x): return 2 * x"), check("days_test", "assert days"))
    before, other = term.rows(), json.dumps(next_weeks).encode()
    for student in term.course.students[1:]:
        student.uploads.append(downloads.Upload(downloads.DUE, "next.ipynb", other))
    assert term.slt("grade", term.pack("canvas")[0]) == 1
    assert "5 of its 6 submissions are not of hw" in capsys.readouterr().err
    term.slt("export")
    assert term.rows() == before


def test_blackboard_accounts_for_every_file(term):
    download, roster = term.pack("blackboard")
    term.slt("grade", download, "--roster", roster)
    assert term.scores()["s_0001"] == ("needs_marking", "5.6")
    rows = term.table("files/hw.csv")[1:]
    with zipfile.ZipFile(download) as archive:
        assert [row[0] for row in rows] == sorted(archive.namelist())
    outcomes = [row[2] for row in rows if not row[0].endswith(".txt")]
    assert outcomes[:4] == ["graded", "graded", "superseded", "graded"]
    assert outcomes[4].startswith("hw.ipynb is") and "is a PDF" in outcomes[5]
    term.slt("export")
    assert term.table("export/hw/grades.csv")[1:] == [["s_0002", "José van der Berg 2", "6", "10"]]


def test_two_ids_of_one_student_are_joined_and_a_swap_keeps_the_marks(term):
    (term.out / "deadlines.toml").unlink()
    roster = term.root / "list.csv"
    term.hand_in("ada", term.solved(why="Outliers pull.", square="square = abs"))
    term.hand_in("ben", term.solved(why="No idea."))
    term.grade()
    term.mark("ada", "why", 3)
    term.mark("ben", "why", 1)
    term.hand_in("../mail/a1.ipynb", term.solved(why="Outliers pull."))
    term.grade(term.root / "mail")

    roster.write_text("id,name,login,netid\n1,=Ada(),ada,a1\n2,Ben,ben,\n")
    term.slt("export", "--roster", roster)
    assert [row[0] for row in term.table("export/hw/grades.csv")[1:]] == ["2"]
    term.slt("grade", term.root / "mail")
    assert term.scores() == {"1": ("graded", "10"), "2": ("graded", "8")}

    roster.write_text("id,name,login,netid\n2,=Ada(),ada,a1\n1,Ben,ben,\n")
    term.slt("export", "--roster", roster)
    assert term.table("export/hw/grades.csv")[1:] == [
        ["1", "Ben", "8", "10"],
        ["2", "'=Ada()", "10", "10"],
    ]
    assert [len(list(term.out.glob(f"attempts/{s}/hw/*"))) for s in "12"] == [1, 2]


def test_namesakes_are_held_back_until_the_roster_settles_it(term):
    roster = term.root / "list.csv"
    term.hand_in("91-7 - Wei Li - Mar 1, 2027 926 AM/hw.ipynb", term.solved())
    roster.write_text("id,name\nli1,Wei Li\nli2,Wei Li\n")
    term.slt("grade", term.inbox, "--roster", roster)
    assert term.scores() == {
        "91": ("needs_review", "7"),
        "li1": ("missing", ""),
        "li2": ("missing", ""),
    }
    assert term.slt("export") == 1
    roster.write_text("id,name,LMS id\nli1,Wei Li,\nli2,Wei Li,91\n")
    term.slt("export", "--roster", roster)
    assert term.scores() == {"li1": ("missing", ""), "li2": ("graded", "7")}


def test_an_old_score_is_not_exported_for_new_work(term):
    term.set_deadlines('untimed = "on time"')
    term.hand_in("ada", term.release())
    term.grade()
    assert term.slt("export") == 0
    term.hand_in("ada", term.solved())
    term.set_deadlines('extensions.nobody = "2027-03-09 06:00"')
    assert term.slt("grade", term.inbox) == 1  # stops after filing, as a killed run would
    term.set_deadlines('untimed = "on time"')
    assert term.slt("export") == 1
    assert "Run slt grade again" in term.rows()["ada"]["notes"]
    assert not (term.out / "export/hw/grades.csv").exists()
