"""Muslin's everyday work. The library may be that of an earlier release."""

import muslin

from ..jobs import ArmJob, BatchJob, ChoreJob, ChoreTrack, WaitJob, serve
from . import chores
from .library_driver import status_bytes
from .waits import Waits


def play(job: ChoreJob) -> ChoreTrack:
    before = status_bytes("VmRSS")
    stage = chores.Stage(job.threads, job.max_steps)
    getattr(chores, job.name)(stage)
    memory = status_bytes("VmHWM") - before
    return ChoreTrack(
        cost=sum(stage.seconds) / stage.world.time,
        worst=max(stage.seconds[1:]) / chores.STEP,
        memory_bytes=memory,
        vertices=sum(cloth.info.vertex_count for cloth in stage.world.cloths),
        crossings=len(stage.world.find_crossings()),
    )


def bytes_for_each_world(job: BatchJob) -> float:
    """What twice as many worlds add, which leaves out all that they share."""
    stage = chores.Stage(1, None)
    stage.lay_on_table(muslin.tshirt(cell=0.03, posture="flat"), "cotton_jersey", 0.001)
    stage.play_until(0.1)
    batches, sizes = [], []
    for count in (job.worlds, job.worlds, 2 * job.worlds):
        before = status_bytes("VmRSS")
        batches.append(muslin.Batch(stage.world, count))
        batches[-1].step(chores.STEP)
        sizes.append(status_bytes("VmRSS") - before)
    return (sizes[2] - sizes[1]) / job.worlds


def work(job: ChoreJob | WaitJob | ArmJob | BatchJob) -> list[object]:
    if isinstance(job, ChoreJob):
        return [play(job)]
    if isinstance(job, WaitJob):
        return [Waits(job.cell, job.rounds).time_all()]
    if isinstance(job, BatchJob):
        return [bytes_for_each_world(job)]
    from . import arm  # only this needs MuJoCo

    return [arm.cost(job.has_shapes, job.duration)]


if __name__ == "__main__":
    serve(muslin.library_version(), work)
