"""The one loop that runs every optimiser, so that all are counted and stopped alike."""

from collections.abc import Callable

import numpy as np

from woakelm.arrays import Floats
from woakelm.optimizers.base import Optimizer
from woakelm.optimizers.pod import PodWOA
from woakelm.progress import Monitor, Trace


def minimise(
    objective: Callable[[Floats], float],
    optimizer: Optimizer,
    monitor: Monitor | None = None,
    snap: Callable[[Floats, Optimizer], Floats] | None = None,
) -> Trace:
    """Spend the budget on the first population and then every iteration, or stop early with the best so far.

    `snap` may move a proposed point to one that is cheaper to score. The optimiser is told the moved point.
    """
    monitor = monitor or Monitor()

    def take_turns(tried: Floats, scores: Floats) -> None:
        for _ in range(min(optimizer.size, optimizer.budget - optimizer.evaluations)):
            point = optimizer.ask()
            if snap:
                point = snap(point, optimizer)
            member, score = optimizer.member, objective(point)
            tried[member], scores[member] = point, score
            optimizer.tell(point, score)
            if _should_stop(optimizer, monitor):
                break

    return _run(take_turns, optimizer, monitor)


def minimise_together(
    objective: Callable[[Floats], Floats], pod: PodWOA, monitor: Monitor | None = None
) -> Trace:
    """The same for an objective so cheap that it pays to score all (size, dimensions) points in one call."""

    def move_together(tried: Floats, scores: Floats) -> None:
        tried[:] = points = pod.ask_all()
        scores[:] = objective(points)
        pod.tell_all(points, scores)

    return _run(move_together, pod, monitor or Monitor())


def _run(iterate: Callable[[Floats, Floats], None], optimizer: Optimizer, monitor: Monitor) -> Trace:
    steps = optimizer.iterations + 1
    positions, tried = np.empty((2, steps, *optimizer.positions.shape))
    leaders = np.empty((steps, len(optimizer.bounds)))
    best, typical = np.empty((2, steps))
    scores = np.full((steps, optimizer.size), np.nan)
    for step in range(steps):
        tried[step] = optimizer.positions  # for members whose turn does not come
        iterate(tried[step], scores[step])
        positions[step], leaders[step], best[step] = optimizer.positions, optimizer.leader, optimizer.best
        typical[step] = np.sort(optimizer.fitness)[optimizer.size // 2]
        done = slice(step + 1)
        trace = Trace(
            positions[done],
            tried[done],
            leaders[done],
            best[done],
            typical[done],
            optimizer.bounds,
            optimizer.evaluations,
            steps - 1,
            scores[done],
        )
        monitor.report("Searching", (step + 1) / steps, trace)
        if _should_stop(optimizer, monitor):
            break
    return trace


def _should_stop(optimizer: Optimizer, monitor: Monitor) -> bool:
    return monitor.stopped and optimizer.best < np.inf
