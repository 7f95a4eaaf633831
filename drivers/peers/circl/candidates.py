"""What is known of CIRCL's label, so that nobody builds it to learn that."""

from cryptosweep.analysis.choose import Variant
from cryptosweep.model.security import Security

_LABEL = Security(keys="public", collusion="unbounded", notion="adaptive", post_quantum=False, hides_function=False)

VARIANTS = {"ciphertext-policy": {"circl-tkn20": lambda question: [Variant(question.sizes, label=_LABEL)]}}
