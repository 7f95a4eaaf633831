"""A question: what is to be computed, at which sizes, and what the security label must say."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from typing import Literal

from ...inputs.values import boolean, split_assignment
from ...model import quantities
from ...model.errors import BadInput, error_context, quoted, resolve_name
from ...model.experiment import Value, assignments
from ...model.phrases import with_and
from ...model.security import TOY_BELOW_BITS, Security

DEFAULT_LEVEL = 128
_MAX_LEVEL = 256
#: The estimate for BLS12-381 and Curve25519, which the field takes for 128 bits.
_AS_GOOD_AS_128 = 126
#: A label that the field accepts for a level is within this many bits of it. An old record may have far fewer.
_MAX_ACCEPTED_GAP = 5


@dataclass(frozen=True)
class Topic:
    name: str
    title: str
    function_classes: tuple[str, ...]
    #: With their defaults. The first is the one that a figure has on its x axis.
    sizes: tuple[tuple[str, int], ...]
    wording: str
    #: The parameters that would replace the inputs which the function class draws.
    inputs: tuple[str, ...]


_VECTORS = "of length {length:,} and entries up to {bound:,}"
INNER_PRODUCT = Topic(
    "inner-product",
    "Inner products",
    ("inner-product",),
    (("length", 10), ("bound", 1000)),
    f"inner products {_VECTORS}",
    ("x", "y"),
)
QUADRATIC = Topic(
    "quadratic",
    "Quadratic functions",
    ("quadratic",),
    (("length", 10), ("bound", 100)),
    f"quadratic functions {_VECTORS}",
    ("x", "y", "matrix"),
)
ABE = Topic(
    "abe",
    "Attribute-based encryption",
    ("ciphertext-policy", "key-policy"),
    (("attributes", 10),),
    "attribute-based encryption under an AND of {attributes:,} attributes",
    ("policy", "have", "payload"),
)
TOPICS = {topic.name: topic for topic in (INNER_PRODUCT, ABE, QUADRATIC)}


@dataclass(frozen=True)
class Requirements:
    """A field that is None or false asks for nothing."""

    security: int | None = DEFAULT_LEVEL
    collusion: int | Literal["unbounded"] = "unbounded"
    post_quantum: bool = False
    keys: Literal["public"] | None = None
    notion: Literal["adaptive", "selective"] | None = None
    hides_function: bool = False
    policy: Literal["ciphertext", "key"] | None = None

    def words(self) -> list[str]:
        """The two that have a default are always named."""
        values: dict[str, Value] = {each.name: getattr(self, each.name) for each in fields(self)}
        values["security"] = self.security or "any"
        return assignments({name: value for name, value in values.items() if value})

    def __str__(self) -> str:
        parts = [
            f"{self.security}-bit security" if self.security else "any level of security",
            {"unbounded": "unbounded collusion", 1: "one key"}.get(self.collusion, f"{self.collusion} colluding keys"),
            "a post-quantum assumption" * self.post_quantum,
            "public-key encryption" * bool(self.keys),
            f"{self.notion} security" * bool(self.notion),
            "keys that hide their function" * self.hides_function,
            f"the policy in the {self.policy}" * bool(self.policy),
        ]
        return with_and([part for part in parts if part])

    def objections(self, label: Security, checked_level: int = 0) -> Iterator[str]:
        """Each stated field that falls short. `checked_level` is the `security` of the label's record."""
        if label.standing == "broken" or (label.standing == "experimental" and self.security):
            yield "it is broken" if label.standing == "broken" else "no accepted assumption supports it"
            return
        accepted_level = min(checked_level, (label.bits or 0) + _MAX_ACCEPTED_GAP)
        if (self.security or 0) > accepted_level and self.misses_level(label):
            yield f"it has {label.level or 'too few'} bits of security, and not {self.security}"
        if isinstance(bound := label.collusion, int) and (self.collusion == "unbounded" or bound < self.collusion):
            yield f"it is secure for only {quantities.plural(bound, 'key')}"
        if self.post_quantum and label.post_quantum is False:
            yield "it is not post-quantum"
        if self.keys and label.keys == "secret":
            yield "encrypting takes a secret key"
        if self.notion == "adaptive" and label.notion == "selective":
            yield "it is only selectively secure"
        if self.hides_function and label.hides_function is False:
            yield "a key shows its function"

    def unstated_in(self, label: Security) -> list[str]:
        """The fields that are asked for, and that the label leaves empty."""
        asked = {"bits": self.security, "collusion": self.security, "post_quantum": self.post_quantum}
        asked |= {"keys": bool(self.keys), "notion": bool(self.notion), "hides_function": self.hides_function}
        return [name for name, is_asked in asked.items() if is_asked and getattr(label, name) is None]

    def relaxed_for(self, label: Security) -> "Requirements":
        """With the level and the collusion lowered to what the label has, since a user need not have typed those."""
        needs = self
        if isinstance(bound := label.collusion, int) and (self.collusion == "unbounded" or bound < self.collusion):
            needs = replace(needs, collusion=bound)
        if label.bits is None or label.collusion is None or label.standing not in (None, "sound"):
            return replace(needs, security=None)
        return replace(needs, security=int(label.bits)) if self.misses_level(label) else needs

    def misses_level(self, label: Security) -> bool:
        level, bits = self.security or 0, label.bits
        if label.standing == "toy" and level >= TOY_BELOW_BITS:
            return True
        return bits is not None and bits < level and not (bits >= _AS_GOOD_AS_128 and level <= 128)


