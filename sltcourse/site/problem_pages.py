"""Writes the pages of a problem set and of its worked solutions, as MyST, from its notebooks."""

import hashlib
import json
import re
import urllib.parse
from pathlib import Path

from nbformat import NotebookNode

from autograder.errors import Refusal
from sltcourse.course import Course, files_in
from sltcourse.release.source import SETUP_ID, is_worked_solution, parse_notebook
from sltcourse.site.contents import PROBLEM_PAGES, SOLUTION_PAGES, Chapter
from sltcourse.site.errors import BuildError

EXERCISE_HEADING = re.compile(r"^## (?P<name>.+?) +(?P<stars>★+) +(?P<topic>.+)$", re.MULTILINE)
EXERCISE_TIME = re.compile(r"^\*About (?P<time>[^*\n]+?)\.?\*\.?$", re.MULTILINE)
_POINTS = re.compile(r"^(### .+) \(([\d.]+ points?)\)$", re.MULTILINE)
_HINT = re.compile(r"<details>\s*<summary>(.*?)</summary>(.*?)</details>", re.DOTALL)
_MARKER = re.compile(r"^.*\b(BEGIN|END) (SOLUTION|MARK SCHEME)\b.*\n?", re.MULTILINE)
_HIDDEN_TESTS = re.compile(r"^\W*(begin|end)\W*hidden\W*test", re.IGNORECASE | re.MULTILINE)
# The comment runs on to the next line only while its sentence is unfinished.
_FIGURE_COMMENT = re.compile(r"# Figure: *((?:.*[^.\n]\n# )*.*)")
_LINK_TARGET = re.compile(r"\]\((?:\./)?([^\s)]+)")
_LONG_CELL_LINES = 30
_MARKING_SCHEME = "**Marking scheme.**"


def write_problem_pages(course: Course, chapters: list[Chapter]) -> None:
    pages = {}
    for chapter in chapters:
        if chapter.released:
            pages[chapter.problem_page] = problem_page(chapter, read_cells(chapter.released))
        if chapter.solved:
            pages[chapter.solution_page] = solution_page(chapter, read_cells(chapter.solved))
    for name in (PROBLEM_PAGES, SOLUTION_PAGES):
        folder = course.root / name
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_text("# Every build writes this folder anew.\n*\n")
        for path in folder.glob("*.md"):
            if f"{name}/{path.stem}" not in pages:
                path.unlink()
    for page, text in pages.items():
        path = course.root / f"{page}.md"
        # Sphinx reads a page again whenever its file is touched.
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")


def read_cells(path: Path) -> list[NotebookNode]:
    try:
        notebook = parse_notebook(path.read_bytes(), path)
    except Refusal as error:
        raise BuildError(str(error)) from error
    cells = [cell for cell in notebook.cells if cell.cell_type != "raw" and cell.source.strip()]
    if not cells or not cells[0].source.startswith("# "):
        raise BuildError(f"{path} must open with a Markdown cell `# Problem set N: topic`.")
    return cells


def exercise_label(kind: str, chapter: Chapter, name: str) -> str:
    return re.sub(r"\W+", "-", f"{kind} {chapter.number} {name}").lower()


def problem_page(chapter: Chapter, cells: list[NotebookNode]) -> str:
    """The released notebook, to be read. Its checks are left out, since a page cannot run them."""
    blocks = []
    for cell in cells:
        grading = cell.metadata.get("nbgrader", {})
        if _is_test(cell):
            continue
        if cell.cell_type == "code":
            code = _fenced("python", cell.source)
            if grading.get("grade_id") == SETUP_ID:
                code = _fenced("{fold} Setup code\n:class: slt-code\n", code)
            elif _FIGURE_COMMENT.match(cell.source):
                code = _fenced("{fold} Code that draws your results\n:class: slt-code\n", code)
            elif not grading.get("solution") and cell.source.count("\n") >= _LONG_CELL_LINES:
                code = _fenced("{fold} Provided code\n:class: slt-code\n", code)
            blocks.append(code)
        elif grading.get("solution"):
            blocks.append(_boxed("slt-blank", "Write your answer in the notebook."))
        else:
            text = _with_styled_headings(cell.source, "problem", chapter)
            blocks.append(_HINT.sub(_folded_hint, text))
    return _with_data_links("\n\n".join(blocks), chapter) + "\n"


