"""A progress bar with the time left, on standard error."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    ProgressColumn,
    Task,
    TaskProgressColumn,
    TextColumn,
    TimeRemainingColumn,
)
from rich.text import Text

from cinco.core.jit.notices import describe_wait

if TYPE_CHECKING:
    from cinco.core.run.loop import Run

Item = TypeVar("Item")


class _CountColumn(ProgressColumn):
    """What a task has done so far, or what is being compiled for it."""

    def render(self, task: Task) -> Text:
        return Text(describe_wait() or task.fields.get("count", ""))


def with_progress_bar(items: Iterable[Item], label: str, total: int) -> Iterable[Item]:
    """Yield the items, showing on a terminal a bar that goes away once all have been taken."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), _CountColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with bar:
        yield from bar.track(items, total, description=label)


@contextmanager
def progress_bar(label: str, unit: str = "deals") -> Iterator[Callable[["Run[Any]"], None]]:
    """Show a progress bar while the block runs, and yield the function that updates it.

    The function suits the `progress` argument of `cinco.core.run.loop.run`. `unit` names what the
    run counts.
    """
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        _CountColumn(),
        TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    bar = Progress(*columns, console=console, redirect_stdout=False)
    task = bar.add_task(label, total=None, count="getting ready")

    def show(run: "Run[Any]") -> None:
        count = f"{run.done:,} of {run.wanted:,} {unit}"
        if bar.tasks[0].total != run.wanted:
            # This is the first report. Deals done before a resumed run say nothing of its speed.
            bar.reset(task, total=run.wanted, completed=run.done, count=count)
        bar.update(task, completed=run.done, count=count)

    bar.start()
    try:
        yield show
    finally:
        began = bar.tasks[0].total is not None
        bar.update(task, visible=began)  # a mistake in the arguments gets its message alone
        if began or console.is_interactive:
            bar.stop()
        else:
            # In a file or a pipe, `bar.stop` would leave a blank line.
            bar.live.transient = True
            bar.live.stop()
