"""The Cryptol subset: each feature's meaning, each error's line, and the caps."""

import os
import random
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from cryptol_support import compiled, refusal, table, value_of

from cryptosweep.cryptol import bits, limits, machine, stack
from cryptosweep.cryptol.compiler import compile_file
from cryptosweep.cryptol.modules import PROGRAMS, source_files
from cryptosweep.model.errors import BadInput

ROOT = Path(__file__).resolve().parents[3]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("(True, False, zero : Bit, ())", "(True, False, False, ())"),
        ("[0x1f, 0b0000_0011, 'a', 200] # [0o1 # zero]", '"\\31\\3a\\200 "'),
        ('["a\\"\\n", "\\x41\\66\\\\"]', '["a\\"\\n", "AB\\\\"]'),
        ("[1, '2']", '"\\1\\&2"'),
        ("(1 + 1, 2 + 1, 3 + 1, 3 + 1 : [2])", "(2, 3, 4, 0)"),
        ("(2 + 3 * 4 : [8], 9 - 3 - 2 : [8], 2 ^^ 3 ^^ 2 : [16], -1 + 3 : [4])", "(14, 4, 512, 2)"),
        ("1 == 1 && 2 == 3 || 1 < 2 == True", "True"),
        ("(False ==> undefined, True \\/ undefined, False /\\ undefined)", "(True, True, False)"),
        ("([1, 2] + [3, 4] : [2][4], (1, 2) * (3, 4) : ([4], [4]))", "([4, 6], (3, 8))"),
        ("(~[0b01, 0b11], (True, 0b01) ^ (True, 0b11))", "([2, 0], (False, 2))"),
        ('("ab" < "b\\0", (1, False) >= (1, True), min "ba" "ab", max 3 9)', '(True, False, "ab", 9)'),
        ("([2 .. 5], [1, 4 .. 9], [6, 4 .. 1], [0 .. width 7 - 1])", "([2, 3, 4, 5], [1, 4, 7], [6, 4, 2], [0, 1, 2])"),
        ("(take`{3} [0b10 ...], take`{3} [1, 4 ...] : [3][4])", "([2, 3, 0], [1, 4, 7])"),
        ("[(x, y) | x <- [1, 2], y <- [x, 3]]", "[(1, 1), (1, 3), (2, 2), (2, 3)]"),
        ("[x # y | x <- [0b1, 0b0, 0b1] | y <- [0b0, 0b1]]", "[2, 1]"),
        ("[[x, z] | x <- [1, 2], _ <- [(), ()] | z <- [0 ...]]", "[[1, 0], [1, 1], [2, 2], [2, 3]]"),
        ("[f 0b011 | f <- [reverse, \\x -> x + 1, (^) 1]]", "[6, 4, 2]"),
        ('("abcd" @ 1, "abcd" ! 0, "abcd" @@ [2, 0], "abcd" !! [0, 1])', '(98, 100, "ca", "dc")'),
        ('(split`{parts = 2} "abcd", split`{each = 1} "ab", groupBy`{3} "abc")', '(["ab", "cd"], ["a", "b"], ["abc"])'),
        ('(join ["ab", "cd"], transpose ["ab", "cd"], splitAt`{1} "abc")', '("abcd", ["ac", "bd"], ("a", "bc"))'),
        ('(take`{back = 1} "abc", drop`{2} "abc", tail "abc", head "a", last "ab")', '("ab", "c", "bc", 97, 98)'),
        ('(width "abcde", length [(), ()], repeat`{2} True, sum [1, 2, 4])', "(5, 2, 3, 7)"),
        ("(foldl (-) 9 [1, 2], foldr (-) 9 [1, 2], scanl (+) 1 [2, 4])", "(6, 8, [1, 3, 7])"),
        ('(any ((==) 2) [1, 2], all ((==) 2) [1, 2], zip "a" [True])', "(True, False, [(97, True)])"),
        ("(`(7 / 2 + 7 % 4), `(2 ^^ 70 - 1) == (~0 : [70]))", "(6, True)"),
        ("(`(lg2 9), `(min 3 inf), `(max 2 5))", "(4, 3, 5)"),
        (
            "((1, (2, 3)).1.0, (\\(a, _) [b, c] (d # (e : [1])) -> [a, b, c, d]) (1, ()) [2, 3] 0b001)",
            "(2, [1, 2, 3, 0])",
        ),
        ("if False then 1 | True then 2 | True then 3 else 4", "2"),
        ("in + as where\n  in = 1\n  as = 2", "3"),
        ("[(y where y = 1), z where z = 2]", "[1, 2]"),
        ('/* a /* nested */ comment */ "/* // " // another', '"/* // "'),
        ("(zero : [2 ^^ 40]) @ 99999999", "False"),
        ("[1, undefined] @ 0", "1"),
        ("(split 0x1f : [2][_], split`{_, 4} 0x1f)", "([1, 15], [1, 15])"),
        ("([0 .. <3], [2 ..< 2], [1 .. 7 by 3], [1 .. <7 by 3])", "([0, 1, 2], [], [1, 4, 7], [1, 4])"),
        ("([6 .. 0 down by 3], [6 .. >0 down by 3], [1 .. 2 * 2 - 1 by 1 + 1])", "([6, 3, 0], [6, 3], [1, 3])"),
        ("[[i + 1 | i <- r] | r <- [[2 .. 3 : [2]], [2 : [2] .. 3]]]", "[[3, 0], [3, 0]]"),
        ("[by + down | by <- [1 .. 2] | down <- [3 .. 4]]", "[4, 6]"),
        (
            "([1 ..] : [_][2], [1, 4 ..] : [_][3], [5, 3 ..], take`{3} [7 ..])",
            "([1, 2, 3], [1, 4, 7], [5, 3, 1], [7, 8, 9])",
        ),
        ('(zip "ab" [1 ..], length ([0 ..] : [_][70]) == 2 ^^ 70)', "([(97, 1), (98, 2)], True)"),
        ("(((+) 1 === (\\x -> x + 1)) 5, (negate !== abs) 2, (reverse === not) 0b01)", "(True, True, True)"),
        ("(map lg2 [0, 1, 2, 3, 4, 5], lg2 0xff, lg2 (0x1, 0x9))", "([0, 0, 1, 2, 2, 3], 8, (0, 4))"),
        ("(toInteger 0xf + 1, fromInteger (-1) : [4], fromInteger 5 : [2][2])", "(16, 15, [1, 1])"),
        ("(zext 0b10 : [4], sext 0b10 : [4], extend`{3} 0b1, extendSigned`{3} 0b1)", "(2, 14, 1, 7)"),
        ("(update \"abc\" 0 'x', updateEnd \"abc\" 0 'x', elem 'b' \"abc\")", '("xbc", "abx", True)'),
        ("(generate`{3} (\\i -> i * i), take`{3} (iterate ((*) 3) 1))", "([0, 1, 4], [1, 3, 9])"),
        ("(product [2 .. 5], scanr (-) 0 [5, 2], foldl' (-) 9 [1], foldr' (-) 9 [1])", "(120, [3, 2, 0], 8, -8)"),
        ("(uncurry (-) (1, 2), curry (\\p -> p.0 + 1) 7 (), `(7 /^ 2), `(7 %^ 3))", "(-1, 8, 4, 2)"),
        ("(True == 1, 0b10 == [1, 0], 0 : Bit, zero : Integer)", "(True, True, False, 0)"),
        ("take`{2} (split`{each = 2} (join [0b101 | _ <- [0b0 ...]]))", "[2, 3]"),
    ],
)
def test_expression(expression, expected):
    assert value_of(expression) == expected


