"""What is known of rabe's label, so that nobody builds it to learn that."""

from cryptosweep.analysis.choose import Variant
from cryptosweep.model.security import Security

_LABEL = Security(standing="broken")

VARIANTS = {"ciphertext-policy": {"rabe-fame": lambda question: [Variant(question.sizes, label=_LABEL)]}}
