"""Rosters as they are saved, and the matching of accounts to people."""

from datetime import datetime

import openpyxl
import pytest

from autograder.errors import Refusal
from autograder.roster.dates import written_time
from autograder.roster.matching import link
from autograder.roster.reading import read_roster
from autograder.roster.worksheet import Layout, worksheet_layout
from autograder.store.records import Lms, Origin
from benchmarks import downloads

COURSE = downloads.Course("hw", 10, downloads.with_accidents([{}] * 7, {}, "hw"))
LASTING = {"canvas": "lms_id", "moodle": "email", "moodle-flat": "email"}


def roster_of(text, tmp_path):
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    return read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize("saved", ["utf-8-sig ,", "utf-16 \t", "cp1252 ;", "xlsx ,"])
@pytest.mark.parametrize("kind", downloads.FORMATS)
def test_people_are_the_same_however_the_file_was_saved(kind, saved, tmp_path):
    table = [["Students of the spring term"], [], *downloads.FORMATS[kind][1](COURSE), []]
    (encoding, delimiter), path = saved.split(" "), tmp_path / "roster"
    if encoding == "xlsx":
        book = openpyxl.Workbook()
        for row in table:
            book.active.append(row)
        book.save(path)
    else:
        path.write_bytes(downloads.as_csv(table, delimiter).encode(encoding))
    assert [(p.student, p.name) for p in read_roster(path).people] == [
        (
            str(getattr(s, LASTING.get(kind, "username"))),
            f"{s.last}, {s.first}" if kind == "canvas" else s.name,
        )
        for s in COURSE.students
    ]


def test_a_german_worksheet(tmp_path):
    roster = roster_of(
        "ID,Vollständiger Name,Matrikelnummer,Status,Gruppe,"
        "Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet\n"
        'Teilnehmer/in71,Zoë Ng,123456,Abgegeben,1,"5,00","20,00",Ja,'
        '"Dienstag, 2. März 2027, 10:37",-\n',
        tmp_path,
    )
    (person,) = roster.people
    assert (person.student, person.download_id, person.time) == (
        "123456",
        "71",
        datetime(2027, 3, 2, 10, 37),
    )
    assert worksheet_layout(roster.rows) == Layout(grade=5, submitted=8, maximum=20)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Tuesday, March 2, 2027, 12:05 AM", datetime(2027, 3, 2, 0, 5)),
        ("mardi 2 mars 2027, 13:05", datetime(2027, 3, 2, 13, 5)),
        ("martes, 2 de marzo de 2027, 13:05", datetime(2027, 3, 2, 13, 5)),
        ("2027年 03月 2日(火曜日) 13:05", datetime(2027, 3, 2, 13, 5)),
        ("subota, 2. listopada 2027., 13:05", datetime(2027, 10, 2, 13, 5)),
        ("wtorek, 2 listopada 2027, 13:05", datetime(2027, 11, 2, 13, 5)),
        ("02/03/2027 13:05", None),
        ("-", None),
    ],
)
def test_written_times(text, time):
    assert written_time(text) == time


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("ada,Ada L\nben,Ben K\n", "needs a header"),
        ("", "needs a header"),
        ("id,name\n1,Ada L\n01,Ben K\n", "lines 2 and 3"),
        ("Identifier,Email address\nParticipant 7,a@b.c\n", "Moodle worksheet"),
        ("id,name\n,Ada L\n", "line 2: Ada L has no id"),
        ("id,name\n1.23E+11,Ada L\n", "rounded an id"),
        ("id,name\n1,L, Ada\n", "more cells than the header"),
    ],
)
def test_faulty_rosters_are_refused(text, reason, tmp_path):
    with pytest.raises(Refusal, match=reason):
        roster_of(text, tmp_path)


def test_nobody_is_matched_by_a_guess(tmp_path):
    roster = roster_of(
        "id,name,LMS id\n007,Ada Byron,\n2,Wei Li,\n3,Wei Li,\n4,Sam Roe,\n"
        "5,Jo Doe,95\n6,Jo Doe,\n",
        tmp_path,
    )
    accounts = {
        "2": "Byron Ada",
        "91": "Wei Li",
        "92": "Sam Roe",
        "93": "Sam Roe",
        "94": "Ada",
        "95": "Jo Doe",
    }
    origins = [Origin(Lms.BRIGHTSPACE, *pair) for pair in accounts.items()]
    links = link([*origins, Origin(Lms.NONE, "7")], roster)
    found = {
        key: (one.person and one.person.student, len(one.candidates))
        for (_, key), one in links.items()
    }
    assert found == {
        "2": ("007", 1),  # its number is Wei Li's only by chance
        "91": (None, 2),
        "92": (None, 1),
        "93": (None, 1),
        "94": (None, 0),
        "95": ("5", 1),
        "7": ("007", 1),
    }


def test_a_mistyped_student_number_does_not_give_the_work_to_a_classmate(tmp_path):
    roster = roster_of("id,name\n398,Cy Xu\n399,Bob Young\n", tmp_path)
    origin = Origin(Lms.GRADESCOPE, "bob@example.edu", "Bob Young", "398")
    assert link([origin], roster)[origin.account].person.student == "399"
    origin = Origin(Lms.GRADESCOPE, "bob@example.edu", "Robert Young", "399")
    assert link([origin], roster)[origin.account].person.student == "399"
