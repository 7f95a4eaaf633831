"""Evaluates the formulas that papers print in place of numbers."""

import ast
import operator
import re

from ..inputs.published import Row

_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Pow: operator.pow,
}


def _evaluate(node: ast.expr, variables: dict[str, int]) -> int:
    if isinstance(node, ast.BinOp):
        return int(_OPERATORS[type(node.op)](_evaluate(node.left, variables), _evaluate(node.right, variables)))
    return variables[node.id] if isinstance(node, ast.Name) else int(ast.literal_eval(node))


def formula_value(formula: str, variables: dict[str, int]) -> int:
    """As papers print it, such as e(29n^2 + 24n + 3). A sum(i=1..l) reaches to the end, and a quotient is whole."""
    if series := re.fullmatch(r"(.*)sum\((\w)=(\d+)\.\.(\w)\) (.*)", formula):
        head, index, first, last, term = series.groups()
        terms = (formula_value(term, variables | {index: i}) for i in range(int(first), variables[last] + 1))
        return formula_value(f"{head}{sum(terms)}", variables)
    formula = re.sub(r"[a-z]{2,}", lambda word: f"({variables[word[0]]})" if word[0] in variables else word[0], formula)
    explicit = re.sub(r"(?<=[\da-z)]) ?(?=[a-z(])|(?<=[a-z]) (?=\d)", "*", formula).replace("^", "**")
    return _evaluate(ast.parse(explicit, mode="eval").body, variables)


def formula_of(row: Row) -> str:
    found = re.search(r"(?:^|; )formula: ([^;]*)", row.note)
    return found[1] if found else ""
