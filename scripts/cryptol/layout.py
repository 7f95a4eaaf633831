"""Turns indentation into the tokens that open, continue and close a block."""

from collections.abc import Iterator

from lark import Token
from lark.lark import PostLex

_OPENERS = ("LPAR", "LSQB", "LBRACE", "_TYPE_ARGUMENTS")
_CLOSERS = ("RPAR", "RSQB", "RBRACE")
_BRACKET = 0  # stands among the blocks' columns, which start at 1


class Layout(PostLex):
    """A block starts at the token after `where` or `private`, and lasts while lines start no further left."""

    def __init__(self) -> None:
        self.is_module = True

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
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
            if token.type in (*_CLOSERS, "COMMA") and _BRACKET in columns:
                while columns[-1] != _BRACKET:
                    columns.pop()
                    yield Token.new_borrow_pos("_CLOSE", "", token)
                if token.type != "COMMA":
                    columns.pop()
            elif token.type in _OPENERS:
                columns.append(_BRACKET)
            yield token
            opens_block = token.type in ("WHERE", "PRIVATE")
            previous = token
        if opens_block:
            yield Token.new_borrow_pos("_OPEN", "", previous)
            columns.append(1)
        for _ in columns:
            yield Token.new_borrow_pos("_CLOSE", "", previous)
