"""Operators that releases of Cryptol group differently."""

import itertools
from pathlib import Path

import pytest
from cryptol_support import compiled, refusal, table

from cryptosweep.cryptol import dialects


def source(body):
    return f"main (w : [7]) =\n  {body}\n  where\n    ([p, q, r] # words) = w\n    [x, y] = split words\n"


def truth_table(oracle):
    return [str(oracle(*each)) for each in itertools.product(*[(False, True)] * 3, range(4), range(4))]


@pytest.mark.parametrize(
    ("body", "today", "before"),
    [
        ("p ^ q && r", "a ^ (b && c)", "(a ^ b) && c in the Cryptol of 2016"),
        ("x && y ^ 1", "(a && b) ^ c", "a && (b ^ c) in the Cryptol of 2016"),
        ("p || q == r", "(a || b) == c", "a || (b == c) in the Cryptol of 2016"),
        ("p != q && r", "a != (b && c)", "(a != b) && c in the Cryptol of 2016"),
        ("p < q || r", "a < (b || c)", "(a < b) || c in the Cryptol of 2016"),
        ("p && q >= r", "(a && b) >= c", "a && (b >= c) in the Cryptol of 2016"),
        ("-x / 2", "-(a / b)", "(-a) / b in the Cryptol of 2016"),
        ("-x % 3", "-(a % b)", "(-a) % b in the Cryptol of 2016"),
        ("y + -x ^^ 2", "a + (-(b ^^ c))", "a + ((-b) ^^ c) in the Cryptol of 2016"),
        ("x * y % 3", "(a * b) % c", "a * (b % c) in cryfsm's Cryptol"),
        ("7 / 5 % 3", "(a / b) % c", "a / (b % c) in cryfsm's Cryptol"),
        ("2 ^^ 3 % 3", "(a ^^ b) % c", "a ^^ (b % c) in cryfsm's Cryptol"),
    ],
)
def test_groupings_that_give_different_functions_are_refused(body, today, before):
    assert refusal(source(body)) == (
        f"p.cry:2: this is {today} in today's Cryptol and {before}, which give different functions; add parentheses"
    )


@pytest.mark.parametrize(
    ("body", "oracle"),
    [
        # Only today's grouping type-checks.
        ("x && 1 == y", lambda p, q, r, x, y: x & 1 == y),
        ("x || y > 2", lambda p, q, r, x, y: x | y > 2),
        ("x % [3, 1] @ 0", lambda p, q, r, x, y: x % 3),
        # Only that of 2016 does.
        ("x == 1 && y == 2", lambda p, q, r, x, y: x == 1 and y == 2),
        ("p && x < y", lambda p, q, r, x, y: p and x < y),
        ("-x @ 0", lambda p, q, r, x, y: -x % 4 >= 2),
        ("or [b && i > 1 | b <- [p, q, r] | i <- [0 .. 2]]", lambda p, q, r, x, y: r),
        ("((\\n -> n) === (\\_ -> x)) y || p", lambda p, q, r, x, y: x == y or p),
        # All give the same function.
        ("p || q ^ r", lambda p, q, r, x, y: p or q != r),
        ("-x * y", lambda p, q, r, x, y: -x * y % 4),
        ("x ^ y && 3", lambda p, q, r, x, y: x ^ y),
        ("2 ^^ -(-1) * 3", lambda p, q, r, x, y: 6),
        ("(p ^ (q && r), (p ^ q) && r)", lambda p, q, r, x, y: (p != (q and r), p != q and r)),
        ("((-x) / 2, -(x / 2))", lambda p, q, r, x, y: (-x % 4 // 2, -(x // 2) % 4)),
        # Each chain is read in the one way that it type-checks.
        (
            "(x && 1 == y, p && x < y, x || y > 2, x == y || q)",
            lambda p, q, r, x, y: (x & 1 == y, p and x < y, x | y > 2, x == y or q),
        ),
    ],
)
def test_a_chain_with_one_meaning_is_accepted(body, oracle):
    assert table(compiled(source(body))) == truth_table(oracle)


@pytest.mark.parametrize("other", ["x && 1 == y", "p && x < y", "x == 1 && y == 2", "-x * y", "p"])
def test_the_dialect_of_one_line_does_not_settle_another(other):
    message = refusal(source(f"({other},\n   p ^ q && r,\n   {other})"))
    assert message.startswith("p.cry:3: ") and message.endswith("add parentheses")


def test_remainder_is_not_misread_where_todays_grouping_is_ruled_out():
    assert "a * (b % c)" in refusal(source("x * y % 3 == 0 && y == 3"))


def test_chains_that_differ_only_together_are_refused():
    assert "add parentheses" in refusal(source("(p ^ False && False) && (q ^ False && False)"))


def test_a_grouping_that_fails_differs_from_one_that_does_not():
    assert "add parentheses" in refusal(source("[p, q, r] @ (2 * 2 % 3)"))


def test_chains_may_differ_on_invalid_inputs_and_in_unused_definitions():
    text = "main [p, q, r] = p ^ q && r\nvalid w = w ! 0\nunused p q r = p || q == r"
    assert compiled(text).to_json() == compiled("main [p, q, _] = p ^ q\nvalid w = w ! 0").to_json()


def test_a_module_of_2016_can_be_imported_by_one_of_today():
    Path("old.cry").write_text("below p x y = p && x < y\nsame p x y = x == y || p\nmuddle p q r = p ^ q && r")
    body = "(below p x y, x && 1 == y, same q x y)"
    oracle = truth_table(lambda p, q, r, x, y: (p and x < y, x & 1 == y, x == y or q))
    assert table(compiled("import old\n" + source(body))) == oracle
    assert refusal("import old\n" + source("muddle p q r")).startswith("old.cry:3: this is")


def test_an_override_is_held_to_the_same_rule():
    assert refusal("main (w : [3]) = w", valid="\\[p, q, r] -> p || q == r").startswith("--valid:1: this is")


@pytest.mark.parametrize("sound", ["p && x < y", "x && 1 == y"])
def test_a_real_mistake_is_reported_and_not_the_other_dialects(sound):
    assert refusal(source(f"({sound},\n   reverse p)")).startswith("p.cry:3: expected")


def test_the_trials_have_a_limit(monkeypatch):
    text = source("(p && x < y, q && x > y)")
    assert table(compiled(text)) == truth_table(lambda p, q, r, x, y: (p and x < y, q and x > y))
    monkeypatch.setattr(dialects, "MAX_READING_SECONDS", 0)
    assert refusal(text).startswith("p.cry:2: trying each Cryptol's precedence takes more than 0 s")
