"""The setting to change, for the words with which Slurm refuses, holds or ends a job."""

import re

#: The first that matches counts.
_ADVICE = {
    r"GLIBC_": "the node's glibc is older than the login node's; run from a machine like the nodes",
    r"MinGRES": "only jobs with a GPU run there; choose another slurm_partition, or set gres: gpu:1 in the profile",
    r"Submit|MaxJobs": "end some of your other jobs, or choose another qos in the profile",
    r"WallDuration|TimeLimit|time limit is invalid|TIMEOUT|MinutesPerJob": (
        "set max_time under config in the profile to what the site allows, or choose a qos with longer jobs"
    ),
    r"Grp\w*(Minutes|Wall)|UsageThreshold": "the allocation is used up; choose another slurm_account in the profile",
    r"Mem[a-z]*(Per|Limit)|Memory specification": (
        "lower --budget memory=... or any --mem, or choose another qos in the profile"
    ),
    r"OUT_OF_MEMORY": "raise --budget memory=..., or choose a slurm_partition with more memory in the profile",
    r"Invalid qos|InvalidQOS|QOSNotAllowed|QOS not permitted": (
        "set qos in the profile to one that `sacctmgr show user $USER withassoc format=account,qos` lists"
    ),
    r"Invalid ?[Aa]ccount|AccountNotAllowed": (
        "set slurm_account in the profile to one that `sacctmgr show user $USER withassoc format=account` lists"
    ),
    r"feature|BadConstraints": "set constraint in the profile to features that `sinfo --format=%f` lists",
    r"[Rr]eservation": "correct --reservation in the profile's slurm_extra; `scontrol show reservation` lists them",
    r"gres|GRES|GPU": "set gres or gpu_model in the profile to what `sinfo --format=%G` lists",
    r"--cluster": "correct clusters in the profile",
    r"unrecognized option|invalid option|Dependency|DEADLINE": "correct slurm_extra in the profile",
    r"Held|held": "`scontrol release` lets it go on",
    r"SUSPENDED|STOPPED": "`scontrol resume` lets it go on",
    r"PREEMPTED": "choose a qos or slurm_partition in the profile that is not preempted, or a shorter batch_time",
    r"NODE_FAIL|BOOT_FAIL": "name the bad nodes with --exclude in the profile's slurm_extra",
    r"[Pp]artition|node configuration|NodeNotAvail|Nodes required|Node count": (
        "check slurm_partition, constraint, gres and slurm_extra in the profile against `sinfo`"
    ),
    r"(Max|Min)(Cpu|Node|Billing)|accounting/QOS policy": (
        "choose another qos or slurm_account in the profile, or other threads and ranks"
    ),
}


def with_advice(words: str) -> str:
    advice = next((advice for pattern, advice in _ADVICE.items() if re.search(pattern, words)), None)
    return f"{words}; {advice}" if advice else words
