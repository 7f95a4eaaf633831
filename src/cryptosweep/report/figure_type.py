"""The type of figures: fonts that match a paper's class, and how wide a text is in them. Lengths are in points."""

import atexit
import functools
import logging
import string
import tempfile
from pathlib import Path

import matplotlib
from fontTools.ttLib import TTFont
from matplotlib import font_manager
from matplotlib.textpath import text_to_path

from ..model.views import Page
from .latex_text import normalized

#: That of the footnotes in all three classes.
FONT_SIZE = 8
LINE_HEIGHT = 9.5
#: All come with matplotlib, so a figure is the same on every machine. Each supplies what those before it lack.
_TIMES_LIKE = ("STIXGeneral", "DejaVu Serif", "DejaVu Sans")
_COMPUTER_MODERN = "cmr10-text"
#: cmr10 has TeX's encoding, in which other codes give other signs: a dot for an underscore, a grave accent for a mu.
_TRUE_IN_CMR10 = string.ascii_letters + string.digits + " !#$%&'()*+,-./:;=?@[]"


@functools.cache
def _add_computer_modern() -> None:
    """With only the signs that are right, so that the next font supplies the rest."""
    logging.getLogger("fontTools.ttLib.tables._h_e_a_d").setLevel(logging.ERROR)  # it finds cmr10's dates too early
    font = TTFont(Path(matplotlib.get_data_path()) / "fonts/ttf/cmr10.ttf", recalcTimestamp=False)
    for table in font["cmap"].tables:
        table.cmap = {code: glyph for code, glyph in table.cmap.items() if chr(code) in _TRUE_IN_CMR10}
    file = tempfile.NamedTemporaryFile(suffix=".ttf")  # noqa: SIM115
    atexit.register(file.close)  # matplotlib opens it again whenever it draws
    font.save(file.name)
    entry = font_manager.FontEntry(fname=file.name, name=_COMPUTER_MODERN, weight=400, size="scalable")
    font_manager.fontManager.ttflist.append(entry)


class Typeface:
    def __init__(self, page: Page) -> None:
        self.families, self.math_fonts = [*_TIMES_LIKE], "stix"
        if page == "lncs":
            _add_computer_modern()
            self.families, self.math_fonts = [_COMPUTER_MODERN, *_TIMES_LIKE], "cm"
        self._font = font_manager.FontProperties(family=self.families, size=FONT_SIZE, math_fontfamily=self.math_fonts)
        self._widths: dict[str, float] = {}

    def width(self, text: str) -> float:
        """Of its longest line."""
        if text not in self._widths:
            sizes = (text_to_path.get_text_width_height_descent(line, self._font, False) for line in text.split("\n"))
            self._widths[text] = max(width for width, _, _ in sizes)
        return self._widths[text]

    def number_width(self, text: str) -> float:
        """Of a tick's number, which may be mathtext."""
        is_math = text.startswith("$")
        return text_to_path.get_text_width_height_descent(text, self._font, True)[0] if is_math else self.width(text)

    def wrapped(self, text: str, room: float) -> str:
        """Ready to be set: broken at spaces, and within a word that is too long for a line."""
        lines: list[str] = []
        for word in _printable(text).split():
            if lines and self.width(f"{lines[-1]} {word}") <= room:
                lines[-1] += f" {word}"
            elif self.width(word) <= room:
                lines.append(word)
            else:
                lines.append(word[0])
                for letter in word[1:]:
                    lines[-1:] = [lines[-1] + letter] if self.width(lines[-1] + letter) <= room else [lines[-1], letter]
        return "\n".join(lines)


typeface_of = functools.cache(Typeface)


def height_of(text: str) -> float:
    return LINE_HEIGHT * len(text.splitlines())


def _printable(text: str) -> str:
    """A character that none of the fonts has is given by its number, as in the LaTeX tables."""
    return "".join(
        each if " " <= each <= "~" or _has_glyph(each) else f"[U+{ord(each):04X}]" for each in normalized(text)
    )


@functools.cache
def _has_glyph(letter: str) -> bool:
    fonts = (font_manager.get_font(font_manager.findfont(family)) for family in _TIMES_LIKE)
    return any(font.get_char_index(ord(letter)) for font in fonts)
