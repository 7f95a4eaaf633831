"""A number with no stated width never wraps, and one with a stated width does."""

import itertools
import math
import operator
import random

import pytest
from cryptol_support import compiled, refusal, table

from cryptosweep.cryptol import limits


def as_number(bits):
    return int("".join(map(str, bits)), 2)


def lg2(number):
    return math.ceil(math.log2(number)) if number else 0


COUNTS = "counts = [0] # [if b then n + 1 else n | n <- counts | b <- bits]"


@pytest.mark.parametrize(
    ("length", "body", "oracle"),
    [
        (5, f"counts ! 0 >= 3 where\n  {COUNTS}", lambda b: sum(b) >= 3),
        (5, f"counts where\n  {COUNTS}", lambda b: [0, *itertools.accumulate(b)]),
        (5, "count bits == 1\ncount xs = sum [if x then 1 else 0 | x <- xs]", lambda b: sum(b) == 1),
        (5, "foldl (\\n b -> if b then n + 1 else n - 1) 0 bits", lambda b: 2 * sum(b) - 5),
        (5, "foldl (\\n b -> 2 * n + (if b then 1 else 0)) 0 bits % 3", lambda b: as_number(b) % 3),
        (4, "product [if b then 3 else 1 | b <- bits] > 8", lambda b: 3 ** sum(b) > 8),
        (8, "or [bits @ (2 * i) | i <- [0 .. 3]]", lambda b: any(b[::2])),
        (5, "or [bits @ i && bits @ (i + 1) | i <- [0 .. 3]]", lambda b: any(map(operator.and_, b, b[1:]))),
        (4, "[bits @ ((i - 1) % length bits) | i <- [0 .. 3]]", lambda b: as_number(b[-1:] + b[:-1])),
        (3, "sum [if b then i else 0 | b <- bits | i <- [1 ...]]", lambda b: b[0] + 2 * b[1] + 3 * b[2]),
        (3, "sum [if b then i else 0 | b <- bits | i <- [1, 0 ...]]", lambda b: b[0] - b[2]),
        (6, "or [b && (i > 0) | b <- bits | i <- [0 ..]]", lambda b: any(b[1:])),
        (3, "(width bits + 1, 2 * length bits, `3 + 1, 1 + 1 > 1)", lambda _: (4, 6, 4, True)),
        (3, "(2 ^^ bits, bits << (1 + 1))", lambda b: (2 ** as_number(b), 4 * b[2])),
        (4, "run 0 where\n  run i = if i * i > 9 then False else (bits @ i) ^ run (i + 1)", lambda b: sum(b) % 2 == 1),
        # These numbers are used as bits, so they are words, but of no stated width.
        (5, "sum [0 # [b] | b <- bits] >= 3", lambda b: sum(b) >= 3),
        (5, "sum [zext [b] | b <- bits]", sum),
        (4, "sum [if b then 1 << i else 0 | b <- bits | i <- [0 .. 3]]", lambda b: as_number(b[::-1])),
        (5, "[bits @ ((i ^ 1) + 1) | i <- [0 .. 3]]", lambda b: as_number([b[2], b[1], b[4], b[3]])),
        (6, "or [b /\\ (i >> 1) == 1 | b <- bits | i <- [0 ...]]", lambda b: any(b[2:4])),
        (6, "or [b /\\ (i && 1) == 1 | b <- bits | i <- [0 ..]]", lambda b: any(b[1::2])),
        (1, "take`{4} [1 || i | i <- [0 ...]]", lambda _: [1, 1, 3, 3]),
        (4, "f 0 where\n  f i = ((i * i || 0) < 15) /\\ (bits @ i \\/ f (i + 1))", any),
        (5, "bits @ next 3\nnext : {n} (fin n, n >= 1) => [n] -> [n]\nnext i = i + 1", lambda b: b[4] == 1),
        (1, "(next 0b11, next 3 && 7, next (3 && 3), next 0b11)\nnext i = i + 1", lambda _: (0, 4, 4, 0)),
        (1, "(f 0b11, f 3, f 0b11)\nf : {n} (fin n, n >= 1) => [n] -> [n]\nf i = i + 1", lambda _: (0, 4, 0)),
        (3, "f bits\nf : {n} fin n => [n] -> Bit\nf x = ((`n || 0) + 1) > `n", lambda _: True),
        (2, "fromInteger (toInteger bits + 5) >> 1", lambda b: (as_number(b) + 5) // 2),
        (1, "(1 <$ 2, toSignedInteger 3, (2 && 3) ^^ 3)", lambda _: (True, 3, 8)),
        (2, "(bits # 1, reverse 6, join [1, 2])", lambda b: (2 * as_number(b) + 1, 3, 6)),
        # And these have a width.
        (5, f"(counts ! 0 : [2]) where\n  {COUNTS}", lambda b: sum(b) % 4),
        (2, "(bits + 3, 3 + 1 == bits)", lambda b: ((as_number(b) + 3) % 4, not any(b))),
        (6, "or [b && (i == (1 : [2])) | b <- bits | i <- [0 ..]]", lambda b: b[1] == 1),
        (6, "or [b && (i == (1 : [2])) | b <- bits | i <- [0 ...]]", lambda b: any(b[1::4])),
        (4, "bits == weights @ 0\nweights : [_][4]\nweights = [7, 9]", lambda b: as_number(b) == 7),
    ],
    ids=lambda value: value[:50] if isinstance(value, str) else "",
)
def test_on_all_inputs(length, body, oracle):
    program = compiled(f"main : [{length}] -> _\nmain bits = {body}")
    assert table(program) == [str(oracle(bits)) for bits in itertools.product((0, 1), repeat=length)]


@pytest.mark.parametrize(
    ("body", "oracle"),
    [
        ("(x + y, x - y, x * y, -x, abs x)", lambda x, y: (x + y, x - y, x * y, -x, abs(x))),
        ("if y == 0 then (0, 0) else (x / y, x % y)", lambda x, y: divmod(x, y) if y else (0, 0)),
        ("(x / 3, x % 3, x / -3, x % -3)", lambda x, _: (x // 3, x % 3, x // -3, x % -3)),
        ("(x < y, x <= y, x == y, x > 2 * y, min x y)", lambda x, y: (x < y, x <= y, x == y, x > 2 * y, min(x, y))),
        ("[x, 100 * y] < [y, x]", lambda x, y: [x, 100 * y] < [y, x]),
        ("if y < 0 then (0, 0) else (x ^^ y, a ^^ y)", lambda x, y: (0, 0) if y < 0 else (x**y, x**y % 8)),
        ("(lg2 (abs (x * y)), lg2 a)", lambda x, y: (lg2(abs(x * y)), lg2(x % 8))),
        ("(a << y, a <<< y)", lambda x, y: (int(x % 8 * 2**y) % 8, (x % 8 * 9 >> 3 - y % 3) % 8)),
        ("[10 .. 17] @ (x + 4)", lambda x, _: 14 + x),
        ("(fromInteger (x * y) : [2], sext a : [5])", lambda x, y: (x * y % 4, x % 32)),
        ("(a <$ b, a <=$ b, a >$ b, a >=$ b)", lambda x, y: (x < y, x <= y, x > y, x >= y)),
        ("(a >>$ b, a >>$ y)", lambda x, y: ((x >> y % 8) % 8, math.floor(x / 2**y) % 8)),
        (
            "if b == 0 then (0, 0) else (a /$ b, a %$ b)",
            lambda x, y: (int(x / y) % 8, int(math.fmod(x, y)) % 8) if y else (0, 0),
        ),
    ],
)
def test_signed_operations_on_all_inputs(body, oracle):
    program = compiled(f"main (w : [6]) = {body} where\n  [a, b] = split w\n  [x, y] = map toSignedInteger [a, b]")
    signed = [0, 1, 2, 3, -4, -3, -2, -1]
    assert table(program) == [str(oracle(x, y)) for x in signed for y in signed]


OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "&&": operator.and_,
    "||": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
}


def random_expression(generator, signs, depth):
    """Its text, and its function of x and y."""
    if not depth:
        constant = generator.randrange(generator.choice([2, 12]))
        return generator.choice([("x", lambda x, _: x), ("y", lambda _, y: y), (str(constant), lambda *_: constant)])
    sign = generator.choice([*signs, "if"])
    one, left = random_expression(generator, signs, depth - 1)
    other, right = random_expression(generator, signs, 0 if sign in "<<>>" else generator.randrange(depth))
    if sign == "if":
        return f"(if x < {one} then {other} else y)", lambda x, y: right(x, y) if x < left(x, y) else y
    if sign in "/%":
        return f"({one} {sign} (2 * {other} + 1))", lambda x, y: OPERATORS[sign](left(x, y), 2 * right(x, y) + 1)
    return f"({one} {sign} {other})", lambda x, y: OPERATORS[sign](left(x, y), right(x, y))


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize(
    ("signs", "inputs"),
    [("+ - - * / %", "toInteger each"), ("+ * / % && || ^ << >>", "fromInteger (toInteger each) || 0")],
    ids=["integers", "words"],
)
def test_random_expressions_agree_with_python(signs, inputs, seed):
    generator = random.Random(seed)
    text, function = random_expression(generator, signs.split(), generator.randint(1, 3))
    program = compiled(f"main (w : [4]) = {text} where [x, y] = [{inputs} | each <- split w]")
    assert table(program) == [str(function(x, y)) for x in range(4) for y in range(4)], text


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("(0 # w) - 1", "state its width"),
        ("zext (fromInteger 5) : [4]", "state its width"),
        ("1 <<< w", "state its width"),
        ("1 << 100", "state its width"),
        ("~(0 # w) + 1", "state its width"),
        ("((0 # w) + 1) @ 0", "state its width"),
        ("[b | b <- (0 # w) + 1]", "state its width"),
        ("((0 # w) + 1, w # 1)", "state its width"),
        ("f 1 + 1 where\n  f : {a} a -> a\n  f x = ~x", "no width"),
        ("w @ (toInteger w - 1)", "negative, for the valid input 0b00"),
        ("2 ^^ (toInteger w - 1)", "exponent is negative"),
        ("lg2 (toInteger w - 1)", "lg2 of a negative"),
        ("1 / toInteger w", "division by zero, for the valid input 0b00"),
        ("update w 2 True", "out of range"),
        ("9 ^^ 9 ^^ 9 ^^ 9", "more than 8,192 bits"),
        ("iterate (\\n -> n * n) 2 @ 100", "more than 8,192 bits"),
        ("2 ^^ (w # zero : [64])", "more than"),
        ("sum [0 .. 2 ^^ 40]", "evaluation takes more than"),
    ],
)
def test_what_has_no_right_value_is_refused(monkeypatch, body, words):
    monkeypatch.setattr(limits, "MAX_EVALUATION_STEPS", 50_000)
    message = refusal(f"a = 1\nmain (w : [2]) = {body}")
    assert message.startswith(("p.cry:2: ", "p.cry:4: ")) and words in message, message


def test_only_an_overflow_that_a_valid_output_needs_counts():
    source = "main (w : [2]) = (0 # w) - 1\nvalid w = w != 0"
    assert compiled(source).outputs == ["0", "1", "2"]
