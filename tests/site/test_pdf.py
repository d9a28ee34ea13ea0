import os
import sys

import pytest

from autograder.errors import Refusal
from sltcourse.course import Course
from sltcourse.site.build import build_book
from sltcourse.site.pdf import typeset

SLIDER = """# Dice

```{code-cell}
:tags: [hide-input]

from sltcourse.kit.slider import slider

slider(lambda ax, sides: f"{sides} sides, < 100% ★", [4, 6], label="Sides", start=6)
```
"""


def latex(course):
    folder = build_book(Course(course.root), course.root / "_build", None, "latex")
    return (folder / "why-learning-works.tex").read_text(encoding="utf-8")


def fake_program(folder, name, body):
    (folder / name).write_text(f"#!{sys.executable}\nimport sys\n{body}\n")
    (folder / name).chmod(0o755)


def test_the_source_is_arranged_for_paper(course):
    (course.root / "book" / "07-dice.md").write_text(SLIDER, encoding="utf-8")
    source = latex(course)
    in_order = [
        "\\sltpage{2}",
        "\\chapter{Coins}",
        "Doe",
        "\\begin{sltresult}{definition}{Definition 2.1}",
        "\\begin{sltresult}{theorem}{Theorem 2.2}",
        "\\label{\\detokenize{book/02-coins:thm-ruin}}",
        "\\begin{sltproof}{Proof.}",
        "\\begin{sltquickcheck}{Quick check 2.1}",
        "Never, whatever",
        "\\section{Answers to the quick checks}",
        "Not quite.",
        "Right.",
        "\\chapter{Problem set 2",
        "\\sltpage{7}",
        "\\sphinxincludegraphics",
        "6 sides, < 100\\% \\sltglyph{★}",
        "On Markov chains",
        "\\sltpart{Worked solutions}",
        "\\begin{sltanswer}",
    ]
    rest = source
    for expected in in_order:
        assert expected in rest
        rest = rest.partition(expected)[2]
    assert "lambda" not in source.partition("\\sltpage{7}")[2].partition("\\sltpage{}")[0]


def test_what_is_long_may_break_and_the_index_files_a_result_by_its_name(course):
    text = (
        "# Dice\n\n:::{prf:lemma} The $n!$ rule\n:label: lem-short\nShort.\n:::\n\n"
        f":::{{prf:lemma}}\n:label: lem-long\n{'Long. ' * 300}\n:::\n\n"
        "By {prf:ref}`lem-short`:\n\n"
        "| Face | Story |\n|--:|:--|\n" + f"| 1 | {'word ' * 40} |\n" * 12
    )
    (course.root / "book" / "07-dice.md").write_text(text)
    source = latex(course).partition("\\sltpage{7}")[2]
    assert r'{lemma}{Lemma 7.1}{The \(n!\) rule}\index{n rule@The \(n"!\) rule}' in source
    assert r"\begin{sltresult}[breakable]{lemma}{Lemma 7.2}{}\phantomsection" in source
    assert "Lemma~7.1" in source
    assert r"\begin{longtable}{>{\raggedleft\arraybackslash}\X{8}{92}>{\raggedright" in source


def test_a_slight_overrun_is_let_through(tmp_path, monkeypatch):
    fake_program(tmp_path, "latexmk", "")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    (tmp_path / "why-learning-works.log").write_text("Overfull \\hbox (9.75pt too wide)\n")
    assert typeset(tmp_path).name == "why-learning-works.pdf"


def test_withheld_solutions_leave_the_pdf_on_a_rebuild(course):
    assert "Worked solutions 2" in latex(course)
    course.edit("_config.yml", "slt_withhold_solutions: []", "slt_withhold_solutions: all")
    source = latex(course)
    assert "Problem set 2" in source
    assert "Worked solutions" not in source
    assert "sltanswer" not in source


@pytest.mark.parametrize("missing", ["xelatex", "tcolorbox.sty"])
def test_without_latex_it_says_what_to_install(course, tmp_path, monkeypatch, missing):
    for name in ("xelatex", "latexmk", "kpsewhich") if missing != "xelatex" else ():
        fake_program(tmp_path, name, "")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert course.slt("build", "--pdf") == 1
    assert f"{missing} is not installed" in course.said
    assert "apt-get install --no-install-recommends texlive-xetex" in course.said
    assert not (course.root / "_build" / "latex").exists()


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("Missing character: There is no X in font Y!", 0),
        ("LaTeX Warning: Hyper reference `a' on page 1 undefined on input line 2.", 0),
        ("Overfull \\hbox (112.5pt too wide) detected at line 3", 0),
        ("Overfull \\vbox (70.1pt too high) has occurred while \\output is active", 0),
        ("! Undefined control sequence.\nl.7 \\nosuchmacro\n", 12),
    ],
)
def test_a_pdf_with_a_hole_in_it_is_refused(tmp_path, monkeypatch, line, status):
    fake_program(tmp_path, "latexmk", f"sys.exit({status})")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    (tmp_path / "why-learning-works.log").write_text(f"This is XeTeX\n{line}\nThe end\n")
    (tmp_path / "why-learning-works.pdf").touch()
    with pytest.raises(Refusal) as refusal:
        typeset(tmp_path)
    assert line.strip() in str(refusal.value)
    assert not (tmp_path / "why-learning-works.pdf").exists()
