"""From text to the syntax tree."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from ..model.errors import quoted
from . import modules, syntax
from .layout import Layout
from .limits import MAX_MODULES, MAX_NUMBER_BITS, PRELUDE, Place, StepCounter
from .precedence import NEGATE, Chain, Reading
from .syntax import Expression, Pattern, TypeSyntax

# The prelude's name for a range, by the sign before its end and the words before its stride.
_RANGES = {
    ("", ""): "fromTo",
    ("<", ""): "fromToLessThan",
    ("", "by"): "fromToBy",
    ("<", "by"): "fromToByLessThan",
    ("", "down by"): "fromToDownBy",
    (">", "down by"): "fromToDownByGreaterThan",
}
_BITS_PER_DIGIT = {"0b": 1, "0o": 3, "0x": 4}
_ESCAPES = {"a": 7, "b": 8, "t": 9, "n": 10, "v": 11, "f": 12, "r": 13, '"': 34, "'": 39, "\\": 92}
_UNSUPPORTED = ("newtype", "include", "primitive", "parameter", "submodule", "infix", "infixl", "infixr", "let")

_LAYOUT = Layout()


@functools.cache
def _lark() -> Lark:
    terminals = {
        "NAME": modules.NAME,
        "STRING": modules.STRING,
        "CHARACTER": modules.CHARACTER,
        "IMPORT.2": rf"import\s+{modules.MODULE_NAME}",
        "_HEADER.2": rf"module\s+{modules.MODULE_NAME}\s+where\b",
    }
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    grammar += "".join(f"{name}: /{pattern}/\n" for name, pattern in terminals.items())
    starts = ["module", "expression"]
    return Lark(grammar, parser="lalr", lexer="basic", postlex=_LAYOUT, start=starts, propagate_positions=True)


class _Private(NamedTuple):
    declarations: list[Any]


class _Negated(NamedTuple):
    """How far a prefix minus reaches is for its chain to say."""

    place: Place
    operand: Expression


class _Index(NamedTuple):
    pattern: Pattern


def _builtin(place: Place, name: str, *sizes: TypeSyntax) -> Expression:
    return syntax.Name(place, name, [(None, size) for size in sizes], is_builtin=True)


def _applied(function: Expression, *arguments: Expression) -> Expression:
    for argument in arguments:
        function = syntax.Apply(function.place, function, argument)
    return function


def _tight(operand: Expression | _Negated) -> Expression:
    return _applied(_builtin(operand.place, NEGATE), operand.operand) if isinstance(operand, _Negated) else operand


def _bound_names(pattern: Pattern) -> Iterator[str]:
    match pattern:
        case syntax.NamePattern() if pattern.name != "_":
            yield pattern.name
        case syntax.ListPattern() | syntax.TuplePattern():
            for item in pattern.items:
                yield from _bound_names(item)
        case syntax.AppendPattern():
            yield from (*_bound_names(pattern.front), *_bound_names(pattern.back))
        case syntax.TypedPattern():
            yield from _bound_names(pattern.pattern)


def _require_distinct(place: Place, names: list[str]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise place.error(f"{quoted(name)} is named twice")
        seen.add(name)


def _as_size(expression: Expression) -> TypeSyntax:
    """The bounds of a range are sizes, which the grammar cannot know before it reaches the dots."""
    arguments: list[TypeSyntax] = []
    while isinstance(expression, syntax.Apply):
        arguments.insert(0, _as_size(expression.argument))
        expression = expression.function
    match expression:
        case syntax.Literal() if not arguments:
            return TypeSyntax(expression.place, expression.value, [])
        case syntax.Name(name="number", is_builtin=True) if not arguments:
            return expression.written_arguments[0][1]
        case syntax.Name(written_arguments=[]):
            return TypeSyntax(expression.place, expression.name, arguments)
    raise expression.place.error("the bounds of a range must be sizes")


def _number(place: Place, text: str) -> tuple[int, int | None]:
    """The value, and the width if the spelling fixes it."""
    bits = _BITS_PER_DIGIT.get(text[:2].lower())
    digits = (text[2:] if bits else text).replace("_", "")
    if len(digits) * (bits or 3.33) > MAX_NUMBER_BITS:
        raise place.error(f"this number has more than {MAX_NUMBER_BITS:,} bits")
    base = 1 << bits if bits else 10
    if not digits or not set(digits.lower()) <= set("0123456789abcdef"[:base]):
        raise place.error(f"{quoted(text)} is not a number")
    return int(digits, base), bits * len(digits) if bits else None


def _characters(place: Place, text: str) -> list[Expression]:
    found: list[Expression] = []
    for hexadecimal, decimal, escaped, plain in re.findall(r"\\x([\da-fA-F]{1,4})|\\(\d{1,4})|\\(.)|(.)", text[1:-1]):
        if escaped and escaped not in _ESCAPES:
            raise place.error(f"unknown escape \\{escaped}")
        if hexadecimal or decimal:
            code = int(hexadecimal, 16) if hexadecimal else int(decimal)
        else:
            code = _ESCAPES[escaped] if escaped else ord(plain)
        if code > 255:
            raise place.error(f"{quoted(text)} has a character that does not fit in 8 bits")
        found.append(syntax.Literal(place, code, 8))
    return found


class _Builder:
    """A method for each rule of the grammar, which takes the rule's place and its built children."""

    def __init__(self, counter: StepCounter, reading: Reading) -> None:
        self._reading = reading
        self._counter = counter
        self._file = counter.place.file

    def build(self, tree: Any) -> Any:
        if not isinstance(tree, Tree):
            return str(tree) if isinstance(tree, Token) else tree
        place = self._counter.place = Place(self._file, getattr(tree.meta, "line", None) or self._counter.place.line)
        children = [self.build(child) for child in tree.children]
        if tree.data.endswith("operator"):
            return syntax.Name(place, children[0], [])
        if tree.data in ("arm", "branch", "block", "quantifiers", "selection", "range_end", "stride"):
            return children
        if tree.data == "chain":
            return self._chain(place, (tree.meta.start_pos, tree.meta.end_pos), children)
        return getattr(self, tree.data)(place, *children)

    def module(self, _: Place, *items: Any) -> syntax.Module:
        imports = [item for item in items if isinstance(item, syntax.Import)]
        private = [each for item in items if isinstance(item, _Private) for each in item.declarations]
        public = [item for item in items if isinstance(item, list)]
        hidden = {each.name for group in private for each in group}
        return syntax.Module(imports, self._block(public + private), hidden)

    def _block(self, groups: list[list[Any]]) -> syntax.Block:
        declarations = sorted((each for group in groups for each in group), key=lambda each: each.place.line)
        tables: dict[type, dict[str, Any]] = {syntax.Definition: {}, syntax.Signature: {}, syntax.Synonym: {}}
        for each in declarations:
            first = tables[type(each)].setdefault(each.name, each)
            if first is not each:
                raise each.place.error(f"{quoted(each.name)} is already declared on line {first.place.line}")
        definitions = tables[syntax.Definition]
        for name, signature in tables[syntax.Signature].items():
            if name not in definitions and self._file != PRELUDE:
                raise signature.place.error(f"{quoted(name)} has a signature and no definition")
            definitions.setdefault(name, syntax.Definition(signature.place, name, None)).signature = signature
        return syntax.Block(list(definitions.values()), list(tables[syntax.Synonym].values()))

    def importing(self, place: Place, text: str, *rest: Any) -> syntax.Import:
        *words, listed = rest
        prefix = ""
        if len(words) >= 2 and words[0] == "as":
            prefix, words = f"{words[1]}::", words[2:]
        if words and not (words == ["hiding"] and listed):
            raise place.error(f"unexpected {quoted(words[0])} in an import")
        return syntax.Import(place, text.split()[1], prefix, listed or [], bool(words) or not listed)

    def private(self, _: Place, block: list[Any]) -> _Private:
        return _Private(block)

    def signature(self, place: Place, *parts: Any) -> list[syntax.Signature]:
        return [syntax.Signature(place, getattr(name, "name", name), *parts[-1]) for name in parts[:-1]]

    def schema(self, place: Place, names: list[str] | None, *types: TypeSyntax) -> tuple[Any, ...]:
        _require_distinct(place, names or [])
        return names or [], list(types[:-1]), types[-1]

    def definition(self, place: Place, name: Any, *rest: Any) -> list[syntax.Definition]:
        if name == "newtype":
            raise place.error(f"{quoted(name)} is outside the Cryptol that this compiler reads")
        *parameters, body = rest
        while parameters and isinstance(parameters[-1], _Index):
            body = _applied(_builtin(place, "generate"), self.function(place, parameters.pop().pattern, body))
        return [syntax.Definition(place, getattr(name, "name", name), self.function(place, *parameters, body))]

    def index(self, _: Place, pattern: Pattern) -> _Index:
        return _Index(pattern)

    def destructuring(self, place: Place, pattern: Pattern, body: Expression) -> list[syntax.Definition]:
        """One hidden definition holds the parts, as a tuple, and each name selects its own."""
        names = list(_bound_names(pattern))
        hidden = f"the pattern of {', '.join(names) or place.line}"
        parts = syntax.Tuple(place, [syntax.Name(place, name, []) for name in names])
        return [
            syntax.Definition(place, hidden, _applied(self.function(place, pattern, parts), body)),
            *(
                syntax.Definition(place, name, syntax.Select(place, syntax.Name(place, hidden, []), index))
                for index, name in enumerate(names)
            ),
        ]

    def synonym(self, place: Place, *parts: Any) -> list[syntax.Synonym]:
        is_constraint = parts[0] == "constraint" and len(parts) > 2
        name, *parameters, body = parts[is_constraint:]
        _require_distinct(place, parameters)
        return [syntax.Synonym(place, name, parameters, body, is_constraint)]

    name_pattern = syntax.NamePattern
    typed_pattern = syntax.TypedPattern
    append_pattern = syntax.AppendPattern
    annotated = syntax.Annotated
    apply = syntax.Apply

    def list_pattern(self, place: Place, *items: Pattern) -> Pattern:
        return syntax.ListPattern(place, list(items))

    def tuple_pattern(self, place: Place, *items: Pattern) -> Pattern:
        return items[0] if len(items) == 1 else syntax.TuplePattern(place, list(items))

    def where(self, place: Place, body: Expression, block: list[Any]) -> Expression:
        return syntax.Where(place, body, self._block(block))

    def conditional(self, _: Place, *parts: Any) -> Expression:
        result: Expression = parts[-1]
        for condition, then in reversed(parts[:-1]):
            result = syntax.Conditional(condition.place, condition, then, result)
        return result

    def function(self, place: Place, *parts: Any) -> Expression:
        _require_distinct(place, [name for pattern in parts[:-1] for name in _bound_names(pattern)])
        result: Expression = parts[-1]
        for pattern in reversed(parts[:-1]):
            result = syntax.Function(place, pattern, result)
        return result

    def _chain(self, place: Place, span: tuple[int, int], children: list[Any]) -> Expression:
        """Operands and operators alternate among the children."""
        if len(children) == 1:
            return _tight(children[0])
        parts: list[tuple[str | None, Expression]] = []
        for index, child in enumerate(children):
            if isinstance(child, _Negated):
                parts += [(NEGATE, _builtin(child.place, NEGATE)), (None, child.operand)]
            else:
                parts.append((child.name if index % 2 else None, child))
        stack: list[Expression] = []
        for index in self._reading.group(Chain(place, span, tuple(operator for operator, _ in parts))):
            operator, expression = parts[index]
            first = len(stack) - (0 if operator is None else 1 if operator == NEGATE else 2)
            stack[first:] = [_applied(expression, *stack[first:])]
        return stack[0]

    def complement(self, place: Place, operand: Expression | _Negated) -> Expression:
        return _applied(_builtin(place, "complement"), _tight(operand))

    def negate(self, place: Place, operand: Expression | _Negated) -> _Negated:
        return _Negated(place, _tight(operand))

    def name(self, place: Place, name: Any, *arguments: tuple[str | None, TypeSyntax]) -> Expression:
        return syntax.Name(place, getattr(name, "name", name), list(arguments))

    def type_argument(self, _: Place, *parts: Any) -> tuple[str | None, TypeSyntax]:
        return parts[0] if len(parts) == 2 else None, parts[-1]

    def number(self, place: Place, text: str) -> Expression:
        value, width = _number(place, text)
        return syntax.Literal(place, value, width)

    def string(self, place: Place, text: str) -> Expression:
        characters = _characters(place, text)
        string = TypeSyntax(place, "[]", [TypeSyntax(place, len(characters), []), self._word_type(place, 8)])
        return syntax.Annotated(place, syntax.ListLiteral(place, characters), string)

    def _word_type(self, place: Place, width: int) -> TypeSyntax:
        return self.sequence_type(place, TypeSyntax(place, width, []))

    def character(self, place: Place, text: str) -> Expression:
        characters = _characters(place, text)
        if len(characters) != 1:
            raise place.error(f"{quoted(text)} is not one character")
        return characters[0]

    def size_value(self, place: Place, size: TypeSyntax) -> Expression:
        return _builtin(place, "number", size)

    def select(self, place: Place, whole: Expression, index: str) -> Expression:
        return syntax.Select(place, whole, _number(place, index)[0])

    def parentheses(self, place: Place, *items: Expression) -> Expression:
        return items[0] if len(items) == 1 else syntax.Tuple(place, list(items))

    def listing(self, place: Place, *items: Expression) -> Expression:
        return syntax.ListLiteral(place, list(items))

    def finite_range(self, place: Place, *parts: Any) -> Expression:
        *starts, end = parts
        if len(starts) > 2:
            raise place.error("a range starts with one element or two")
        limit, last, stride = end or (None, None, None)
        form = limit.name if limit else "", "" if not stride else "down by" if stride[0] else "by"
        if form not in _RANGES or (len(starts) == 2 and any(form)):
            raise place.error("a range rises as in [a .. <b by c], or falls as in [a .. >b down by c]")
        name = "fromThen" if not last else "fromThenTo" if len(starts) == 2 else _RANGES[form]
        bounds = [*starts, *([last] if last else []), *(stride[1:] if stride else [])]
        sizes = [_as_size(each.body if isinstance(each, syntax.Annotated) else each) for each in bounds]
        if len(sizes) == 1:
            sizes.append(TypeSyntax(place, "+", [sizes[0], TypeSyntax(place, 1, [])]))
        result = _builtin(place, name, *sizes)
        for each in bounds:
            if isinstance(each, syntax.Annotated):  # the type of the elements
                listed = self.sequence_type(place, TypeSyntax(place, "_", []), each.annotation)
                result = syntax.Annotated(place, result, listed)
        return result

    def infinite_range(self, place: Place, *starts: Expression) -> Expression:
        if len(starts) > 2:
            raise place.error("a range starts with one element or two")
        return _applied(_builtin(place, "infFrom" if len(starts) == 1 else "infFromThen"), *starts)

    generator = syntax.Generator

    def comprehension(self, place: Place, body: Expression, *arms: list[syntax.Generator]) -> Expression:
        names = [sorted({name for each in arm for name in _bound_names(each.pattern)}) for arm in arms]
        _require_distinct(place, [name for arm in names for name in arm])
        return syntax.Comprehension(place, body, list(arms))

    def type_infix(self, place: Place, left: TypeSyntax, operator: syntax.Name, right: TypeSyntax) -> TypeSyntax:
        return TypeSyntax(place, operator.name, [left, right])

    def function_type(self, place: Place, argument: TypeSyntax, result: TypeSyntax) -> TypeSyntax:
        return TypeSyntax(place, "->", [argument, result])

    def type_name(self, place: Place, name: str, *arguments: TypeSyntax) -> TypeSyntax:
        return TypeSyntax(place, name, list(arguments))

    def type_number(self, place: Place, text: str) -> TypeSyntax:
        return TypeSyntax(place, _number(place, text)[0], [])

    def sequence_type(self, place: Place, length: TypeSyntax, element: TypeSyntax | None = None) -> TypeSyntax:
        return TypeSyntax(place, "[]", [length, element or TypeSyntax(place, "Bit", [])])

    def tuple_type(self, place: Place, *items: TypeSyntax) -> TypeSyntax:
        return items[0] if len(items) == 1 else TypeSyntax(place, "()", list(items))


