"""The shipped programs against oracles and the paper's counts, minimality, and the command."""

import hashlib
import itertools
import json
import random
import re
import shlex
from pathlib import Path

import pytest

from cryptosweep.cli import app as cli
from cryptosweep.cryptol.compiler import compile_file
from cryptosweep.cryptol.modules import PROGRAMS

ROOT = Path(__file__).resolve().parents[3]


def product(document, symbols):
    row = [1]
    for step, symbol in zip(document["steps"], symbols, strict=True):
        row = [sum(a * b for a, b in zip(row, column, strict=True)) for column in zip(*step[symbol], strict=True)]
    return row


def output(document, symbols):
    row = product(document, symbols)
    assert sum(row) <= 1
    return document["outputs"][0][row.index(1)] if any(row) else None


def symbols_of(step):
    return sorted(set(step) - {"position"})


def on_numbers(document, **numbers):
    """Each position's sorted symbols are mixed-radix digits, with its last step least significant."""
    symbols = []
    for step in reversed(document["steps"]):
        numbers[step["position"]], digit = divmod(numbers[step["position"]], len(symbols_of(step)))
        symbols.insert(0, symbols_of(step)[digit])
    assert not any(numbers.values())
    return output(document, symbols)


def resized(name, function, base, length):
    return compile_file(
        PROGRAMS / f"{name}.cry",
        main=f"{function}`{{base = {base}, length = {length}}}",
        valid=f"inBase`{{{base}}}",
        grouping=f"positions`{{{base}}}",
    )


@pytest.mark.parametrize("name", ["comparison", "comparison-mc"])
@pytest.mark.parametrize(("base", "length"), [(2, 1), (2, 4), (3, 3), (5, 2)])
def test_comparison_on_all_inputs(name, base, length):
    document = resized(name, "comparison", base, length).to_json()
    assert document["steps"][0]["position"] == "x"
    for x, y in itertools.product(range(base**length), repeat=2):
        assert on_numbers(document, x=x, y=y) == ('"<"' if x < y else '">"' if x > y else '"="')


@pytest.mark.parametrize("base", [2, 3, 4, 5, 8, 11])
@pytest.mark.parametrize("length", [2, 3, 8])
def test_comparison_has_the_sizes_of_equations_2_and_3(base, length):
    premultiplied, degree = resized("comparison", "comparison", base, length), length + 1
    assert premultiplied.shapes == [(1, base), (base, base + 2), *[(base + 2,) * 2] * (degree - 3), (base + 2, 3)]
    assert premultiplied.encodings == base**2 * (degree - 2) + (base + 1) * (4 * degree - 6)
    interleaved, degree = resized("comparison-mc", "comparison", base, length), 2 * length
    assert (interleaved.degree, interleaved.encodings) == (degree, 3 * (degree - 2) * (base + 2) + 4 * base)


@pytest.mark.parametrize(
    ("name", "degree", "encodings"), [("comparison", 21, 694), ("comparison-mc", 24, 832), ("3dnf", 17, 375)]
)
def test_programs_as_they_stand_have_the_papers_sizes(name, degree, encodings):
    program = compile_file(PROGRAMS / f"{name}.cry")
    assert (program.degree, program.encodings) == (degree, encodings)


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("3dnf", "c181cd6a830e97f0"),
        ("comparison-mc", "f3bdca3a63b5b419"),
        ("comparison", "1ea54c07169a9fdd"),
        ("conjunction", "d2fcdecb6a119ee4"),
        ("point", "cccf62e63f90d3e6"),
    ],
)
def test_programs_compile_to_the_json_of_the_first_release(name, digest):
    text = json.dumps(compile_file(PROGRAMS / f"{name}.cry").to_json())
    assert hashlib.sha256(text.encode()).hexdigest().startswith(digest)


@pytest.mark.parametrize(("base", "length"), [(2, 3), (4, 2)])
def test_3dnf_on_all_inputs(base, length):
    document = resized("3dnf", "dnf", base, length).to_json()
    for x, y, z in itertools.product(range(base**length), repeat=3):
        assert on_numbers(document, x=x, y=y, z=z) == str(x & y & z != 0)


@pytest.mark.parametrize(("base", "length", "secret"), [(2, 5, 0), (3, 4, 80), (6, 3, 121)])
def test_a_point_function_is_zero_on_its_secret_alone(base, length, secret):
    Path("p.cry").write_text(
        f"import digits\nimport point\nmain = differsFrom`{{{base}, {length}, {secret}}}\n"
        f"valid = inBase`{{{base}}}\ngrouping = eachDigit`{{{base}, {length}}}"
    )
    program = compile_file(Path("p.cry")).keeping("True")
    assert program.encodings_of_all_symbols == 4 * base * (length - 1)
    document = program.to_json()
    inputs = itertools.product(*map(symbols_of, document["steps"]))
    assert [product(document, each) for each in inputs] == [[int(x != secret)] for x in range(base**length)]


