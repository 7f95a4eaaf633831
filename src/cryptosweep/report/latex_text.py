"""Anyone's text as LaTeX that needs no package, and how wide it can come out. Widths are in ems."""

import functools
import re
import unicodedata
from collections.abc import Iterator

#: Each character's greatest width, with its kerning, in Computer Modern, Times and Libertine at 7 to 9 points, as
#: pdflatex measures them. The first is nearly always the widest, and is what acmart takes where its fonts are absent.
_BY_WIDTH = {
    0.30: ",.:;il|",
    0.34: " -!j",
    0.40: "[]()'Ifrst",
    0.46: "cez",
    0.50: "$*/0123456789`?",
    0.54: "J\\{}gkqvxy",
    0.56: "Sadhnou",
    0.62: '"Z^bp~',
    0.68: "EFLP",
    0.76: "ABCHNRTUVXYw",
    0.80: "&+<=>DGKOQ_",
    0.84: "#%m",
    0.92: "@M",
    1.04: "W",
}
_WIDTHS = {character: width for width, characters in _BY_WIDTH.items() for character in characters}
#: By type size, the points to an em of those widths. Computer Modern grows broader as it gets smaller.
POINTS_PER_EM = {9: 9.26, 8: 8.51, 7: 7.98, 6: 7.34}

_ASCII = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "`": r"\`{}",
    '"': r"\texttt{\char34}",
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)


def _commands(characters: str, names: str, form: str) -> dict[str, str]:
    return {character: form % name for character, name in zip(characters, names.split(), strict=True)}


_NARROW_SYMBOLS = {
    "\N{NO-BREAK SPACE}": " ",
    **_commands("\N{MICRO SIGN}\N{GREEK SMALL LETTER MU}\N{MIDDLE DOT}", "mu mu cdot", r"$\%s$"),
    **_commands("\xb9\xb2\xb3\xb0", r"1 2 3 \circ", "$^%s$"),
    **_commands("\u2018\u2019\u2013", "quoteleft quoteright endash", r"\text%s{}"),
    **_commands("\u201c\u201d", "quotedblleft quotedblright", r"\text%s{}"),
    **_commands("\xdf\xf8\u0142\u0131", r"\ss \o \l \i", "%s{}"),
}
_SYMBOLS = {
    **_NARROW_SYMBOLS,
    **_commands("\xe6\xc6\u0153\u0152\xd8\u0141\u2014", "ae AE oe OE O L textemdash", r"\%s{}"),
    **_commands("\xd7\xf7\xb1\u2264\u2265\u2260\u2248\u2192", "times div pm le ge ne approx to", r"${\%s}$"),
    **_commands("\u221e\u2113\u2020\u2227\u2228\xac", "infty ell dagger wedge vee neg", r"${\%s}$"),
    **_commands("\u03b1\u03b2\u03b3\u03b4\u03b5\u03b6\u03b7", "alpha beta gamma delta varepsilon zeta eta", r"$\%s$"),
    **_commands("\u03b8\u03b9\u03ba\u03bb\u03bd\u03be\u03c0", "theta iota kappa lambda nu xi pi", r"$\%s$"),
    **_commands("\u03c1\u03c3\u03c4\u03c6\u03c7\u03c8\u03c9", "rho sigma tau varphi chi psi omega", r"$\%s$"),
    **_commands("\u0393\u0394\u0398\u039b\u03a0", "Gamma Delta Theta Lambda Pi", r"$\%s$"),
    **_commands("\u03a3\u03a6\u03a8\u03a9", "Sigma Phi Psi Omega", r"$\%s$"),
    "\N{MINUS SIGN}": "$-$",
    "\N{HORIZONTAL ELLIPSIS}": "...",
}
#: TeX would join each of these pairs into a dash or a quotation mark.
_LIGATURES = re.compile(r"([-,'])(?=\1)")
_AFTER_PUNCTUATION = re.compile(r"(?<=[-,;:/_=&|)])")


def spelling(character: str) -> str:
    """Its LaTeX, or nothing if LaTeX cannot print it without a package."""
    if character in _WIDTHS:
        return _ASCII.get(character, character)
    decomposed = unicodedata.normalize("NFD", character)
    letter, accent = decomposed[0], _ACCENTS.get(decomposed[1:])
    if letter.isascii() and accent:
        base = r"\i" if letter == "i" and accent != "d" else letter
        return rf"\{accent}{{{base}}}"
    return _SYMBOLS.get(character, "")


@functools.cache
def _glyph(character: str) -> tuple[str, float]:
    """Its LaTeX and its width. What LaTeX cannot print is given by its number."""
    if not (text := spelling(character)):
        number = f"[U+{ord(character):04X}]"
        return escaped(number), width(number)
    if character in _SYMBOLS:
        return text, 0.66 if character in _NARROW_SYMBOLS else 1.04
    return text, _WIDTHS.get(character) or max(_WIDTHS[unicodedata.normalize("NFD", character)[0]], 0.5)


def escaped(text: str) -> str:
    return _LIGATURES.sub(r"\1{}", "".join(_glyph(character)[0] for character in text))


@functools.lru_cache(2**16)
def width(text: str) -> float:
    return sum(_glyph(character)[1] for character in text)


def normalized(text: str) -> str:
    """On one line, with its accents joined to their letters."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def clipped(text: str, limit: float) -> str:
    """Normalized, and ending in dots if it is wider than the limit."""
    text = normalized(text)
    return text if width(text) <= limit else next(_runs(text, limit - 1)) + "..."


def _runs(text: str, limit: float) -> Iterator[str]:
    start, used = 0, 0.0
    for end, character in enumerate(text):
        if used + width(character) > limit and end > start:
            yield text[start:end]
            start, used = end, 0.0
        used += width(character)
    yield text[start:]


def fragments(word: str, limit: float) -> list[str]:
    """A word that is wider than the limit breaks after punctuation, and where that is not enough, anywhere."""
    if width(word) <= limit:
        return [word]
    return [run for part in _AFTER_PUNCTUATION.split(word) if part for run in _runs(part, limit)]


def wrapped(text: str, limit: float) -> list[str]:
    """Its lines. TeX needs no more of them, given the same places to break."""
    if width(text) <= limit:
        return [text]
    lines: list[str] = []
    used = limit
    for word in text.split(" "):
        space = " "
        for fragment in fragments(word, limit):
            used += width(space) + width(fragment)
            if used <= limit:
                lines[-1] += space + fragment
            else:
                lines.append(fragment)
                used = width(fragment)
            space = ""
    return lines


def breakable(text: str, limit: float) -> str:
    """As LaTeX for a paragraph of that width."""
    return " ".join(r"\allowbreak{}".join(map(escaped, fragments(word, limit))) for word in text.split(" "))
