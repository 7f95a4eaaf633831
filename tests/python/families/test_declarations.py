"""A family's folder declares the family, and the core names none."""

import re
from pathlib import Path

import pytest
from support import refusal

from cryptosweep import families
from cryptosweep.inputs import published
from cryptosweep.locations import PACKAGE
from cryptosweep.model.errors import BadInput

#: Experiments that are named by an everyday word of programming or of Cryptol, or that only the tests have.
COMMON_WORDS = {"faulty", "gaussian", "mmap", "obfuscation"}
DATASET = f"datasets:\n  digits: {{wheel: a==1, sha256: {'a' * 64}, unpack: script.py}}\n"


def declared(text):
    folder = Path("mine").absolute()
    folder.mkdir()
    (folder / "CMakeLists.txt").write_text("cryptosweep_family()")
    (folder / "script.py").write_text("ANSWER = 42")
    if text is not None:
        (folder / "family.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


@pytest.mark.parametrize("text", [None, "", "cmake: ."])
def test_a_cmake_file_is_enough(text):
    folder = declared(text)
    family = families.read_family(folder)
    assert (family.name, family.folder, family.kind) == ("mine", folder, "cmake")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_paths_start_from_the_familys_folder(encoding):
    text = "labels: script.py\r\ntime_caveats: {warm: The cache was warm.}\r\n" + DATASET
    family = families.read_family(declared(text.encode(encoding)))
    assert family.labels == family.datasets["digits"].unpack == family.folder / "script.py"
    assert family.time_caveats == {"warm": "The cache was warm."}
    assert families.load_script(family.labels).ANSWER == 42


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lables: script.py", "unknown field `lables`"),
        ("labels: absent.py", "no file absent.py"),
        ("cmake: build", "$.cmake"),
        ("time_caveats: [a]", "$.time_caveats"),
        (DATASET.replace("a==1", "a"), "wheel"),
        (DATASET.replace("a" * 64, "abc"), "sha256"),
        ("cmake: .\nlabels: [\n", "family.yaml:3"),
        ("- cmake", "Expected `object`"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(text, cause):
    with pytest.raises(BadInput, match=r"mine/family\.yaml") as caught:
        families.read_family(declared(text))
    assert cause in str(caught.value)


def test_describe_refuses_a_mistake_before_it_builds():
    assert "unknown field `lables`" in refusal("describe", env={"CRYPTOSWEEP_FAMILIES": str(declared("lables: a"))})


def test_a_data_sets_name_belongs_to_one_family():
    folder = declared(DATASET.replace("digits", "mnist"))
    assert "another family has a data set named mnist" in refusal(
        "one", "mnist", env={"CRYPTOSWEEP_FAMILIES": str(folder)}
    )


def plug_ins_named_in(text):
    papers = {item.paper for item in published.catalogue()}
    names = {*families.family_folders(), *families.experiments(), *families.datasets(), *papers} - COMMON_WORDS
    alternatives = "|".join(name.replace("-", "[-_]") for name in sorted(names, key=len, reverse=True))
    # After a backslash, a word is a LaTeX command.
    return re.findall(rf"(?<![a-z0-9\\])(?:{alternatives})(?![a-z0-9])", text, re.IGNORECASE)


def test_the_search_finds_names_in_code_and_in_prose():
    text = "def _fetch_mnist(): ...  # as FIFE does for 'ipfe-ddh' or `one ss`, unless more pass"
    assert plug_ins_named_in(text) == ["mnist", "FIFE", "ipfe-ddh", "ss"]


def test_the_core_names_no_family_experiment_paper_or_data_set():
    paths = [path for path in PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    assert PACKAGE / "families.py" in paths
    assert {str(path): names for path in paths if (names := plug_ins_named_in(path.read_text()))} == {}
