"""`cryptosweep choose`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ..analysis.choose import export, terminal
from ..analysis.choose.budgeting import DEFAULT_SECONDS
from ..analysis.choose.candidates import experiments_for
from ..analysis.choose.costs import parse_cost
from ..analysis.choose.measuring import RERUN_CHOICES, Options, gather, renew_families
from ..analysis.choose.question import parse_question
from ..analysis.choose.ranking import rank
from ..families import add_families
from ..inputs.budgets import parse_budget_flags
from ..model.budget import Budget
from ..model.errors import resolve_name
from ..store.family_list import recall_families_of
from ..store.store import DEFAULT_STORE, Store
from .options import FamilyOption, ScratchOption, require_scratch


def command(
    words: Annotated[list[str] | None, typer.Argument(metavar="CLASS key=value...")] = None,
    by: Annotated[
        str, typer.Option(metavar="COST", help="A time or a size, such as decrypt, ciphertext or encrypt+decrypt.")
    ] = "encrypt",
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer for a program.")] = False,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The store.")] = DEFAULT_STORE,
    budget: Annotated[
        list[str] | None,
        typer.Option(
            metavar="seconds=..,memory=..,disk=..",
            help=f"The most that all measuring may take; {DEFAULT_SECONDS} seconds by default.",
        ),
    ] = None,
    peers: Annotated[bool, typer.Option("--peers", help="Also build the peers in Rust and Go.")] = False,
    rerun: Annotated[
        list[str] | None, typer.Option(metavar="|".join(RERUN_CHOICES), help="Measure stored candidates again.")
    ] = None,
    mix_cpus: Annotated[bool, typer.Option("--mix-cpus", help="Add to a store of another CPU model.")] = False,
    scratch: ScratchOption = None,
    family: FamilyOption = None,
) -> int:
    """Say which scheme is best for your sizes and requirements, and measure what the store lacks for that.

    \b
    Classes, with their sizes:
      inner-product length=10 bound=1000
      quadratic     length=10 bound=100
      abe           attributes=10 [policy=ciphertext|key]

    \b
    Requirements:
      security=128|any  collusion=unbounded|N  post_quantum=true
      keys=public  notion=adaptive|selective  hides_function=true
    """
    question = parse_question(words or [])
    limits = Budget(seconds=DEFAULT_SECONDS).with_limits(parse_budget_flags(budget or []))
    again = [resolve_name(each, RERUN_CHOICES, "rerun choice") for each in rerun or []]
    require_scratch(scratch)
    add_families(family or [])
    recall_families_of(out)
    broken = renew_families(out)
    cost = parse_cost(by, experiments_for(question.topic))
    options = Options(Store(out), limits, again, peers, mix_cpus, scratch and os.path.abspath(scratch))
    found = gather(question, options, broken)
    answer = rank(question, cost, found.schemes, found.excluded)
    print(export.to_json(answer, terminal.sentence(answer)) if as_json else "\n".join(terminal.lines_of(answer)))
    return 0
