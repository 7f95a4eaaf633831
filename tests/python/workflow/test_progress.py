import time
from pathlib import Path

from cryptosweep.execution.activity import PlanSummary, job_logs, log_event
from cryptosweep.execution.plan import Task
from cryptosweep.families import experiment_named
from cryptosweep.inputs.points import make_point
from cryptosweep.model.budget import Budget
from cryptosweep.model.point import Estimate
from cryptosweep.store.store import Store
from cryptosweep.workflow.progress import Progress


def test_the_time_left_follows_the_pace_of_the_finished_points(capsys, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1000.0)
    points = [make_point(experiment_named("faulty"), {"n": n, "label": "a\nb"}, Budget()) for n in range(10)]
    tasks = [Task(point, Estimate(9.98, 0, 0)) for point in points]
    for task, status in zip(tasks, ("ok", "ok", "wrong", "ok"), strict=False):
        log_event("started", task)
        log_event(status, task, 22.5)
    log_event("started", tasks[4])
    store = Store(Path("store"))
    log = job_logs(store) / "measure" / "run" / "1.log"
    log.parent.mkdir(parents=True)
    log.write_text(capsys.readouterr().out + "1000.000 ok half a li")

    plan = PlanSummary(False, [point.id for point in points], 100)
    # 60 s are left by the estimates, and the pace is (90 + 10) / (40 + 10).
    assert Progress(store, "run", in_place=False).line(plan) == "4 of 10 points, 1 wrong, about 2.00 min left"
