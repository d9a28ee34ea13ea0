import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from autograder import worker
from autograder.examiner import Examiner
from autograder.limits import Limits
from benchmarks.known_answers import reference_answers
from tests.grader.building import Classroom


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    """Gives each student's verdicts. Every master lies in one folder, to share a warm process."""
    room = Classroom(tmp_path_factory.mktemp("kernel"))

    def verdicts(master, students, **limits):
        room.set_master(master)
        examiner = Examiner(room.source, [], Limits(**limits))
        examiner.proof = examiner.prove(executor)
        books = [room.release(**reference_answers(master) | own) for own in students]
        files = [{"hw.ipynb": json.dumps(book).encode()} for book in books]
        futures = [examiner.submit(executor, examiner.choose(one, []))["hw"] for one in files]
        return [list(future.result().verdicts.values()) for future in futures]

    with ThreadPoolExecutor(2) as executor:
        yield verdicts
    worker.shut_down()
