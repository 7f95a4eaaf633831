"""Which scheme is best for a question. docs/choose.md has the rules, and how a family declares its variants."""

from .candidates import Variant
from .question import Question
from .stored import Finding, findings

__all__ = ["Finding", "Question", "Variant", "findings"]
