"""Errors that users see, and how they are worded."""

import difflib
import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager


class BadInput(Exception):
    """Shown as one line, with exit status 2."""


@contextmanager
def error_context(where: str) -> Iterator[None]:
    """Puts a file and line before any BadInput raised inside."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{where}: {error}" if where else str(error)) from None


def warn(message: str) -> None:
    """Tells what was made of input that is taken, where the user might expect otherwise."""
    logging.getLogger("cryptosweep").warning("Note: %s", message)


def quoted(text: str) -> str:
    """The user's text, quoted, on one short line."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def resolve_name(name: str, known: Collection[str], what: str) -> str:
    """The known name that is meant. Letter case may differ where that leaves no doubt."""
    if name in known:
        return name
    alike = [option for option in known if option.casefold() == name.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    folded = {option.casefold(): option for option in known}
    nearest = difflib.get_close_matches(name[:100].casefold(), folded, n=1, cutoff=0.5)
    if nearest:
        hint = f"did you mean '{folded[nearest[0]]}'?"
    else:
        hint = "choose from " + ", ".join(list(known)[:24])
    raise BadInput(f"unknown {what} {quoted(name)}; {hint}")
