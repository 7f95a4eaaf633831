"""Turns indentation, or braces and semicolons, into the tokens that open, continue and close a block."""

from collections.abc import Iterator

from lark import Token
from lark.lark import PostLex

_OPENERS = ("LPAR", "LSQB", "LBRACE", "_TYPE_ARGUMENTS")
_CLOSERS = ("RPAR", "RSQB", "RBRACE")
# These stand among the blocks' columns, which start at 1.
_BRACKET, _RANGE, _BRACED_BLOCK = 0, -1, -2
# Keywords after the dots of a range, and ordinary names elsewhere.
_RANGE_WORDS = {"by": "_BY", "down": "DOWN"}


def _retyped(token: Token, columns: list[int]) -> Token:
    """The token as the grammar sees it. Keeps track of the brackets in `columns`."""
    innermost, kind = columns[-1] if columns else 1, token.type
    if kind in _OPENERS:
        columns.append(_BRACKET)
    elif kind in _CLOSERS and innermost <= _BRACKET:
        if columns.pop() == _BRACED_BLOCK and kind == "RBRACE":
            kind = "_CLOSE"
    elif token == ".." and innermost == _BRACKET:
        columns[-1] = _RANGE
    elif kind == "NAME" and innermost == _RANGE:
        kind = _RANGE_WORDS.get(token, kind)
    elif kind == "SEMICOLON" and innermost not in (_BRACKET, _RANGE):
        kind = "_NEXT"
    return token if kind == token.type else Token.new_borrow_pos(kind, token, token)


class Layout(PostLex):
    """A block starts at the token after `where` or `private`, and lasts while lines start no further left."""

    always_accept = ("SEMICOLON",)

    def __init__(self) -> None:
        self.is_module = True

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        """Drops each separator that does not stand between two declarations."""
        separator, last_type = None, "_OPEN"
        for token in self._blocks(stream):
            if token.type == "_NEXT":
                separator = token if separator is None else separator
                continue
            if separator is not None and last_type != "_OPEN" and token.type != "_CLOSE":
                yield separator
            yield token
            separator, last_type = None, token.type

    def _blocks(self, stream: Iterator[Token]) -> Iterator[Token]:
        columns: list[int] = []
        opens_block = self.is_module
        previous = Token("START", "", line=1, end_line=0)
        for token in stream:
            if token.type == "_HEADER":
                yield token
                continue
            column = token.column or 1
            starts_line = token.line != previous.end_line
            if opens_block:
                yield Token.new_borrow_pos("_OPEN", "", token)
                if token.type == "LBRACE":
                    columns.append(_BRACED_BLOCK)
                    opens_block, previous = False, token
                    continue
                if column > max(columns, default=0):
                    columns.append(column)
                    starts_line = False
                else:
                    yield Token.new_borrow_pos("_CLOSE", "", token)
            while starts_line and columns and column < columns[-1]:
                columns.pop()
                yield Token.new_borrow_pos("_CLOSE", "", token)
            if starts_line and columns and column == columns[-1]:
                yield Token.new_borrow_pos("_NEXT", "", previous)
            if token.type in (*_CLOSERS, "COMMA") and min(columns, default=1) <= _BRACKET:
                while columns[-1] > _BRACKET:
                    columns.pop()
                    yield Token.new_borrow_pos("_CLOSE", "", token)
            yield _retyped(token, columns)
            opens_block = token.type in ("WHERE", "PRIVATE")
            previous = token
        if opens_block:
            yield Token.new_borrow_pos("_OPEN", "", previous)
            columns.append(1)
        if _BRACED_BLOCK in columns:  # the parser reports it as unfinished
            return
        for _ in columns:
            yield Token.new_borrow_pos("_CLOSE", "", previous)