@dataclass(frozen=True)
class Question:
    topic: Topic
    sizes: dict[str, int]
    needs: Requirements = Requirements()

    @property
    def work(self) -> str:
        return self.topic.wording.format(**self.sizes)

    def words(self) -> list[str]:
        """The arguments of `choose`."""
        return [self.topic.name, *assignments(self.sizes), *self.needs.words()]

    def __str__(self) -> str:
        return f"{self.work}, with {self.needs}"


def _positive(text: str) -> int:
    if (number := quantities.whole_number(text)) < 1:
        raise BadInput(f"give a number from 1 up, not {quoted(text)}")
    return number


def _number_or(word: str, text: str) -> int | None:
    """None for the word."""
    if not text.strip()[:1].isalpha():
        return _positive(text)
    if text.strip().lower() != word:
        raise BadInput(f"give a number or '{word}', not {quoted(text)}")
    return None


def _level(text: str) -> int | None:
    if (level := _number_or("any", text)) and level > _MAX_LEVEL:
        raise BadInput(f"give at most {_MAX_LEVEL} bits, not {quoted(text)}")
    return level


def _one_of(*asking: str, accepting: tuple[str, ...] = ("any",)) -> Callable[[str], str | None]:
    def parse(text: str) -> str | None:
        word = resolve_name(text, (*asking, *accepting), "value")
        return word if word in asking else None

    return parse


_REQUIREMENTS: dict[str, Callable[[str], object]] = {
    "security": _level,
    "collusion": lambda text: _number_or("unbounded", text) or "unbounded",
    "post_quantum": boolean,
    "keys": _one_of("public", accepting=("secret", "any")),  # a public-key scheme also serves where secret keys do
    "notion": _one_of("adaptive", "selective"),
    "hides_function": boolean,
}


def parse_question(words: list[str]) -> Question:
    """From CLASS key=value... A class of policies stands for `abe` with its `policy`."""
    if not words or "=" in words[0]:
        raise BadInput(f"name a function class first: {', '.join(TOPICS)}")
    name, *rest = words
    name = resolve_name(name, [*TOPICS, *ABE.function_classes], "function class")
    topic = TOPICS.get(name, ABE)
    if name not in TOPICS:
        rest.append(f"policy={name.removesuffix('-policy')}")
    parsers = dict.fromkeys(dict(topic.sizes), _positive) | _REQUIREMENTS
    if topic is ABE:
        parsers["policy"] = _one_of("ciphertext", "key")
    values = {}
    for typed, text in map(split_assignment, rest):
        if (key := resolve_name(typed, parsers, f"{topic.name} key")) in values:
            raise BadInput(f"the key '{key}' is repeated")
        with error_context(key):
            values[key] = parsers[key](text)
    sizes = {key: values.pop(key, default) for key, default in topic.sizes}
    return Question(topic, sizes, Requirements(**values))  # type: ignore[arg-type]