@pytest.mark.parametrize(
    ("expression", "declarations", "expected"),
    [
        ("fibs @ 12 : [8]", "fibs = [0, 1] # [a + b | a <- fibs | b <- tail fibs]", "144"),
        ('take`{5} (forever "ab")', "forever text = text # forever text", '"ababa"'),
        ("(ones 0b1011, ones 0b1)", "ones w = n ! 0 where\n n = [0x0] # [k + (0 # [b]) | b <- w | k <- n]", "(3, 1)"),
        ("(even 0x7, odd 0b111)", "even n = n == 0 \\/ odd (n - 1)\nodd n = n != 0 /\\ even (n - 1)", "(False, True)"),
        ('(twice reverse "ab", twice negate 0b01)', "twice f x = f (f x)", '("ab", 1)'),
        ("(b, a)", "[a, b] = split 0x1f : [2][4]", "(15, 1)"),
        ("zero : Grid 2 (Grid 1 Bit)", "type Grid n a = [n][n + 1]a\n", "[[[0], [0], [0]], [[0], [0], [0]]]"),
        ("(f`{2, 3}, f`{b = 2, a = 3})", "f : {a, b} (a <= 9, b < 9) => [8]\nf = `(10 * a + b)", "(23, 32)"),
        ("half 0xf1", "half : {n} fin n => [2 * n] -> [n]\nhalf w = a ^ b where [a, b] = split w", "14"),
        ("pairs 0x1", "pairs : {n} fin n => [2 * n] -> Bit\npairs w = or [p == 1 | p <- split`{each = 2} w]", "True"),
        ("side 0x1ff0", "side : {n} fin n => [n * n] -> [n]\nside = take`{n, n * n - n}", "1"),
        ("f 0b10", "f x = (g True, g x) where\n  g : {a} a -> (a, [2])\n  g y = (y, x)", "((True, 2), (2, 2))"),
        ("f 0b10", "f x = g 0b1 where\n  g : {n} fin n => [n] -> Bit\n  g y = (x # y) == (y # x)", "False"),
        ("(t, t @ 1 + 1)", "t : [_][_]\nt = [2, 3]", "([2, 3], 4)"),
        ("(a, t)", "t = a where\n  a : [_][2]\n  a = [3 + 2]\na : _\na = True", "(True, [1])"),
        ("(g, f 0b1)", "g = f 0b10\nf : {n} fin n => [n] -> [_]\nf x = x # x", "(10, 3)"),
        ("h 0b1", "h x = (f x, f 0b10) where\n  f : {n} fin n => [n] -> [_]\n  f y = x # y", "(3, 6)"),
        ("(f 0b11, f 3)", "f : {a : *} (Ring a, Literal 1 a) => a -> a\nf x = x + 1", "(0, 4)"),
        ("f 0b01 3", "f : {n : #, i} (fin n, Integral i) => [n] -> i -> [n]\nf x i = x <<< i", "2"),
        ("f 0b10", "type constraint Wide n = (fin n, n >= 2)\nf : {n} Wide n => [n] -> [n]\nf x = x + 3", "1"),
        ("t", "t : [2][3]Integer\nt @ i @ j = 10 * i + j", "[[0, 1, 2], [10, 11, 12]]"),
        ("(not True, E::sum [1, 2])", "import Cryptol::Extras\nimport Cryptol::Extras as E (sum)", "(False, 3)"),
        ("3 + 1 : Integer", "type Integer = [2]", "0"),
        ("([1 .. 2], ~0b1, max)", "fromTo = 1\ncomplement = 2\nmax = 3\nproperty p x = x == x", "([1, 2], 0, 3)"),
    ],
)
def test_declarations(expression, declarations, expected):
    assert value_of(expression, declarations) == expected


