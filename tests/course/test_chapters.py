"""The rules of docs/authors.md that every chapter keeps, and the exercises with fixed names."""

import ast
import re

import jupytext
import pytest

from benchmarks.known_answers import ROOT, reference_answers, source
from sltcourse.bundle import KIT_FOLDER

every_chapter = pytest.mark.parametrize(
    "path", sorted((ROOT / "book").glob("[0-9][0-9]-*.md")), ids=lambda path: path.stem
)
CORE_FUNCTIONS = {
    "01-learning-problem": "sine_features(x)",
    "02-bias-variance": "kfold_indices(n, k, rng); ridge_fit(X, y, lam)",
    "03-tail-bounds": "markov_bound(mean, t); chebyshev_bound(variance, t); "
    "hoeffding_n(eps, delta); chernoff_upper(delta, mu); chernoff_lower(delta, mu); "
    "chernoff_kl(n, p, s)",
    "04-bernstein-mcdiarmid": "bernstein_bound(t, B, sigma2, M); mcdiarmid_bound(t, n); "
    "bernstein_batch(t, delta, sigma2, M); bounded_differences_bound(t, c)",
    "05-pac-learning": "realizable_n(H_size, eps, delta); pac_bound_finite(H_size, n, delta)",
    "07-vc-dimension": "can_shatter(points); vc_bound(d_vc, n, delta)",
    "08-rademacher": "rademacher_mc(values, n_mc, rng); linear_rademacher(X, W, n_mc, rng); "
    "low_rank_sup(G, r)",
    "10-evaluating-models": "hoeffding_radius(n, delta); simultaneous_radius(n, m, delta); "
    "empirical_bernstein_radius(samples, delta)",
}


@every_chapter
def test_a_chapter_has_its_sliders_quick_checks_and_problem_set(path):
    text = path.read_text(encoding="utf-8")
    assert len(re.findall(r"(?m)^slider\(", text)) >= 2, "a chapter needs two sliders"
    assert text.count("{quick-check}") >= 4, "a chapter needs four quick checks"
    assert f"problem-sets/{path.stem}" in text, "a chapter links to its problem set"


@every_chapter
def test_its_numbers_are_asserted(path):
    last = jupytext.read(path).cells[-1]
    assert "remove-cell" in last.metadata.get("tags", []), "the last cell is tagged remove-cell"
    assert "quoted(" in last.source, "the last cell checks the numbers in the prose"


@pytest.mark.parametrize("name", CORE_FUNCTIONS)
def test_core_exercises_keep_their_signatures(name):
    code = "\n".join(reference_answers(source(name)).values())
    for signature in CORE_FUNCTIONS[name].split("; "):
        assert f"def {signature}:" in code


def test_no_top_level_name_has_two_meanings_in_the_kit():
    owners = {}
    for module in KIT_FOLDER.glob("*.py"):
        for node in ast.parse(module.read_text(encoding="utf-8")).body:
            targets = [target.id for target in getattr(node, "targets", [])]
            for name in [node.name] if hasattr(node, "name") else targets:
                assert owners.setdefault(name, module.stem) == module.stem, name
