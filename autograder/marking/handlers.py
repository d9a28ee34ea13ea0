"""Every route of the marking server: formgrader's form and API, and a list of the papers."""

import functools
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import sqlalchemy as sql
from markupsafe import escape
from nbgrader import api
from nbgrader.server_extensions.formgrader import apihandlers, handlers
from nbgrader.server_extensions.formgrader.base import BaseHandler
from tornado import web

from autograder.marking.desk import Desk, Paper, Pile
from autograder.marking.form import TEMPLATES, form_page
from autograder.notebooks.master import digest
from autograder.reports.feedback import templates

_POLICY = (
    "default-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_MOST_EXTRA_CREDIT = 10_000


class _Handler(BaseHandler):  # type: ignore[misc]
    @property
    def desk(self) -> Desk:
        desk: Desk = self.settings["desk"]
        return desk

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", _POLICY)
        self.set_header("Referrer-Policy", "no-referrer")  # the address holds the token
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-store")

    def on_finish(self) -> None:
        self.desk.end_request()

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        error = kwargs.get("exc_info", [None, None])[1]
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(error.message if isinstance(error, _Declined) else self._reason)

    def log_exception(self, kind: Any, error: Any, traceback: Any) -> None:
        if not isinstance(error, web.HTTPError):
            super().log_exception(kind, error, traceback)

    def find(self, table: Any, row_id: str) -> Any:
        if (row := self.gradebook.db.get(table, row_id)) is None:
            raise _Declined(404, "It is no longer in the gradebook. Reload the page.")
        return row

    def paper(self, row: Any) -> tuple[Pile, Paper]:
        pile = self.desk.pile(row.assignment.name)
        for paper in pile.papers:
            if paper.id == row.id:
                return pile, paper
        raise _Declined(404, "The student's latest attempt has no such notebook.")


class _Declined(web.HTTPError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(status)
        self.message = message


class Elsewhere(_Handler):
    def prepare(self) -> None:
        if self.request.path.startswith(f"{self.base_url}/"):
            raise web.HTTPError(404)
        raise _Declined(403, "Open the address that slt mark printed.")


class _List(_Handler):
    def get(self, assignment: str = "") -> None:
        known, rows = self.desk.assignments(), []
        if assignment in known:
            pile = self.desk.pile(assignment)
            rows = [(paper, pile.standing(paper)) for paper in pile.papers]
        elif assignment:
            raise web.HTTPError(404)
        page = _list_template().render(
            base_url=self.base_url, assignments=known, assignment=assignment, rows=rows
        )
        self.write(page)


@functools.cache
def _list_template() -> jinja2.Template:
    return templates().overlay(loader=jinja2.FileSystemLoader(TEMPLATES)).get_template("list.html")


class _Form(_Handler):
    def get(self, submission_id: str) -> None:
        row = self.find(api.SubmittedNotebook, submission_id)
        pile, paper = self.paper(row)
        if (standing := pile.standing(paper)) is None:
            raise _Declined(409, "This work is still to be graded. Let slt grade finish.")
        master = next(n for n in pile.ledger.master.notebooks if n.name == paper.notebook)
        order, content = pile.order(paper.notebook), paper.path.read_bytes()
        resources = {
            "base_url": self.base_url,
            "assignment_id": pile.ledger.master.name,
            "notebook_id": escape(paper.notebook),
            "submission_id": paper.id,
            "index": order.index(paper.id),
            "total": len(order),
            "standing": standing,
            "flagged": any(notebook.flagged for notebook in row.assignment.notebooks),
            "seen": digest(content),
        }
        self.write(form_page(content, master, resources))


class _Navigation(_Handler, handlers.SubmissionNavigationHandler):  # type: ignore[misc]
    def get(self, submission_id: str, action: str) -> None:
        self.paper(self.find(api.SubmittedNotebook, submission_id))
        super().get(submission_id, action)

    def _assignment_notebook_list_url(self, assignment: str, notebook: str) -> str:
        return f"{self.base_url}/formgrader/gradebook/{quote(assignment)}"

    def _get_submission_ids(self, assignment: str, notebook: str) -> list[str]:
        return self.desk.pile(assignment).order(notebook)

    def _get_incorrect_submission_ids(self, assignment: str, notebook: str, row: Any) -> list[str]:
        table, order = api.SubmittedNotebook, self._get_submission_ids(assignment, notebook)
        failed = sql.select(table.id).where(table.id.in_(order), table.failed_tests)
        return sorted({row.id, *self.gradebook.db.scalars(failed)})


class _Change(_Handler):
    def begin(self, row: Any) -> str:
        """Declines a change to work that the marker has not seen. Returns its assignment."""
        pile, paper = self.paper(row)
        seen = self.request.headers.get("X-Seen")
        if seen != digest(paper.path.read_bytes()) or pile.standing(paper) is None:
            raise _Declined(409, "This work was graded again after you opened it. Reload the page.")
        return pile.ledger.master.name

    def announce(self, assignment: str) -> None:
        self.settings["on_change"](assignment)


class _Grade(_Change, apihandlers.GradeHandler):  # type: ignore[misc]
    def put(self, grade_id: str) -> None:
        grade, given = self.find(api.Grade, grade_id), self.get_json_body()
        assignment = self.begin(grade.notebook)
        for key, most in (("manual_score", grade.max_score), ("extra_credit", _MOST_EXTRA_CREDIT)):
            if not _is_within(given.get(key), most):
                raise _Declined(400, f"The mark must be a number from 0 to {most:g}.")
        super().put(grade_id)
        self.announce(assignment)


def _is_within(mark: Any, most: float) -> bool:
    try:
        return mark is None or 0 <= float(mark) <= most
    except TypeError, ValueError:
        return False


class _Comment(_Change, apihandlers.CommentHandler):  # type: ignore[misc]
    def put(self, comment_id: str) -> None:
        assignment = self.begin(self.find(api.Comment, comment_id).notebook)
        super().put(comment_id)
        self.announce(assignment)


class _Flag(_Change):
    """One flag for the whole submission: a doubt may sit on a notebook that was not handed in."""

    def post(self, submission_id: str) -> None:
        row = self.find(api.SubmittedNotebook, submission_id)
        assignment, notebooks = self.begin(row), row.assignment.notebooks
        flagged = not any(notebook.flagged for notebook in notebooks)
        for notebook in notebooks:
            notebook.flagged = flagged
        self.gradebook.db.commit()
        self.announce(assignment)
        self.write(json.dumps({"flagged": flagged}))


class _Grades(_Handler, apihandlers.GradeCollectionHandler):  # type: ignore[misc]
    pass


class _Comments(_Handler, apihandlers.CommentCollectionHandler):  # type: ignore[misc]
    pass


# Below /TOKEN/formgrader.
ROUTES: list[tuple[str, type[web.RequestHandler], dict[str, Any]]] = [
    (r"/gradebook/?", _List, {}),
    (r"/gradebook/([^/]+)/?", _List, {}),
    (r"/submissions/(\w+)/?", _Form, {}),
    (r"/submissions/(\w+)/((?:next|prev)(?:_incorrect)?)", _Navigation, {}),
    (r"/api/grades", _Grades, {}),
    (r"/api/grade/(\w+)", _Grade, {}),
    (r"/api/comments", _Comments, {}),
    (r"/api/comment/(\w+)", _Comment, {}),
    (r"/api/submitted_notebook/(\w+)/flag", _Flag, {}),
    (r"/static/(.*)", web.StaticFileHandler, {"path": handlers.static_path}),
    (r"/own/(.*)", web.StaticFileHandler, {"path": str(Path(__file__).with_name("static"))}),
]