@pytest.mark.parametrize(
    ("body", "oracle"),
    [
        ("x + y", lambda x, y: (x + y) % 8),
        ("x - y", lambda x, y: (x - y) % 8),
        ("x * y", lambda x, y: x * y % 8),
        ("x ^^ y", lambda x, y: x**y % 8),
        ("if y == 0 then (0, 0) else (x / y, x % y)", lambda x, y: divmod(x, y) if y else (0, 0)),
        ("(x && y, x || y, x ^ y, ~x, -y)", lambda x, y: (x & y, x | y, x ^ y, 7 - x, -y % 8)),
        ("(x < y, x <= y, x > y, x >= y, x == y, x != y)", lambda x, y: (x < y, x <= y, x > y, x >= y, x == y, x != y)),
        ("(x << y, x >> y, x << 1)", lambda x, y: ((x << y) % 8, x >> y, x * 2 % 8)),
        ("(x <<< y, x >>> y)", lambda x, y: ((x * 9 >> 3 - y % 3) % 8, (x * 9 >> y % 3) % 8)),
        ("[min x y, max x y]", lambda x, y: sorted([x, y])),
        ("([2 .. 9] @ x, [2 .. 9] ! y, [0x3, 0x5 ...] @ x)", lambda x, y: (2 + x, 9 - y, (3 + 2 * x) % 16)),
        ("y < 3 && x @ y", lambda x, y: y < 3 and bool(x >> (2 - y) & 1)),
        ("(if x @ 0 then (+) else (-)) x y", lambda x, y: (x + y if x > 3 else x - y) % 8),
    ],
)
def test_symbolic_operations_on_all_inputs(body, oracle):
    program = compiled(f"main (w : [6]) = {body} where\n  [x, y] = split w")
    assert table(program) == [str(oracle(x, y)) for x in range(8) for y in range(8)]


