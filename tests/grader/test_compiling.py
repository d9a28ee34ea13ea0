import pytest

from autograder.learner.compiling import compile_cell


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("def f():\n    return 2\nf()", 2),
        ("def f(\n):\n    return 2\n# done", None),
        ('len("""\ndef f(): pass""")', 14),
        ("def f(): return 2\n(f()\n)", 2),
        ("def f(): return 2\rf()", 2),
        ("def f(): return 2\n\x0cf()", 2),
    ],
)
def test_a_cell_shows_its_last_expression_and_nothing_else(source, value):
    body, last = compile_cell(source, 0)
    exec(body, names := {})
    assert (last and eval(last, names)) == value