@pytest.mark.parametrize("pattern", ["1?0?1", "???", "0", "?01?10"])
def test_a_conjunction_on_all_inputs(pattern):
    document = compile_file(PROGRAMS / "conjunction.cry", main=f'misses "{pattern}"').to_json()
    assert [step["position"] for step in document["steps"]] == [str(index) for index in range(len(pattern))]
    for bits in itertools.product("01", repeat=len(pattern)):
        assert output(document, bits) == str(not re.fullmatch(pattern.replace("?", "."), "".join(bits)))


def by_brute_force(results, positions):
    """A state is the list of results of all its completions, with None for the invalid ones."""
    states, steps = [results], []
    for position, run in itertools.groupby(positions):
        bits, reached, moves = len(list(run)), [], set()
        for row, state in enumerate(states):
            each = len(state) >> bits
            for symbol in range(1 << bits):
                rest = state[symbol * each : (symbol + 1) * each]
                if rest != [None] * each:
                    reached += [rest] * (rest not in reached)
                    moves.add((f"{symbol:0{bits}b}", row, reached.index(rest)))
        columns = range(len(reached))
        matrices = {a: [[int((a, i, j) in moves) for j in columns] for i in range(len(states))] for a, _, _ in moves}
        steps.append({"position": position, **matrices})
        states = reached
    return {"steps": steps, "outputs": [[str(result) for [result] in states]]}


@pytest.mark.parametrize("seed", range(25))
def test_random_functions_give_the_minimal_machine_in_order_of_discovery(seed):
    generator = random.Random(seed)
    bits = generator.randint(1, 6)
    values = generator.choices(range(4), [generator.random() ** 3 for _ in range(4)], k=1 << bits)
    density = generator.choice([0.15, 0.6, 1])
    allowed = [int(generator.random() < density) for _ in values]
    allowed[generator.randrange(1 << bits)] = 1
    grouping = generator.choices("ab", k=generator.randint(1, bits + 1))
    Path("p.cry").write_text(
        f"main (w : [{bits}]) = {values} @ w\nvalid w = {allowed} @ w == 1\ngrouping = {json.dumps(grouping)}"
    )
    results = [value if is_allowed else None for value, is_allowed in zip(values, allowed, strict=True)]
    assert compile_file(Path("p.cry")).to_json() == by_brute_force(results, (grouping * bits)[:bits])


def test_the_command_writes_the_program_here_and_sums_it_up(capsys):
    assert cli.main(["compile", str(PROGRAMS / "3dnf.cry")]) == 0
    printed = capsys.readouterr().out
    assert "Degree:    17\nShapes:    1x4, 4x4, 4x5, 5x5 (13 times), 5x2\n" in printed
    assert "375 in a ciphertext, 3540 with every symbol" in printed
    assert [path.name for path in Path().iterdir()] == ["3dnf.json"]
    assert json.loads(Path("3dnf.json").read_text()) == compile_file(PROGRAMS / "3dnf.cry").to_json()


def test_the_standard_output_gets_only_json(capsys):
    Path("p.cry").write_text('main (w : [3]) = if w < 2 then "lo" else "hi"\ngrouping = ["x"]')
    for grouping, positions in (("#", ["0", "1", "2"]), ('["9", "10"]', ["9", "10", "9"]), ('repeat`{inf} "y"', ["y"])):
        assert cli.main(["compile", "p.cry", "-o", "-", "--grouping", grouping, "--keep", "lo"]) == 0
        printed = capsys.readouterr()
        document = json.loads(printed.out)
        assert ([step["position"] for step in document["steps"]], document["outputs"]) == (positions, [['"lo"']])
        assert printed.err.startswith("Degree:")
    assert not Path("p.json").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("p.cry --out p.cry", "is a source"),
        ("p.cry --out link.json", "is a source"),
        ("p.cry --out .", "not a regular file"),
        ("p.cry --keep 7", "--keep: '7' is not an output; the outputs are 0, 1, 2, 3"),
        ("p.cry --max-width 3", "over the cap of 3"),
        ("p.cry --max-width 0", "at least 1"),
        ("absent.cry", "absent.cry: No such file"),
        (".", "not a file"),
    ],
)
def test_a_refusal_is_one_line_and_changes_no_file(capsys, arguments, words):
    Path("p.cry").write_text("import helper\nmain = same")
    Path("helper.cry").write_text("same (w : [2]) = w")
    Path("link.json").symlink_to("helper.cry")
    before = {path: path.read_text() for path in Path().iterdir()}
    assert cli.main(["compile", *arguments.split()]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert words in line
    assert {path: path.read_text() for path in Path().iterdir()} == before


def test_the_manuals_examples_work(capsys):
    manual = (ROOT / "docs" / "compiler.md").read_text()
    Path("config").symlink_to(PROGRAMS.parent)
    for name, text in re.findall(r"```cryptol\n// (\S+)\n(.*?)```", manual, re.DOTALL):
        Path(name).write_text(text)
    commands = re.findall(r"^\./cryptosweep (compile .*)", manual.replace("\\\n", ""), re.MULTILINE)
    assert len(commands) >= 5
    for command in commands:
        assert cli.main(shlex.split(command)) == 0, command
    assert re.search(r"```\n(Degree:.*?)```", manual, re.DOTALL)[1] in capsys.readouterr().out
