"""Text for sentences and for the terminal."""

from collections.abc import Sequence


def with_and(words: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def printable(text: str) -> str:
    """Control characters are spelt out, since a record's or a scheme's text must not steer the terminal."""
    return text if text.isprintable() else "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
