"""Finds the command, and turns errors into one line and an exit status."""

import importlib
import os
import sys

import typer

from ..model.errors import BadInput, resolve_name
from ..toolchain.environments import SetupError

#: What typer returns after Ctrl-C.
_INTERRUPTED = 130
COMMANDS: tuple[str, ...] = (
    *("run", "one", "choose", "report", "plot", "table", "status", "compare", "compile", "list", "pack", "merge"),
    *("party", "setup", "library", "doctor", "image", "describe", "test", "benchmark"),
)


def _app(names: tuple[str, ...]) -> typer.Typer:
    """Only these commands' modules are imported, so that `one` and the rules' steps start quickly."""
    app = typer.Typer(
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120}, rich_markup_mode=None
    )

    @app.callback()
    def cryptosweep() -> None:
        """Sweeps advanced encryption schemes over parameter grids. --version prints the version."""

    for name in names:
        module = importlib.import_module(f"{__package__}.{name}")
        if hasattr(module, "app"):  # it has commands of its own
            app.add_typer(module.app, name=name)
        else:
            app.command(name, context_settings=getattr(module, "CONTEXT_SETTINGS", None))(module.command)
    return app


def _dispatch(arguments: list[str]) -> int:
    first, *rest = arguments or ["--help"]
    if first == "help" or first.startswith("-"):
        names, first = COMMANDS, "--help" if first == "help" else first
    else:
        first = first if first == "step" else resolve_name(first, COMMANDS, "command")
        names = (first,)
    try:
        status = typer.main.get_command(_app(names))([first, *rest], "cryptosweep", standalone_mode=False, obj=rest)
    except typer.TyperException as error:
        command = f"cryptosweep {first}" if names != COMMANDS else "cryptosweep"
        raise BadInput(f"{error.format_message().rstrip('.')}; see {command} --help") from None
    if status == _INTERRUPTED:
        raise KeyboardInterrupt
    return int(status or 0) if arguments else 2


def main(arguments: list[str]) -> int:
    """0 if nothing went wrong, 1 if a point was wrong or did not finish, 2 for bad input."""
    try:
        status = _dispatch(arguments)
        if sys.stdout:  # None if it is closed
            sys.stdout.flush()
        return status
    except BadInput as error:
        print("cryptosweep:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (SetupError, OSError) as error:
        print(f"cryptosweep: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("cryptosweep: interrupted; the same command goes on from here", file=sys.stderr)
        return 1
