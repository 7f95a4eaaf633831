"""The lattice scheme as a candidate. Its default policy is the paper's NAND tree, and the question's is an AND."""

import re

from cryptosweep.analysis.choose import Question, Variant
from cryptosweep.model.experiment import Params
from cryptosweep.model.security import Security

_LABEL = Security(keys="public", collusion="unbounded", notion="selective", post_quantum=True, hides_function=False)
_MAX_ATTRIBUTES = 1024
_WITH_EVALUATION = {"keygen": ("eval_pk", "keygen_evaluated"), "decrypt": ("eval_ct", "decrypt_evaluated")}


def _kpabe(question: Question) -> list[Variant]:
    count = question.sizes["attributes"]
    if not 2 <= count <= _MAX_ATTRIBUTES:
        return [Variant(question.sizes, label=_LABEL, objection=f"it takes from 2 to {_MAX_ATTRIBUTES} attributes")]

    def is_conjunction(params: Params) -> bool:
        names = str(params["policy"]).split(" and ")
        are_names = len(set(names)) == len(names) == count and all(re.fullmatch(r"\w+", name) for name in names)
        return are_names and (params["have"] is None or re.split(r", *", str(params["have"])) == names)

    policy = " and ".join(f"x{number + 1}" for number in range(count))
    return [
        Variant(
            {"gadget_base": "auto"},
            preferred={"policy": policy, "fold": False},
            admits=is_conjunction,
            label=_LABEL,
            caveat="It seals one bit for each coefficient of its ring, where the other schemes seal 1,024 bytes.",
            older_parts=_WITH_EVALUATION,
        ),
        Variant(
            {"attributes": count, "gadget_base": "auto", "assignment": "costliest"},
            "NAND tree",
            label=_LABEL,
            objection="its policy is the paper's NAND tree, and not an AND",
            is_optional=True,
            older_parts=_WITH_EVALUATION,
        ),
    ]


VARIANTS = {"key-policy": {"kpabe": _kpabe}}
