import nbformat
import pytest
from docutils import nodes

from sltcourse.site.errors import BuildError
from sltcourse.site.markdown import MarkdownWriter
from sltcourse.site.standalone import standalone

TAILS = "from sltcourse.kit.tails import markov_bound"


def exported(course, kind):
    notebook = nbformat.read(course.site / "notebooks" / "chapter-02-coins.ipynb", 4)
    nbformat.validate(notebook)
    return [cell for cell in notebook.cells if cell.cell_type == kind]


@pytest.mark.parametrize(
    "expected",
    [
        r"A coin costs \$2, and Figure 2.1 shows it. See Doe (2001).",
        "> **Theorem 2.2 (Gambler’s ruin).**\n>\n> For the coin of Definition 2.1,",
        r"> $$a = b + c \tag{2.1}$$",
        "<details><summary>Proof.</summary>\n\n$$a - c = b$$\n\nThis is (2.1). ∎\n\n</details>",
        "| :-- | --: |\n| $\\vert{}x\\vert{}$ | the set |",
        "**Figure 2.1.** A line of slope $1$.",
        "> **A** Never, whatever its bias.\n>\n> <details><summary>Is A right?</summary>\n>\n> **N",
        "**B** 16.",
        "## References\n\nJane Doe. *On Markov chains*. Press, 2001.",
    ],
)
def test_the_prose_is_plain_markdown(built, expected):
    text = "\n\n".join(cell.source for cell in exported(built, "markdown"))
    assert expected in text.replace("\N{NO-BREAK SPACE}", " ")


def test_the_code_carries_its_kit_in_one_folded_cell(built):
    setup, *cells = exported(built, "code")
    assert setup.metadata.cellView == "form"
    assert "def table(" in setup.source
    assert len(cells) == 2
    assert not any("sltcourse" in c.source or "backstage" in c.source for c in [setup, *cells])


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("positive = 3", "rebinds positive"),
        ("for stats in [1]:\n    pass", "rebinds stats"),
        ("import cmath as math", "rebinds math"),
        ("def f():\n    global within\n    within = 1", "rebinds within"),
        ("float = 1", "rebinds float"),
        ("from sltcourse.kit.tails import binary_kl as kl", "without `as`"),
        ("from sltcourse.kit import style", "import the kit only as"),
        ("%time 1", "plain Python"),
    ],
)
def test_code_that_would_break_the_setup_cell_is_refused(cell, message):
    with pytest.raises(BuildError, match=message):
        standalone([TAILS, cell])


def test_local_names_and_equal_imports_are_free():
    cell = "import numpy as np\nfrom scipy import stats\nx = [whole for whole in (1,)]\n"
    setup, cells = standalone([TAILS, cell + "class A:\n    positive = 1\ny = markov_bound(1, 4)"])
    names = {}
    exec("\n".join([setup, *cells]), names)
    assert names["y"] == 0.25


def test_a_clash_fails_the_build(course):
    cell = f"```{{code-cell}}\n{TAILS}\npositive = 3\n```\n"
    (course.root / "book" / "07-dice.md").write_text(f"# Dice\n\n{cell}")
    assert course.slt("build") == 1
    assert "would fail in Colab: it rebinds positive" in course.said


def test_buttons_name_no_repository_until_one_is_set(course):
    assert "/blob/" not in course.page("02-coins")
    assert 'href="../notebooks/chapter-02-coins.ipynb" download' in course.page("02-coins")

    course.edit("_config.yml", 'slt_site_branch: ""', "slt_site_branch: me/course/gh-pages")
    course.edit("_config.yml", 'baseurl: ""', "baseurl: https://example.org/course")
    course.build()
    page, path = course.page("problem-sets/02-coins"), "me/course/blob/gh-pages/notebooks/02-coins"
    assert f'"https://colab.research.google.com/github/{path}.ipynb"' in page
    assert f'"https://www.kaggle.com/kernels/welcome?src=https://github.com/{path}.ipynb"' in page
    link = "[the set](https://example.org/course/book/problem-sets/02-coins.html)"
    assert any(link in cell.source for cell in exported(course, "markdown"))


@pytest.mark.parametrize(
    ("address", "text", "expected"),
    [
        ("", "VC dimension", "Chapter 7 (VC dimension)"),
        ("", "next chapter", "next chapter"),
        ("https://x.test/b/a.html", "VC dimension", "[VC dimension](https://x.test/b/07-vc.html)"),
    ],
)
def test_a_chapter_is_named_as_one_where_it_cannot_be_linked(address, text, expected):
    sentence = nodes.paragraph("", "", nodes.reference("", text, refuri="07-vc.html"))
    assert MarkdownWriter({}, address).inline(sentence) == expected
