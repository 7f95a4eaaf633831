"""The constraints on types: which types each one admits, and what it then needs of their sizes."""

import functools

from .types import BIT, INTEGER, Con, Type, Var, guesses, size, unknowns

#: A type with one of these is a number, and so has a default.
NUMERIC = ("Literal", "Integral", "Arith")
CLASSES = (*NUMERIC, "Cmp", "Logic")
#: Of `[first, next ..]`, with the arguments first, next, the type of an element, and the length.
OPEN_RANGE = "OpenRange"
#: Asks the solver to unify two types.
SAME = "~"


def _is_unknown(term: Type) -> bool:
    return isinstance(term, Var) and not term.is_rigid


def must_wait(constraint: Con) -> bool:
    """Is too little known of the type to tell what the class needs?"""
    term = constraint.arguments[-1]
    if constraint.head == "Arith" and isinstance(term, Con) and term.head == "[]":
        term = term.arguments[1]  # a word, or a list of numbers
    return _is_unknown(term)


def _word_needs(term: Con) -> list[Con] | None:
    if term.head != "[]" or not (term.arguments[1] == BIT or _is_unknown(term.arguments[1])):
        return None
    return [Con(SAME, BIT, term.arguments[1]), Con("fin", term.arguments[0])]


def _literal_needs(value: Type, term: Type, givens: list[Con]) -> list[Con] | None:
    if not isinstance(term, Con):
        promised = [each.arguments[0] for each in givens if each.head == "Literal" and each.arguments[1] is term]
        return [Con(">=", functools.reduce(functools.partial(size, "max"), promised), value)] if promised else None
    if term == INTEGER:
        return [Con("fin", value)]
    if term == BIT:
        return [Con(">=", 1, value)]
    word = _word_needs(term)
    return word and [*word, Con(">=", term.arguments[0], size("width", value))]


def class_needs(constraint: Con, givens: list[Con]) -> list[Con] | None:
    """None if the type is not in the class."""
    name, term = constraint.head, constraint.arguments[-1]
    if name == "Literal":
        return _literal_needs(constraint.arguments[0], term, givens)
    if not isinstance(term, Con):
        return [] if name == "Logic" else None  # the signatures of 2016 had no Logic to promise
    if term == INTEGER:
        return None if name == "Logic" else []
    if name == "Integral":
        return _word_needs(term)
    if (term == BIT and name == "Arith") or (term.head == "->" and name == "Cmp"):
        return None
    if term.head != "[]":
        return [Con(name, each) for each in (term.arguments[1:] if term.head == "->" else term.arguments)]
    length, element = term.arguments
    is_finite = name == "Cmp" or (name == "Arith" and element == BIT)
    return [Con("fin", length)] * is_finite + [Con(name, element)] * (element != BIT)


def open_range_length(constraint: Con) -> Type | None:
    """It ends at 0 or at the last word of a stated width. None if nothing is known to end it."""
    first, then, element, _ = constraint.arguments
    last: Type = 0
    if not (isinstance(first, int) and isinstance(then, int) and then < first):
        if not isinstance(element, Con) or element.head != "[]" or unknowns(element) or any(guesses(element)):
            return None
        rises = size("min", 1, size("-", then, first))
        last = size("*", rises, size("-", size("^^", 2, element.arguments[0]), 1))
    return size("lengthFromThenTo", first, then, last)