def _unexpected(token: Token, text: str) -> str:
    words = text.split("\n")[(token.line or 1) - 1].split()
    if words and words[0] in _UNSUPPORTED:
        return f"{quoted(words[0])} is outside the Cryptol that this compiler reads"
    if token.type == "LBRACE":
        return "unexpected '{'; records are outside the Cryptol that this compiler reads"
    if token.type in ("_NEXT", "_CLOSE", "$END"):
        return "syntax error: something is unfinished here, or wrongly indented"
    return f"syntax error: unexpected {quoted(str(token))}"


@functools.lru_cache(MAX_MODULES + 3)  # a program is built anew for each reading, with its three overrides
def _tree(text: str, file: str, start: str) -> Tree[Token]:
    try:
        _LAYOUT.is_module = start == "module"
        return _lark().parse(text, start=start)
    except UnexpectedCharacters as error:
        raise Place(file, error.line).error(f"syntax error: unexpected {quoted(error.char)}") from None
    except UnexpectedToken as error:
        raise Place(file, error.token.line or 1).error(_unexpected(error.token, text)) from None


def _parse(text: str, file: str, start: str, reading: Reading) -> Any:
    counter = StepCounter(Place(file, 1))
    with counter.guarding():
        return _Builder(counter, reading).build(_tree(text, file, start))


def parse_module(text: str, file: str, reading: Reading) -> syntax.Module:
    """The text has been through `modules.without_comments`."""
    module: syntax.Module = _parse(text, file, "module", reading)
    return module


def parse_expression(text: str, file: str, reading: Reading) -> Expression:
    expression: Expression = _parse(modules.without_comments(text, file), file, "expression", reading)
    return expression
