"""The syntax tree. Inference fills in the fields that have defaults."""

from __future__ import annotations

from dataclasses import dataclass, field

from .limits import Place
from .types import Con, Type, Var


@dataclass(eq=False)
class Node:
    place: Place


@dataclass(eq=False)
class TypeSyntax(Node):
    """A type, a size or a constraint. The head is a number, a name or an operator."""

    head: str | int
    arguments: list[TypeSyntax]


@dataclass(eq=False)
class Signature(Node):
    name: str
    parameters: list[str]
    constraints: list[TypeSyntax]
    type: TypeSyntax


@dataclass(eq=False)
class Synonym(Node):
    name: str
    parameters: list[str]
    type: TypeSyntax
    is_constraint: bool


@dataclass(eq=False)
class NamePattern(Node):
    name: str
    type: Type = 0


@dataclass(eq=False)
class ListPattern(Node):
    items: list[Pattern]


@dataclass(eq=False)
class TuplePattern(Node):
    items: list[Pattern]


@dataclass(eq=False)
class AppendPattern(Node):
    front: Pattern
    back: Pattern
    front_length: Type = 0
    back_length: Type = 0


@dataclass(eq=False)
class TypedPattern(Node):
    pattern: Pattern
    annotation: TypeSyntax


Pattern = NamePattern | ListPattern | TuplePattern | AppendPattern | TypedPattern


@dataclass(eq=False)
class Name(Node):
    name: str
    written_arguments: list[tuple[str | None, TypeSyntax]]
    #: Literals and ranges stand for the prelude's names, whatever the program defines.
    is_builtin: bool = False
    target: Definition | NamePattern | None = None
    #: None where a definition without a signature uses itself, and so keeps its own arguments.
    type_arguments: list[Type] | None = None


@dataclass(eq=False)
class Literal(Node):
    value: int
    #: None unless the spelling fixes it.
    width: int | None
    type: Type = 0


@dataclass(eq=False)
class Apply(Node):
    function: Expression
    argument: Expression


@dataclass(eq=False)
class Function(Node):
    parameter: Pattern
    body: Expression


@dataclass(eq=False)
class Conditional(Node):
    condition: Expression
    then: Expression
    otherwise: Expression


@dataclass(eq=False)
class ListLiteral(Node):
    items: list[Expression]


@dataclass(eq=False)
class Tuple(Node):
    items: list[Expression]


@dataclass(eq=False)
class Select(Node):
    whole: Expression
    index: int


@dataclass(eq=False)
class Generator(Node):
    pattern: Pattern
    source: Expression
    length: Type = 0


@dataclass(eq=False)
class Comprehension(Node):
    body: Expression
    arms: list[list[Generator]]
    length: Type = 0


@dataclass(eq=False)
class Annotated(Node):
    body: Expression
    annotation: TypeSyntax


@dataclass(eq=False)
class Where(Node):
    body: Expression
    block: Block


Expression = (
    Name | Literal | Apply | Function | Conditional | ListLiteral | Tuple | Select | Comprehension | Annotated | Where
)


@dataclass(eq=False)
class Definition(Node):
    name: str
    #: None for a primitive.
    body: Expression | None
    signature: Signature | None = None
    type: Type | None = None
    parameters: list[Var] = field(default_factory=list)
    #: What each use has to satisfy.
    constraints: list[Con] = field(default_factory=list)
    #: What the body needs of its sizes and inference could only sample. Checked for each use's real sizes.
    obligations: list[tuple[Place, Con]] = field(default_factory=list)


@dataclass(eq=False)
class Block:
    definitions: list[Definition]
    synonyms: list[Synonym]


@dataclass(eq=False)
class Import(Node):
    module: str
    prefix: str
    listed: list[str]
    hides_listed: bool


@dataclass(eq=False)
class Module:
    imports: list[Import]
    block: Block
    private: set[str]
