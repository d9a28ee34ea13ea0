"""Builds one page and its problem set alone, from a copy that other authors' work cannot break."""

import shutil
from pathlib import Path
from typing import Any

import yaml
from docutils import nodes
from pybtex.database import BibliographyData, parse_file
from pybtex.exceptions import PybtexError
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import docname_join

from autograder.errors import Refusal
from sltcourse.course import Course
from sltcourse.site.labels import is_in_site, labels_in


def stage(course: Course, name: str, folder: Path) -> Course:
    """A small course in `folder`, with the page `book/NAME.md` and its set, whichever exist."""
    pages = sorted(path.stem for path in course.book.glob("*.md"))
    if name not in pages and name not in course.problem_sets():
        raise Refusal(f"There is no page or problem set {name!r}. There are: {', '.join(pages)}.")
    shutil.rmtree(folder, ignore_errors=True)
    staged = Course(folder)
    staged.book.mkdir(parents=True)
    for part in ("book/_static", "book/_templates", f"solutions/{name}", f"exercises/{name}"):
        if (course.root / part).is_dir():
            shutil.copytree(course.root / part, folder / part)
    for page in {"index", name, "references"}:
        path = course.book / f"{page}.md"
        own = path.exists() and page in (name, "references")
        text = path.read_bytes() if own else f"# Preview of {name}\n".encode()
        (staged.book / path.name).write_bytes(text)
    _note_shared_labels(course, name)
    _stage_sources(course.book / "references", staged.book / "references", name)

    shutil.copy(course.root / "_config.yml", folder)
    listed = [{"file": f"book/{page}"} for page in sorted({name, "references"} - {"index"})]
    contents = {"format": "jb-book", "root": "book/index", "chapters": listed}
    (folder / "_toc.yml").write_text(yaml.safe_dump(contents))
    return staged


def _note_shared_labels(course: Course, name: str) -> None:
    labels = {
        path.stem: dict(labels_in(path.read_text(encoding="utf-8", errors="replace")))
        for path in course.book.glob("*.md")
    }
    own = labels.pop(name, {})
    for page, theirs in sorted(labels.items()):
        for label in sorted(own.keys() & theirs.keys()):
            print(f"Note: {label} is also a label in {page}, which the whole book will refuse.")


def _stage_sources(source: Path, target: Path, name: str) -> None:
    """The chapter's own file as it is, and whatever can be read of the others."""
    target.mkdir()
    entries: dict[str, Any] = {}
    own: set[str] = set()
    for path in sorted(source.glob("*.bib")):
        try:
            found = parse_file(str(path), encoding="utf-8").entries
        except PybtexError:
            found = {}
        if path.stem == name:
            shutil.copy(path, target)
            own = set(found)
        else:
            entries.update(found)
    for key in sorted(own & entries.keys()):
        print(f"Note: {key} is also in another .bib file, which the whole book will refuse.")
    others = BibliographyData({key: entry for key, entry in entries.items() if key not in own})
    # Written field by field, since pybtex's own writer escapes TeX a second time.
    (target / "_others.bib").write_text(
        "\n".join(_as_bibtex(key, entry) for key, entry in others.entries.items()), "utf-8"
    )


def _as_bibtex(key: str, entry: Any) -> str:
    people = {role: " and ".join(map(str, names)) for role, names in entry.persons.items()}
    fields = "".join(
        f", {field} = {{{text}}}" for field, text in {**people, **entry.fields}.items()
    )
    return f"@{entry.type}{{{key}{fields}}}"


class TolerateOtherChapters(SphinxPostTransform):
    """Shows a reference that leads out of the preview as plain text, and lists it."""

    default_priority = 3

    def run(self, **kwargs: Any) -> None:
        if not self.config.slt_preview:
            return
        outside = set()
        for node in list(self.document.findall(addnodes.pending_xref)):
            if node.get("refdomain") != "cite" and not self._is_inside(node):
                outside.add(node["reftarget"])
                node.replace_self(nodes.inline(text=f"[{node.astext()}]"))
        if outside:
            print(f"Not in this preview, so not checked: {', '.join(sorted(outside))}")

    def _is_inside(self, node: addnodes.pending_xref) -> bool:
        target = node["reftarget"]
        is_page = docname_join(self.env.docname, target) in self.env.found_docs
        return is_page or is_in_site(self.env, target)