def solution_page(chapter: Chapter, cells: list[NotebookNode]) -> str:
    topic = cells[0].source.splitlines()[0].removeprefix("# ").split(": ", 1)[-1]
    blocks = [
        f"# Worked solutions {chapter.number}: {topic}",
        "Try each task, and its hints, before you read on. The code here is one right answer among "
        "many: the checks accept any that returns what the task asks for.",
        *_data_cell(chapter),
    ]
    heading = topic
    for index, cell in enumerate(cells):
        if _is_test(cell):
            continue
        text = _MARKER.sub("", cell.source).strip("\n")
        if index == 0:
            # The introduction is about the notebook; anything after it still belongs here.
            text = "".join(text.partition("\n## ")[1:])
        if cell.cell_type == "code":
            blocks.append(_executed(cell, text, heading))
        elif cell.metadata.get("nbgrader", {}).get("solution"):
            answer, _, scheme = text.partition(_MARKING_SCHEME)
            blocks.append(_boxed("slt-answer", answer, "Model answer"))
            if scheme:
                blocks.append(_boxed("slt-marking", scheme, "Marking scheme"))
        elif is_worked_solution(cell) and not re.search(r"^#+ ", text, re.MULTILINE):
            blocks.append(_boxed("slt-reasoning", text))
        else:
            heading = [heading, *re.findall(r"^#+ (.+)", text, re.MULTILINE)][-1]
            blocks.append(_HINT.sub("", _with_styled_headings(text, "solution", chapter)))
    return _with_data_links("\n\n".join(blocks), chapter) + "\n"


def _is_test(cell: NotebookNode) -> bool:
    grading = cell.metadata.get("nbgrader", {})
    graded = cell.cell_type == "code" and grading.get("grade") and not grading.get("solution")
    return bool(graded or _HIDDEN_TESTS.search(cell.source))


def _data_cell(chapter: Chapter) -> list[str]:
    """An unseen cell that fills the kernel's empty folder. Its digest makes new data a new run."""
    assert chapter.solved is not None
    folder = chapter.solved.parent
    files = [file for file in files_in(folder) if file != chapter.solved.name]
    if not files:
        return []
    digests = [hashlib.sha256((folder / file).read_bytes()).hexdigest() for file in files]
    code = f'__import__("shutil").copytree({str(folder)!r}, ".", dirs_exist_ok=True)'
    digest = hashlib.sha256(repr([files, digests]).encode()).hexdigest()
    return [_fenced("{code-cell} ipython3\n:tags: [remove-cell]\n", f"{code}  # {digest}")]


def _with_data_links(text: str, chapter: Chapter) -> str:
    """A link or a picture that names a data file is relative to the notebook, not to the page."""

    def from_the_root(link: re.Match[str]) -> str:
        is_data = urllib.parse.unquote(link[1]) in chapter.data_files
        return f"](/exercises/{chapter.name}/{link[1]}" if is_data else link[0]

    return _LINK_TARGET.sub(from_the_root, text)


def _executed(cell: NotebookNode, code: str, heading: str) -> str:
    comment = _FIGURE_COMMENT.match(code)
    alt = comment[1].replace("\n# ", " ") if comment else f"The figure for {heading}"
    grading = cell.metadata.get("nbgrader", {})
    if grading.get("grade_id") == SETUP_ID:
        tags = ["remove-cell"]
    elif grading.get("solution"):
        tags = ["answer"]
    else:
        tags = ["hide-input"] if comment else []
    options = json.dumps({"tags": tags, "mystnb": {"image": {"alt": alt}}}, ensure_ascii=False)
    return _fenced(f"{{code-cell}} ipython3\n---\n{options}\n---", code)


def _with_styled_headings(text: str, kind: str, chapter: Chapter) -> str:
    def heading(match: re.Match[str]) -> str:
        return (
            f"({exercise_label(kind, chapter, match['name'])})=\n"
            f"## {{slt-exercise}}`{match['name']}` {{slt-stars}}`{match['stars']}` {match['topic']}"
        )

    text = EXERCISE_HEADING.sub(heading, text)
    text = EXERCISE_TIME.sub(r"{slt-time}`About \g<time>`", text)
    return _POINTS.sub(r"\1 {slt-points}`\2`", text)


def _folded_hint(hint: re.Match[str]) -> str:
    title = " ".join(re.sub(r"</?\w+>", "", hint[1]).split())
    return "\n" + _fenced(f"{{fold}} {title}\n:class: slt-hint\n", hint[2].strip()) + "\n"


def _boxed(style: str, text: str, title: str = "") -> str:
    rubric = f"```{{rubric}} {title}\n```\n\n" if title else ""
    return _fenced(f"{{container}} {style}\n", rubric + text.strip())


def _fenced(opening: str, body: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", body))])
    return f"{fence}{opening}\n{body}\n{fence}"
