"""The head of a page: its chapter's number, the buttons that open its notebook, and its data."""

import os
import re
from pathlib import Path, PurePosixPath
from typing import Any

from docutils import nodes
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.osutil import relative_uri

from sltcourse.course import Course
from sltcourse.site.contents import chapter_number, chapters
from sltcourse.site.downloads import notebook_path
from sltcourse.site.errors import BuildError

_BRANCH = re.compile(r"(?P<repository>[\w-]+/[\w.-]+)/(?P<branch>[\w.-][\w./-]*)", re.ASCII)


def site_branch(config: Config) -> str:
    """The setting or, where that is empty, what the workflow that publishes the site says."""
    setting = str(config.slt_site_branch or os.environ.get("SLT_SITE_BRANCH", ""))
    if setting and not _BRANCH.fullmatch(setting):
        raise BuildError(f"slt_site_branch must read OWNER/REPO/BRANCH, but is {setting!r}.")
    return setting


def launch_addresses(branch: str, notebook: str) -> dict[str, str]:
    match = _BRANCH.fullmatch(branch)
    if match is None:
        return {}
    path = f"{match['repository']}/blob/{match['branch']}/{notebook}"
    return {
        "colab": f"https://colab.research.google.com/github/{path}",
        "kaggle": f"https://www.kaggle.com/kernels/welcome?src=https://github.com/{path}",
    }


class AddPageHead(SphinxPostTransform):
    default_priority = 250
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        page = self.env.docname
        notebook, title = notebook_path(page), self.document.next_node(nodes.title)
        if notebook is None or title is None:
            return
        buttons = self.app.builder.templates.render(
            "launch.html",
            {
                "download": relative_uri(page, notebook),
                "file": PurePosixPath(notebook).name,
                "data_files": self._data_files(page),
                **launch_addresses(site_branch(self.config), notebook),
            },
        )
        section = title.parent
        section.insert(section.index(title) + 1, _html(buttons))
        if (number := chapter_number(page)) is not None:
            section.insert(0, _html(f'<p class="slt-kicker">Chapter {number}</p>'))

    def _data_files(self, page: str) -> list[str]:
        found = chapters(Course(Path(self.env.srcdir)), self.config)
        return next((chapter.data_files for chapter in found if chapter.problem_page == page), [])


def _html(markup: str) -> nodes.raw:
    # The class keeps these words, which every chapter has, out of the search index.
    return nodes.raw("", markup, format="html", classes=["no-search"])