def test_a_long_fold_is_not_too_deep():
    program = compiled("main (w : [1000]) = foldl (^) False (reverse w)")
    assert program.shapes == [(1, 2)] + [(2, 2)] * 999


def test_an_index_may_be_out_of_range_only_on_invalid_inputs():
    source = 'main (i : [2]) =\n  ["a", "b", "c"] @ i\n'
    assert compiled(source + "valid i = i < 3").outputs == ['"a"', '"b"', '"c"']
    assert refusal(source) == "p.cry:2: an index is past the end of a list of 3, for the valid input 0b11"


def test_valid_can_fix_the_input_length():
    assert compiled("main w = w == 1\nvalid (w : [5]) = w != 0").degree == 5
    assert compiled("main : {n} fin n => [2 ^^ n] -> Bit\nmain w = w @ 0\nvalid (_ : [8]) = True").degree == 8


@pytest.mark.parametrize(
    "source",
    [
        b"\xef\xbb\xbfmain (w : [2]) = a && b where\n  a = w @ 0\n  b = w @ 1\n",
        b"module m where\r\nmain (w : [2]) = a && b where\r\n  a = w @ 0 // \xc3\xa9\r\n  b = w @ 1\r\n",
        b"main (w : [2]) = a && b where\n\ta = w @ 0\n        b = w @ 1",
        b"  main (w : [2]) =\n     a && b\n   where a = c where c = w @ 0\n         b = w\n          @ 1\n  other = 1",
        b"main (w : [2]) = a && b where { a = w @ 0 ; b = w @ 1 }",
        b"main (w : [2]) = a && b where {\na = w @ 0;\n    b = c where { c = w @ 1; };\n}\nother = 1",
        b"main (w : [2]) = a && b where\n  { a = c where c = w @ 0\n  ; b = (w where {}) @ 1\n  }\nother = 1",
        b"main (w : [2]) = a && b where\n  a = w @ 0; b = c;\n  c = w @ 1;\nother = 1; last = 2",
    ],
)
def test_encodings_and_layouts(source):
    assert table(compiled(source)) == ["False", "False", "False", "True"]


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("", 1, "no 'main'"),
        ("a = 1\nb = (2 +\nc = 3", 3, "syntax error"),
        ("a = 1\nb =\nc = 3", 2, "unfinished"),
        ("a = 1\nb = 2 $ 3", 2, "unexpected '$'"),
        ("a = 1\nb = {x = 1}", 2, "records are outside"),
        ("a = 1\nb = c where { c = 1", 2, "unfinished"),
        ("a = 1\nb = c where { c = 1 )", 2, "unexpected ')'"),
        ("a = 1\nb = (1; 2)", 2, "unexpected ';'"),
        ("a = 1\nb = [9 .. >1]", 2, "a range rises as in"),
        ("a = 1\nb = [0 .. 3 by 0]", 2, "0 >= 1"),
        ("a = 1\nb = reverse [0 ..] @ 0 == 1", 2, "fin inf"),
        ("a = 1\nb = [0 ..] : [3][2]", 2, "expected [3][2], found [4][2]"),
        ("a = 1\nb = (1 : Integer) && 1", 2, "Logic Integer"),
        ("a = 1\nb = 1 + (0b1, 2)", 2, "found a number"),
        ("f : {a} Ring a => a -> a\nf x = x + 1", 2, "does not promise"),
        ("f : {a} Literal 1 a => a\nf = 2", 2, "1 >= 2"),
        ("f : {n} fin n => [n] -> [_] -> Bit\nf x y = True", 2, "cannot infer a _"),
        ("f : {n} fin n => [n] -> [_]\nf x = f x", 2, "cannot infer a _"),
        ("a = 1\ntype T = [_]", 2, "in a synonym"),
        ("a = 1\ntype constraint C n = C n", 2, "in terms of itself"),
        ("a = 1\nimport Cryptol::Extras (nothing)", 2, "does not export"),
        ("a = 1\ninfixl 5 +", 2, "'infixl' is outside"),
        ("a = 1\n/* b\n\n", 2, "never closed"),
        ("a = 1\nb = 0b12", 2, "not a number"),
        ("a = 1\nb = " + "9" * 5000, 2, "more than 8,192 bits"),
        ('a = 1\nb = "\u20ac"', 2, "8 bits"),
        (b"a = 1\nb = \xff", 2, "unexpected '\xff'"),
        ("a = 1\nb = 1 < 2 < 3", 2, "parentheses"),
        ("a = 1\na = 2", 2, "already declared on line 1"),
        ("a = 1\nb : Bit", 2, "no definition"),
        ("a = 1\nf x x = x", 2, "named twice"),
        ("a = 1\nb = revers a", 2, "did you mean 'reverse'"),
        ("a = 1\nb : Rational\nb = 1", 2, "unknown type 'Rational'"),
        ("a = 1\nb : [Bit]\nb = 1", 2, "expected a size"),
        ("a = 1\ntype T = [2]T", 2, "in terms of itself"),
        ("f : [4] -> [3]\nf x =\n  x", 3, "expected [3], found [4]"),
        ("a : [2]\na = 4", 2, "number 4 needs 2 >= 3"),
        ("a = 1\nb = if 0b1 then a else a", 2, "expected Bit, found [1]"),
        ("a = 1\nb = True False", 2, "given an argument"),
        ("a = 1\nf x = x x", 2, "contains itself"),
        ("a = 1\nb = True + True", 2, "Arith Bit"),
        ("a = 1\nb = reverse == reverse", 2, "Cmp"),
        ("a = 1\nb = (1, 2).2", 2, "no component .2"),
        ("a = 1\nb = split`{each = 3} 0xff", 2, "found [8]"),
        ("a = 1\nb = take`{9} 0xff", 2, "found [8]"),
        ("a = 1\nb = reverse [0b1 ...]", 2, "fin inf"),
        ("a = 1\nb = [3 .. 1]", 2, "1 >= 3"),
        ("a = 1\nb = take`{size = 1}", 2, "its parameters are front, back, elem"),
        ("a = 1\nb = a`{1}", 2, "no signature"),
        ("f : {a} a -> Bit\nf x = x", 2, "expected Bit, found a"),
        ("f : {a} a -> Bit\nf x = x == x", 2, "does not promise"),
        ("f : {n} [n] -> [n]\nf x = reverse x", 2, "n = inf"),
        ("f : {n} fin n => [n] -> [n]\nf x = x + 2", 2, "n >= 2, which fails for n = "),
        ("f : {n} fin n => [n] -> [n]\nf x = x # x", 2, "expected [n], found [n + n]"),
        ("f : {n} (n >= 2) => [n] -> [n]\nf x = x\ng = f 0b1", 3, "'f' needs 1 >= 2"),
        ("f : {n} fin n => [n] -> Bit\nf x = `(n / 64) == 0b0\nmain (w : [128]) = f w", 2, "is used with 1 >= 2"),
        ("f x = g where\n  g : {a} a\n  g = x", 3, "outside its signature"),
        ("f x = (g True, g 0b1) where\n  g y = y", 1, "expected Bit, found [1]"),
        ("a = 1\nmain w = [x | x <- w | _ <- 0b11] == 0b11", 2, "needs a fixed length"),
        ("a = 1\nmain w = w == 5", 2, "needs a fixed length"),
        ("a = 1\nmain (w : [12]) = split w @ 0 @ 0", 2, "cannot infer"),
        ("a = 1\nmain (w : [1]) = \\x -> x", 2, "the output needs Cmp"),
        ("main (w : [2]) = w\nvalid (w : [3]) = True", 2, "expected"),
        ("main (w : [2]) = w\nvalid w = w < 0", 2, "no input is valid"),
        ("main (w : [2]) = w\ngrouping = [True]", 2, "expected"),
        ("main (w : [2]) = w\ngrouping = []", 2, "empty"),
        ("main (w : [2]) =\n  3 / w", 2, "division by zero, for the valid input 0b00"),
        ('main (w : [2]) = if w < 3 then w else\n  error "no"', 2, "error 'no'"),
        ("main (w : [2]) = x where\n  x = x + w", 2, "compute itself"),
        ("main (w : [2]) = f w\nf x = f x : Bit", 2, "never ends"),
        ("a = 1\nmain (w : [2 ^^ 40]) = True", 2, "it may have 1 to 4,096"),
        ("a = 1\nmain (w : [2^40]) = True", 2, "unexpected '^'"),
        ("a = 1\nmain (w : [1]) = (zero : [2 ^^ 40]) == 1", 2, "evaluation takes more than"),
        ("a = 1\ntype N = 9 ^^ 9 ^^ 9 ^^ 9", 2, "more than 8,192 bits"),
        ("d x = (x, x)\ne x = d (d (d (d x)))\nf x = e (e (e x))", 3, "more than 1,000 parts"),
        ("a = 1\nmain (w : [20]) = take`{10} w == drop w", 2, "after step 9 is 512, over the cap of 256"),
        ('main (w : [13]) = w == 1\ngrouping = ["x"]', 2, "more than 4,096 symbols"),
        ("a = 1\nimport missing", 2, "no 'missing.cry'"),
        ("a = 1\nimport p", 2, "cycle: p.cry -> p.cry"),
        ("a = 1\nimport digits (alternate)", 2, "does not export"),
        ("import comparison\nimport point\nf = valid", 3, "two imports define"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_errors_give_their_line(source, line, words):
    message = refusal(source)
    assert message.startswith(f"p.cry:{line}: ") and words in message, message


@pytest.mark.parametrize(
    ("module", "cap", "value", "words"),
    [
        (bits, "MAX_NODES", 1000, "outgrow 1,000 nodes"),
        (bits, "MAX_BDD_SECONDS", 0, "take more than 0 s"),
        (limits, "MAX_EVALUATION_STEPS", 50, "evaluation takes more than 50 steps"),
        (limits, "MAX_INFERENCE_STEPS", 20, "type inference takes more than 20 steps"),
        (machine, "MAX_MACHINE_STEPS", 1000, "machine takes more than 1,000 steps"),
        (machine, "MAX_ENTRIES", 1000, "more than 1,000 entries"),
    ],
)
def test_caps(monkeypatch, module, cap, value, words):
    source = "main (w : [20]) = take`{10} w == drop w"
    assert max(compiled(source, max_width=1024).shapes) == (1024, 513)
    monkeypatch.setattr(module, cap, value)
    assert re.match(rf"p\.cry:1: .*{words}", refusal(source, max_width=1024))


def test_an_override_is_named_in_its_errors():
    assert refusal("main (w : [2]) = w", valid="\\w -> nothing").startswith("--valid:1: unknown name")
    assert refusal("main (w : [2]) = w", main="").startswith("--main:1: syntax error")


def test_imports_are_sought_beside_then_on_the_path_then_among_ours(monkeypatch):
    for name, text in {
        "near.cry": "import far::deep\nnear = deep + 1",
        "path/near.cry": "near = 0",
        "path/far/deep.cry": "import digits\ndeep = digitsOf`{16, 1, 5} @ 0\nprivate\n  secret = 1",
    }.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    monkeypatch.setenv("CRYPTOLPATH", "absent:path")
    source = 'import near\nimport far::deep as F\n// import no\nmain (_ : [1]) = (near, F::deep, "import no")\n'
    assert compiled(source).outputs == ['(6, 5, "import no")']
    expected = [Path("p.cry"), Path("near.cry"), Path("path/far/deep.cry"), PROGRAMS / "digits.cry"]
    assert source_files(Path("p.cry")) == expected
    for hidden in ("deep", "F::secret", "inBase"):
        assert "unknown name" in refusal(f"{source}other = {hidden}")
    assert "unknown name" in refusal("import near hiding (near)\nother = near")
    Path("near.cry").write_text("\nnear = far")
    assert refusal(source).startswith("near.cry:2: ")


def test_listing_sources_loads_neither_library():
    script = (
        "import sys; from cryptosweep.cryptol.modules import *;"
        "print(len(source_files(PROGRAMS / 'comparison-mc.cry')), {'lark', 'oxidd'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT / "src", text=True) == "3 set()\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_source_as_people_save_it(encoding):
    assert compiled("// caf\xe9\r\nmain (_ : [1]) = '\xe9'\r\n".encode(encoding)).outputs == ["233"]


@pytest.mark.parametrize("version", [(3, 10), sys.version_info])
def test_threads_compile_deep_programs_and_leave_the_process_as_it_was(monkeypatch, version):
    monkeypatch.setattr(stack, "sys", SimpleNamespace(**vars(sys) | {"version_info": version}))
    Path("p.cry").write_text("main (_ : [1]) = foldl (+) (0 : Integer) [1 .. 1000]")
    before = sys.getrecursionlimit(), threading.stack_size(), dict(os.environ)
    with ThreadPoolExecutor(3) as pool:
        assert [program.outputs for program in pool.map(compile_file, ["p.cry"] * 3)] == [["500500"]] * 3
    assert "unknown name" in refusal("main = nothing")
    assert (sys.getrecursionlimit(), threading.stack_size(), dict(os.environ)) == before


def mutated(generator, tokens):
    tokens = list(tokens)
    for _ in range(generator.choice((1, 1, 2))):
        at = generator.choice([index for index, token in enumerate(tokens) if token.strip(" ")])
        alike = [each for each in tokens if each[:1].isalpha() == tokens[at][:1].isalpha() and each.strip()]
        if tokens[at].isdigit():
            tokens[at] = generator.choice(["0", "1", "2", "3", "5", "inf", "99999999999"])
        else:
            tokens[at] = generator.choice([*generator.choices(alike, k=6), " ", "\n", "\0", tokens[at] * 2])
    return "".join(tokens)


MUTATED = """\
type Row n = [n][2]
main : [6] -> ([2], Bit)
main w = (totals ! 0, pick (reverse w) || w @ 1) where
  rows = split w : Row 3
  totals = [0] # [t + (r <<< 1) | r <- rows | t <- totals]
pick : {n} (fin n, n >= 2) => [n] -> Bit
pick w = if a == 1 then last w else [x ^ y | x <- w, y <- a] @ a where
  (a, _) = splitAt`{2} w
valid w = take`{3} (w # zero : [8]) != 7 / 2
grouping = [['a' + i] | i <- [0 .. 2]]
"""


def test_a_mutated_source_gives_a_program_or_one_line(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EVALUATION_STEPS", 20_000)
    generator = random.Random(1)
    sources = [MUTATED, re.sub(r"(?m)^\w+ :.*\n", "", MUTATED), (PROGRAMS / "conjunction.cry").read_text()]
    outcomes = []
    for _ in range(400):
        source = mutated(generator, re.findall(r"\w+|[-+<>=|&!]+|\s|.", re.sub("//.*", "", generator.choice(sources))))
        try:
            outcomes.append(bool(compiled(source).to_json()["steps"]))
        except BadInput as error:
            assert re.fullmatch(r"p\.cry(:\d+:| is not a text file;) .+", str(error)), source
            outcomes.append(False)
    assert 10 < sum(outcomes) < 390
