"""The Python solver and presentation against the golden vectors. tests/godot/test_golden.py is the add-on's side."""

import pytest

from tests.fire.golden.python_rules import evaluate
from tests.fire.golden.vectors import golden_rules, overlong_inputs


@pytest.mark.parametrize("rule", golden_rules(), ids=str)
def test_python_gives_the_golden_results(rule):
    """After a deliberate change to a rule, run scripts/make-golden, and change the add-on to match."""
    rule.check(evaluate(rule))


def test_a_result_that_is_slightly_off_or_missing_is_refused():
    rule = next(rule for rule in golden_rules() if rule.name == "roll")
    results = [case["expected"] for case in rule.cases]
    rule.check(results)
    with pytest.raises(AssertionError, match="case 0"):
        rule.check([results[0] + 1e-12, *results[1:]])
    with pytest.raises(ValueError, match="shorter"):
        rule.check(results[:-1])


def test_every_input_is_short_enough_for_godot_to_read_exactly():
    assert len(golden_rules()) > 20
    assert not list(overlong_inputs([rule.inputs() for rule in golden_rules()]))
