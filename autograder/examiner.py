"""An assignment made ready to grade: its plans, its data, and proof that its reference passes."""

import functools
from concurrent.futures import Executor, Future
from pathlib import Path

import msgspec

from autograder import worker
from autograder.errors import Refusal
from autograder.intake.choosing import Choice, choose
from autograder.judge.results import Case, Needs, Ruling, Verdict
from autograder.learner.compiling import precompiled
from autograder.limits import Limits
from autograder.notebooks.master import (
    Assignment,
    MasterNotebook,
    Role,
    data_files,
    digest,
    load_assignment,
)
from autograder.notebooks.plan import Plan
from autograder.notebooks.planning import make_plan
from autograder.notebooks.script import Script, reference_script
from autograder.version import grader_version

Proof = dict[str, dict[str, Needs]]  # by notebook and test
_IF_IT_PASSES_ELSEWHERE = (
    " If it passes in Jupyter, the test needs more than can cross from an answer to the judge:"
    ' see "Your own assignments" in docs/grader.md.'
)


class Examiner:
    """`protected` are folders and files that learner code must never read."""

    def __init__(
        self, source: Path, protected: list[Path], limits: Limits, unreleased_tag: str = ""
    ) -> None:
        self.source = source.resolve()
        self.master = load_assignment(source, unreleased_tag)
        self.plans = {notebook.name: make_plan(notebook) for notebook in self.master.notebooks}
        self.limits = limits
        self.proof: Proof = {}
        self.secret_files = [str(self.source / f"{name}.ipynb") for name in self.plans]
        self._files = data_files(source)
        self._released_code = {
            cell.released
            for notebook in self.master.notebooks
            for cell in notebook.cells
            if cell.role is not Role.TEST
        }
        self._unreleased_tag = unreleased_tag
        modules = {module for plan in self.plans.values() for module in plan.modules}
        # Learners reach for SciPy unasked, and each would spend longer on it than on their answers.
        modules |= {"scipy.stats"} if "numpy" in modules else set()
        self.setting = worker.Setting(
            tuple(sorted(modules)),
            tuple(str(path.resolve()) for path in (source, *protected)),
            grader_version(),
        )
        # Whatever can change a result: the master, its data, the limits and the grader itself.
        self.fingerprint = digest(
            msgspec.msgpack.encode((self.master, self._files, limits)), grader_version()
        )

    def prove(self, executor: Executor) -> Proof:
        """Refuses an assignment whose own solution does not earn full marks here."""
        pending = [
            (notebook, self._submit(executor, notebook.name, reference_script(notebook), {}, None))
            for notebook in self.master.notebooks
        ]
        proof = {}
        for notebook, future in pending:
            ruling = self.ruling(notebook.name, future)
            _require_full_marks(notebook, ruling)
            _require_use_of_answers(notebook, self.plans[notebook.name], ruling)
            needs = proof[notebook.name] = {name: v.needs for name, v in ruling.verdicts.items()}
            # The class will be tested on its own copies of these, as the reference was not.
            if any(one.changed_variables for one in needs.values()):
                again = self._submit(executor, notebook.name, reference_script(notebook), {}, needs)
                _require_full_marks(notebook, self.ruling(notebook.name, again))
        return proof

    def choose(self, files: dict[str, bytes], troubles: list[str]) -> Choice:
        """`troubles` has a sentence for each file of the attempt that could not be read."""
        choice = choose(files, self.master, lambda: self._other_assignments)
        choice.notes = [*troubles, *(choice.notes if files or not troubles else [])]
        if troubles and choice.scripts:
            choice.doubts.append("part of the attempt could not be read")
        return choice

    def submit(self, executor: Executor, choice: Choice) -> dict[str, Future[Ruling]]:
        return {
            name: self._submit(executor, name, script, choice.side_files[name], self.proof[name])
            for name, script in choice.scripts.items()
        }

    def ruling(self, notebook_name: str, future: Future[Ruling]) -> Ruling:
        try:
            return future.result()
        except worker.ProvidedCellFailed as failure:
            position, error = failure.args
            notebook = next(n for n in self.master.notebooks if n.name == notebook_name)
            raise Refusal(f"{notebook.describe(position)} fails in the judge: {error}") from None

    def _submit(
        self,
        executor: Executor,
        name: str,
        script: Script,
        side_files: dict[str, bytes],
        needs: dict[str, Needs] | None,
    ) -> Future[Ruling]:
        compiled = {
            index: precompiled(entry.source, index)
            for index, entry in enumerate(script.entries)
            if entry.is_code and entry.source in self._released_code
        }
        case = Case(self.plans[name], script, self.limits, self._files, side_files, needs, compiled)
        return executor.submit(worker.rule_on, self.setting, self.secret_files, case)

    @functools.cached_property
    def _other_assignments(self) -> list[Assignment]:
        """The source folders beside this one, so that a note can say whose a stray notebook is."""
        others = []
        for folder in sorted(self.source.parent.iterdir())[:200]:
            try:
                if folder != self.source and folder.is_dir():
                    others.append(load_assignment(folder, self._unreleased_tag))
            except Refusal, OSError:
                continue
        # A student's folder has graded cells too, but no solution to hide.
        return [a for a in others if any(_has_secrets(notebook) for notebook in a.notebooks)]


def _has_secrets(notebook: MasterNotebook) -> bool:
    return any(cell.source != cell.released and "BEGIN " in cell.source for cell in notebook.cells)


def _require_full_marks(notebook: MasterNotebook, ruling: Ruling) -> None:
    for position, cell in enumerate(notebook.cells):
        verdict = ruling.verdicts.get(cell.grade_id)
        if verdict and not verdict.passed:
            errors = [
                f" Before it, {notebook.describe(index)} raised {run.error}: {run.message}"
                for index, run in sorted(ruling.runs.items())
                if run.error and index < position
            ]
            raise Refusal(
                f"Nothing was graded, because the reference solution does not earn full marks at "
                f"{notebook.describe(position)}: {_reason(verdict)}{''.join(errors[:1])}"
                f"{'' if verdict.doubt else _IF_IT_PASSES_ELSEWHERE}"
            )


def _require_use_of_answers(notebook: MasterNotebook, plan: Plan, ruling: Ruling) -> None:
    """A condition that holds in Jupyter may not hold in the judge."""
    for position, step in enumerate(plan.steps):
        test = step.test
        if test and test.answer_used and not ruling.verdicts[test.grade_id].needs.an_answer:
            raise Refusal(
                f"{notebook.describe(position)}: the test never reached its use of "
                f"`{test.answer_used}`, so every notebook would pass. Remove the condition that "
                "skips it."
            )


def _reason(verdict: Verdict) -> str:
    parts = [verdict.doubt or verdict.error, verdict.check, verdict.message or verdict.hint]
    where = " (in a hidden test)" if verdict.hidden else ""
    return f"{'; '.join(part for part in parts if part).rstrip('.') or 'no credit'}{where}."
