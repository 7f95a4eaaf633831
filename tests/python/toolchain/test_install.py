"""The launcher and the installed package, on the oldest Pythons that they support."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import LAUNCHER, RELEASED, ROOT, records

from cryptosweep import __version__
from cryptosweep.toolchain import environments, sources

pytestmark = pytest.mark.xdist_group("install")  # so that the package is installed once
PIP = [sys.executable, "-m", "pip", "--quiet"]


def old_python(version):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(environments, "definition", lambda name: Path(__file__).with_name("pythons") / f"{name}.yaml")
        return environments.ensure(f"python{version}") / "bin" / "python"


def output(*command, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "CRYPTOSWEEP_FAMILIES"}
    done = subprocess.run(command, env=environment | variables, capture_output=True, text=True)
    assert done.returncode == 0, (done.stdout + done.stderr)[-5000:]
    return done.stdout


def install(venv, *requirement):
    output(old_python("3.10"), "-m", "venv", "--without-pip", venv)
    output(*PIP, "--python", venv / "bin" / "python", "install", "--no-compile", *requirement)
    return venv


def package_in(venv):
    return venv / "lib" / "python3.10" / "site-packages" / "cryptosweep"


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    """With the wheel and its dependencies, and a library that the pinned Python must not see."""
    folder = tmp_path_factory.mktemp("installed")
    output(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    venv = install(folder / "a venv", *folder.glob("*.whl"))
    package_in(venv).with_name("typer.py").write_text("raise SystemExit('this is the typer of the user')")
    return venv


def test_the_launcher_runs_on_python_3_6_and_ignores_the_users_libraries():
    Path("typer.py").write_text("raise SystemExit('this is the typer of the user')")
    assert "Experiments" in output(old_python("3.6"), LAUNCHER, "list", PYTHONPATH=os.getcwd())
    assert "Experiments" in output(sys.executable, LAUNCHER, "list", PYTHONPATH=os.getcwd())


def test_the_version_needs_no_environment(venv):
    for command in ([LAUNCHER], [venv / "bin" / "cryptosweep"], [venv / "bin" / "python", "-m", "cryptosweep"]):
        assert output(*command, "--version", CRYPTOSWEEP_CACHE="cache") == f"cryptosweep {__version__}\n"
    assert package_in(venv).with_name(f"cryptosweep-{__version__}.dist-info").exists()
    assert os.listdir() == []


@pytest.mark.parametrize("source", ["folder", "git"])
def test_the_command_can_be_installed_from(source):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    venv = install(Path("venv").absolute(), "--no-deps", f"git+{ROOT.as_uri()}" if source == "git" else ROOT)
    assert "fife:table-5.11" in output(venv / "bin" / "cryptosweep", "list")
    assert (package_in(venv) / "py.typed").exists()


def test_every_module_compiles_on_python_3_10(venv):
    output(venv / "bin" / "python", "-m", "compileall", "-q", package_in(venv))


def test_the_import_loads_no_library(venv):
    script = "import sys, cryptosweep; print(*sys.modules)"
    assert not {"msgspec", "pandas", "lark", "yaml"} & set(output(venv / "bin" / "python", "-c", script).split())


def test_loading_and_compiling_need_no_cache_and_no_tools(venv):
    Path("five.cry").write_bytes(
        "// f\N{LATIN SMALL LETTER U WITH DIAERESIS}nf\nmain x = x == 0b101\n".encode("cp1252")
    )
    script = """
import sys, cryptosweep
print(cryptosweep.load(sys.argv[1]).id.nunique(), cryptosweep.compile_file("five.cry").degree)
"""
    store = RELEASED / "packed"
    stored = sum(len(path.read_text().splitlines()) for path in store.glob("points/*.jsonl"))
    assert output(venv / "bin" / "python", "-c", script, store, PATH="", CRYPTOSWEEP_CACHE="cache") == f"{stored} 3\n"
    assert os.listdir() == ["five.cry"]


@pytest.mark.usefixtures("drivers")
def test_the_installed_library_measures_with_the_checkouts_build(venv):
    script = """
import json, cryptosweep
record = cryptosweep.one("ss", x=[1, 2, 3], y=[4, 5, 6])
print(json.dumps([record.output, record.provenance.build]))
"""
    assert json.loads(output(venv / "bin" / "python", "-c", script)) == ["32", sources.build_id("fife")]


@pytest.mark.full  # by default, the checkout runs this sweep and the installed package a smaller one
@pytest.mark.usefixtures("drivers")
def test_the_first_sweep_runs_far_from_the_checkout(venv):
    output(venv / "bin" / "cryptosweep", "run")
    assert {record["status"] for record in records()} == {"ok"}
    assert Path("results/local/report/index.html").exists()


@pytest.mark.usefixtures("drivers")
def test_the_readmes_examples_run_far_from_the_checkout(venv):
    command = venv / "bin" / "cryptosweep"
    assert "32" in output(command, "one", "ss", "x=1,2,3", "y=4,5,6").split()
    output(command, "report", "results/reference", "--item", "fife:table-5.11")
    assert Path("results/reference/report/tables/fife-table-5.11.tex").exists()
    assert os.listdir() == ["results"]


@pytest.mark.usefixtures("drivers")
def test_a_scheme_of_ones_own_is_swept_beside_a_peer_and_ours_in_an_empty_folder(venv):
    shutil.copy(ROOT / "examples" / "toy" / "schemes.py", ".")
    Path("family.yaml").write_text("python: schemes.py\n")
    Path("sweep.yaml").write_text(
        "families: [.]\nexperiments:\n  - experiment: [toy, pymife-ddh, ipfe-ddh-ec]\n"
        "    grid: {length: [2, 5], bound: 10, repeats: 2}\n"
    )
    assert "not run" not in output(venv / "bin" / "cryptosweep", "run", "sweep.yaml")
    assert Path("results/local/report/tables/experiment-toy.tex").exists()
    assert [(record["experiment"], record["status"]) for record in records()] == [
        (name, "ok") for name in ("ipfe-ddh-ec", "pymife-ddh", "toy") for _ in range(2)
    ]
    assert sorted(os.listdir()) == ["family.yaml", "results", "schemes.py", "sweep.yaml"]


@pytest.mark.usefixtures("drivers")
def test_the_installed_package_can_build(venv):
    """The other tests find their drivers in the cache."""
    script = 'from cryptosweep.toolchain.build import built\nwith built(["cryptosweep-mpi"]) as folder: print(folder)'
    folder = Path(output(venv / "bin" / "python", "-c", script).strip())
    assert (folder / "bin" / "cryptosweep-mpi.so").exists()
    shutil.rmtree(folder)


@pytest.mark.parametrize("origin", ["checkout", "installed"])
def test_the_sources_of_an_image_run_by_themselves(venv, origin):
    script = (
        "import pathlib\nfrom cryptosweep.toolchain.container import copy_sources\ncopy_sources(pathlib.Path('source'))"
    )
    if origin == "checkout":
        output(sys.executable, "-c", script, PYTHONPATH=str(ROOT / "src"))
    else:
        output(venv / "bin" / "python", "-c", script)
    assert "fife:table-5.11" in output(sys.executable, "source/cryptosweep", "list")
    assert {"Snakefile", "rules", "profiles", "scripts"} <= set(os.listdir("source"))
    assert not {".git", "tests"} & set(os.listdir("source"))
