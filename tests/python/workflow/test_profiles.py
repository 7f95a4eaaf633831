"""Profiles are Snakemake's own. These tests start no job."""

from pathlib import Path

import pytest
from platformdirs import PlatformDirs

from cryptosweep.execution.profile import Profile
from cryptosweep.execution.slurm.options import SbatchOptions
from cryptosweep.model.errors import BadInput
from cryptosweep.workflow.invocation import Invocation
from cryptosweep.workflow.options import RunOptions


def profile_from(text, *arguments, name="site/config.yaml"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return Invocation.with_profile("site", arguments).profile({})


def test_the_shipped_profiles_load():
    assert Invocation.with_profile(None).profile({}) == Invocation.with_profile("local").profile({}) == Profile()
    assert Invocation.with_profile("slurm").profile({}) == Profile("slurm", batch_time=1200)


@pytest.mark.parametrize(
    "text",
    [
        "default-resources: {slurm_partition: long-input, slurm_account: 1234,"
        " slurm_extra: \"'--exclusive --nice=5'\"}\n"
        "config: {mpi: site, modules: [gcc/14, openmpi/5.0], batch_time: 1h}",
        "default-resources: [\"slurm_partition='long-input'\", slurm_account=1234, slurm_extra=--exclusive --nice=5]\n"
        "config: [mpi=site, 'modules=[gcc/14, openmpi/5.0]', batch_time=3600, genome=hg38]",
        "default-resources: {slurm_partition: short, slurm_account: '1234', mem_mb: 1000 * attempt}\n"
        "set-resources: {measure: {slurm_partition: long-input, slurm_extra: --exclusive --nice=5},"
        " align: {slurm_partition: other}}\n"
        "config: {mpi: site, modules: gcc/14 openmpi/5.0, batch_time: 60m, cuda: }",
    ],
)
def test_each_of_snakemakes_spellings_is_read(text):
    sbatch = SbatchOptions("long-input", "1234", exclusive=True, others=("--exclusive", "--nice=5"))
    assert profile_from(f"executor: slurm\njobs: 7\n{text}") == Profile(
        "slurm", 7, sbatch, 3600, mpi="site", modules=("gcc/14", "openmpi/5.0")
    )


def test_a_partition_that_depends_on_the_job_is_left_open():
    text = "executor: slurm\ndefault-resources: {slurm_partition: \"'short' if attempt == 1 else 'long'\"}"
    assert profile_from(text).sbatch.partition is None


@pytest.mark.parametrize(
    "text",
    [
        "default-resources: {qos: long, constraint: \"'a&b'\", gres: \"'gpu:h100:1'\", nodes: 2, clusters: far}\n"
        "set-resources: {measure: {runtime: 26h, mem_mb_per_cpu: 2048}}",
        "default-resources: {slurm_extra: \"'--qos=long --constraint=a&b --gres=gpu:h100:1 --nodes=2 --clusters=far"
        " --time=1-02 --mem-per-cpu=2G'\"}",
        "slurm-qos: long\n"
        "default-resources: {slurm_extra: \"'-C a&b --gpus h100:1 -N2 -M far -t 26:00:00 --mem-per-cpu 2048'\"}",
    ],
)
def test_an_option_of_sbatch_means_the_same_wherever_it_is_given(text):
    assert profile_from(f"executor: slurm\n{text}").sbatch == SbatchOptions(
        "", "", "long", "a&b", "far", ("gpu:h100:1",), nodes="2", seconds=26 * 3600, memory_per_core=2**31
    )


def test_a_sites_variables_are_defaults(monkeypatch):
    monkeypatch.setenv("SBATCH_PARTITION", "short")
    monkeypatch.setenv("SBATCH_ACCOUNT", "lab")
    sbatch = profile_from("executor: slurm\ndefault-resources: {slurm_account: mine}").sbatch
    assert (sbatch.partition, sbatch.account) == ("short", "mine")


def test_the_command_line_outranks_the_profile_key_by_key():
    text = "executor: slurm\njobs: 7\nconfig: {mpi: site, srun_mpi: pmi2}"
    profile = profile_from(text, "--jobs", "3", "--config", "srun_mpi=pmix_v4")
    assert (profile.max_jobs, profile.mpi, profile.srun_mpi) == (3, "site", "pmix_v4")
    assert profile.sbatch == SbatchOptions()
    assert profile_from(text, "--slurm-qos", "long").sbatch.qos == "long"
    resources = ("--default-resources", "slurm_partition=big", "--set-resources", "measure:runtime=5")
    assert profile_from(text, *resources).sbatch == SbatchOptions("big", seconds=300)


def test_a_profile_is_found_by_name_where_snakemake_looks(monkeypatch):
    monkeypatch.setattr("snakemake.cli.get_appdirs", lambda: PlatformDirs("snakemake"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(Path("home").absolute()))
    assert profile_from("executor: slurm\njobs: 9", name="home/snakemake/site/config.v8+.yaml").max_jobs == 9


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("executor: slurm\npartition: compute", "'partition' is no option of Snakemake"),
        ("config: {module: gcc}", "did you mean 'modules'"),
        ("config: {mpi: mine}", "conda or site"),
        ("config: {batch_time: soon}", "batch_time: 'soon' is not an amount"),
        ("set-resources: {measure: 3}", "two-level mapping"),
        ("default-resources: [{mem_mb: 100}]", "a list of name=value"),
        ("default-resources: {slurm_extra: --comment='a}", "slurm_extra: No closing quotation"),
        ("default-resources: {slurm_extra: -n 4}", "slurm_extra: leave out -n"),
        ("default-resources: {slurm_extra: --mem=lots}", "--mem='lots' is not an amount"),
        ("default-resources: {slurm_extra: --qos}", "--qos/-q: expected one argument"),
        ("default-resources: {clusters: \"'a,b'\"}", "name one cluster"),
        ("config: {max_time: 30}", "a minute or more"),
        ("jobs: [", "site/config.yaml"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(BadInput, match=message):
        profile_from(text)


def test_a_missing_profile_is_named():
    with pytest.raises(BadInput, match="did you mean 'slurm'"):
        Invocation.with_profile("slrum")
    with pytest.raises(BadInput, match="there is no profile"):
        Invocation.with_profile("no/such")


def test_the_config_keys_are_the_flags_of_run():
    options = RunOptions.from_config({"sweep": "a", "out": 7, "keep_stale": "true", "set": ["n=1,2"], "x": 1}, {"out"})
    assert (options.sweep, options.out, options.keep_stale, options.set) == (["a"], "7", True, ["n=1,2"])
    with pytest.raises(BadInput, match="did you mean 'sweep'"):
        RunOptions.from_config({"swep": "a"}, {"swep"})
