"""Starting a job and following it, the same way on every page.

A tab has one job of a `kind` at a time.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.common.text import literal, show_error
from pages.common.workspace import Task, Workspace, workspaces
from woakelm.errors import LimitError
from woakelm.workflows.jobs import Job, Outcome

POLL_SECONDS = 0.5
GLANCE_SECONDS = 0.02


def start(workspace: Workspace, kind: str, job: Job[Outcome], take: Callable[[Outcome], object]) -> None:
    """Queue a job. `take` gets its result on the first page that is drawn after its end."""
    if workspace.job(kind):  # a second press, sent before the button was disabled
        return
    job.owner = workspace.owner
    workspace.tasks[kind] = Task(job, take, workspace.subject)
    try:
        workspaces().queue.submit(job)
    except LimitError as error:
        job.error = str(error)
        job.close()


def abandon(workspace: Workspace, kind: str) -> None:
    """Stop a job whose result is no longer wanted."""
    if task := workspace.tasks.pop(kind, None):
        workspaces().queue.stop(task.job)


def start_button(
    workspace: Workspace,
    kind: str,
    label: str,
    press: Callable[[], object],
    ready: bool,
    primary: bool = True,
    **look: Any,
) -> None:
    """`press` calls `start`. Draw the button after the settings, so that a value typed just before counts.

    A callback notes the press, since `if st.button():` forgets it when another click cuts the run short.
    """
    if st.session_state.pop("pressed", None) == kind and ready:
        press()
    st.button(
        label,
        type="primary" if primary else "secondary",
        icon=":material/play_arrow:",
        on_click=lambda: st.session_state.update(pressed=kind),
        disabled=not ready or workspace.job(kind) is not None,
        **look,
    )


def warn_of_changes(workspace: Workspace, kind: str) -> None:
    if (task := workspace.tasks.get(kind)) and task.subject != workspace.subject:
        st.caption("This run keeps the data and settings that it started with. They have changed since.")


def follow(workspace: Workspace, kind: str, draw: Callable[[Job[Any]], object] = lambda _: None) -> bool:
    """Show the job under way with `draw` below its progress, or why it failed. True while it is under way."""
    if job := workspace.job(kind):
        _watch(job, draw)
    elif failed := workspace.failed(kind):
        if failed.monitor.stopped:
            st.info(literal(str(failed.error)))
        else:
            show_error(failed.error)
    return job is not None


@st.fragment(run_every=POLL_SECONDS)
def _watch(job: Job[Any], draw: Callable[[Job[Any]], object]) -> None:
    """Redraw until the job ends, and then rerun the whole page."""
    queue = workspaces().queue
    place = queue.place(job)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(job.progress.fraction, 1.0), _status(job, place))
        st.button(
            "Stop", icon=":material/stop:", disabled=job.monitor.stopped, on_click=queue.stop, args=(job,)
        )
    draw(job)
    _rerun_at_its_end(job)


def _rerun_at_its_end(job: Job[Any]) -> None:
    """Waiting here for most of a poll shows the end at once."""
    for _ in range(int(0.7 * POLL_SECONDS / GLANCE_SECONDS)):
        has_ended = job.finished.wait(GLANCE_SECONDS)
        st.session_state.get("workspace")  # at which Streamlit gives way to a click that waits
        if has_ended:  # only now, or this rerun would overrule a link that was just clicked
            st.rerun()


def _status(job: Job[Any], place: int) -> str:
    if place:
        return f"Waiting for other runs to end. Your place in the queue: {place}"
    stage = literal(job.progress.stage)
    if job.monitor.stopped:
        return f"Stopping with the best so far. {stage}…" if job.trace else "Stopping…"
    return f"At full speed, as others are waiting. {stage}…" if job.hurried else f"{stage}…"
