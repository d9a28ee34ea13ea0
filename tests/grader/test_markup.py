import re
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.reports.colouring import code
from autograder.reports.markup import prose


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"so \(a*b*c\) holds", "so $a*b*c$ holds"),
        (r"so \\(x_1\\) holds", "so $x_1$ holds"),
        ("so\n\\[\na\n- b\n\\]\nholds", "so\n$$a - b$$\nholds"),
        ("so\n$$\na % why\n=\nb\n$$\nholds", "so\n$$a = b$$\nholds"),
        (r"$\mathbb R$", r"$\mathbb{R}$"),
        (r"$\begin{cases}a\\[2mm]b\end{cases}$", r"$\begin{cases}a\\b\end{cases}$"),
        (r"$\mathbb 1$", "$\U0001d7d9$"),
    ],
)
def test_formulas_are_typeset_however_they_are_written(written, plain):
    assert "<math" in prose(written)
    assert prose(written) == prose(plain)


def test_code_is_not_a_formula():
    assert prose(r"`\(a\)`").strip() == r"<p><code>\(a\)</code></p>"


@given(st.text("ab1 \n#'\"\\<>&if", max_size=40), st.integers(0, 4))
def test_colouring_keeps_the_code_as_text_and_each_line_whole(source, marked):
    lines = code(source, marked).split("\n")
    assert ["".join(fromstring(f"<p>{line}</p>").itertext()) for line in lines] == source.split(
        "\n"
    )
    assert [n for n, line in enumerate(lines, 1) if "<mark>" in line] == [marked][
        : 0 < marked <= len(lines)
    ]


def test_a_keyword_is_coloured_only_as_code():
    coloured = re.findall(r'class="(\w+)">([^<]*)', code("if x1: 'if' # 2 if\nelif_ = 1.5"))
    assert coloured == [
        ("keyword", "if"),
        ("string", "'if'"),
        ("comment", "# 2 if"),
        ("numeral", "1.5"),
    ]
