"""The Sphinx extension that `_config.yml` loads, for `slt build` and `jupyter-book build`."""

import os
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.docutils import SphinxRole
from sphinx.util.typing import ExtensionMetadata

from sltcourse.course import Course
from sltcourse.site import (
    assets,
    contents,
    downloads,
    execution,
    export,
    folds,
    freshness,
    latex,
    numbering,
    sources,
)
from sltcourse.site.dropped import UnlinkDroppedPages
from sltcourse.site.exercise_index import ExerciseIndex
from sltcourse.site.launch import AddPageHead
from sltcourse.site.preview import TolerateOtherChapters
from sltcourse.site.problem_pages import write_problem_pages
from sltcourse.site.quick_check import QuickCheck
from sltcourse.site.results import Proof, TidyResults
from sltcourse.site.search import NamedResults

_STYLE_ROLES = ("slt-exercise", "slt-stars", "slt-time", "slt-points")


class _StyleRole(SphinxRole):
    """Text whose CSS class is the role's name."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [nodes.inline(text=self.text, classes=[self.name])], []


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("slt_withhold_solutions", [], "env", (list, str, bool, type(None)))
    app.add_config_value("slt_site_branch", "", "html", (str, type(None)))
    app.add_config_value("slt_preview", False, "env")

    # sphinx-external-toc reads _toc.yml at priority 900.
    app.connect("config-inited", _gather_pages, priority=910)
    app.connect("env-get-outdated", execution.execute_pages)
    app.connect("env-get-updated", freshness.pages_with_stale_references, priority=700)
    app.connect("build-finished", freshness.forget_failed_build)
    app.connect("build-finished", assets.copy_mathjax)
    app.connect("build-finished", downloads.copy_problem_sets)
    sources.register()
    numbering.register(app)
    folds.register(app)
    latex.register(app)

    app.add_domain(NamedResults)
    app.add_directive("exercise-index", ExerciseIndex)
    app.add_directive("quick-check", QuickCheck)
    app.add_directive_to_domain("prf", "proof", Proof, override=True)
    for name in _STYLE_ROLES:
        app.add_role(name, _StyleRole())
    app.add_transform(TidyResults)
    app.add_post_transform(TolerateOtherChapters)
    app.add_post_transform(UnlinkDroppedPages)
    app.add_post_transform(assets.RequireAltText)
    app.add_post_transform(export.ExportChapter)
    app.add_post_transform(AddPageHead)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _gather_pages(app: Sphinx, config: Config) -> None:
    course = Course(Path(app.srcdir))
    chapters = contents.chapters(course, config)
    write_problem_pages(course, chapters)
    contents.nest_problem_sets(course, config.external_site_map, chapters)
    pages = list(config.external_site_map)
    freshness.start_afresh_if_needed(app, pages, chapters)

    config.include_patterns = [f"{page}.md" for page in pages]
    config.bibtex_bibfiles = [
        path.relative_to(course.root).as_posix()
        for path in sorted(course.book.glob("references/*.bib"))
    ]
    config.html_baseurl = config.html_baseurl or os.environ.get("SLT_SITE_URL", "")
    config.mathjax_path = assets.MATHJAX_SCRIPT
    reader = ["sltcourse.site.cache.read_page", {"cache": str(execution.cache_folder(app))}]
    config.nb_custom_formats = {".md": reader}
