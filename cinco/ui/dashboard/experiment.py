"""A visitor's simulations run in the background here, so that nobody's page waits for them.

The server has two slots for such work. A job waits on its own thread until one is free.
"""

import threading
from collections import deque
from dataclasses import dataclass, field

from cinco.core.checks import choose_by_name, count, seed_number
from cinco.core.errors import InputError
from cinco.core.run.loop import worker_count
from cinco.game.rules import Rules
from cinco.stats.results import Simulation
from cinco.stats.simulation import simulate
from cinco.strategy.player import PLAYERS
from cinco.ui.component import visitor_address
from cinco.ui.server import limits
from cinco.ui.server.background import give_way
from cinco.ui.server.sharing import REACH

MAX_DEALS = 100_000_000
MAX_SHARED_DEALS = 5_000_000
_SLOTS = 2
_RETRY_SECONDS = 0.1  # between looks for a free slot
_TRACE_GROWTH = 1.05  # in deals, from one point of a trace to the next
_HIGHEST_RUN_NUMBER = 10**6
_RUNS_KEPT = 32

_slot_holders: list[str] = []  # the addresses of the visitors whose jobs are running
_slots_lock = threading.Lock()
_recent_runs: deque["Experiment"] = deque(maxlen=_RUNS_KEPT)  # so that a reload repeats none


@dataclass(eq=False, kw_only=True)
class Job:
    """A job is background work that waits for a free slot, and can be cancelled.

    Attributes:
        failure: The error that refused or ended the job, if any.
        cancel: An event to set in order to stop it.
        finished: An event that is set when it ends, for whatever reason.
    """

    failure: Exception | None = None
    cancel: threading.Event = field(default_factory=threading.Event)
    finished: threading.Event = field(default_factory=threading.Event)

    def compile(self) -> None:
        """Compile the kernels that `work` needs."""
        raise NotImplementedError

    def work(self, workers: int) -> None:
        """Do the job on so many threads, stopping early if `cancel` is set."""
        raise NotImplementedError

    def start(self) -> None:
        """Start the job on its own thread, or fail it if the visitor has started too many."""
        try:
            visitor = visitor_address()
            limits.spend("runs", visitor)
        except InputError as error:
            self.failure = error
            self.finished.set()
            return
        # A daemon, so that stopping the server does not wait for a long run.
        thread = threading.Thread(target=self._run, args=[visitor], name="cinco-lab", daemon=True)
        thread.start()

    def _run(self, visitor: str) -> None:
        try:
            # Compiling holds a lock that the tables need too, so it comes before giving way.
            self.compile()
            give_way()
            if self._wait_for_slot(visitor):
                try:
                    self.work(max(1, worker_count(None) // _SLOTS))
                finally:
                    _slot_holders.remove(visitor)
        except Exception as error:  # nobody else would hear of it
            self.failure = error
        finally:
            self.finished.set()

    def _wait_for_slot(self, visitor: str) -> bool:
        """Return True once the visitor holds a slot, or False if the job is cancelled first."""
        while not self.cancel.is_set():
            if _take_slot(visitor):
                return True
            self.cancel.wait(_RETRY_SECONDS)
        return False


def _take_slot(visitor: str) -> bool:
    """Take a free slot and tell whether there was one. On a shared server nobody gets two."""
    with _slots_lock:
        if len(_slot_holders) >= _SLOTS:
            return False
        if REACH.shared and visitor in _slot_holders:
            return False
        _slot_holders.append(visitor)
        return True


def most_deals() -> int:
    """Return the most deals that one run may have, which are fewer on a shared server."""
    return MAX_SHARED_DEALS if REACH.shared else MAX_DEALS


@dataclass(eq=False)
class Experiment(Job):
    """An experiment is one run of the laboratory: a simulation between two built-in players.

    `number` counts the visitor's runs. `trace` has the results at growing numbers of deals, for
    the plot of how they settle.
    """

    number: int
    players: tuple[str, str]
    call: str
    deals: int
    seed: int
    trace: list[Simulation] = field(default_factory=list)

    @property
    def latest(self) -> Simulation | None:
        """Return the results so far, or None until some deals have been played."""
        return self.trace[-1] if self.trace else None

    @property
    def effective_deals(self) -> int:
        """Count the deals that repeat the run: those asked for or, once it ends, those played.

        A run that was stopped holds exactly its first deals.
        """
        if self.finished.is_set() and self.latest:
            return self.latest.deals
        return self.deals

    @property
    def url_text(self) -> str:
        """Return the run's number and all that decides its result, for the page's address."""
        fields = (self.number, *self.players, self.call, self.effective_deals, self.seed)
        return "-".join(map(str, fields))

    @property
    def command(self) -> str:
        """Return the command line that repeats the run."""
        return (
            f"cinco simulate --deals {self.effective_deals} --players {' '.join(self.players)} "
            f"--call {self.call} --seed {self.seed}"
        )

    @property
    def python(self) -> str:
        """Return the Python expression that repeats the run."""
        return (
            f"cinco.simulate({self.effective_deals:_}, {self.players}, "
            f"rules=cinco.{Rules(self.call)}, seed={self.seed})"
        )

    def compile(self) -> None:
        """Compile the players' kernels by playing one deal."""
        simulate(1, self.players, rules=Rules(self.call), seed=0, workers=1)

    def work(self, workers: int) -> None:
        """Play the deals, filling `trace`, and then keep the run among the server's recent ones."""
        simulate(
            self.deals,
            self.players,
            rules=Rules(self.call),
            seed=self.seed,
            workers=workers,
            progress=self._add_to_trace,
            cancel=self.cancel,
        )
        if self.latest:
            _recent_runs.append(self)

    def _add_to_trace(self, so_far: Simulation) -> None:
        """Add a point, in place of the last if that was too close to the one before it."""
        points = list(self.trace)
        if len(points) > 1 and points[-1].deals < _TRACE_GROWTH * points[-2].deals:
            points.pop()
        if so_far.deals > 0:
            points.append(so_far)
        self.trace = points  # replaced whole, since the page reads it from another thread


def write_runs(runs: list[Experiment]) -> str:
    """Write runs as one text for the page's address."""
    return ".".join(run.url_text for run in runs)


def restore_runs(text: str) -> list[Experiment]:
    """Return the last two runs of a text from `write_runs`, or raise ValueError if it is bad.

    Any that this server no longer has is started again, and comes to the same result.
    """
    kept = {run.url_text: run for run in list(_recent_runs) if run.finished.is_set()}
    last_two = text.split(".")[-2:]
    runs = [kept.get(url_text) or _parse_run(url_text) for url_text in last_two]
    for run in runs:
        if run not in kept.values():
            run.start()
    return runs


def _parse_run(url_text: str) -> Experiment:
    number, player, rival, call, deals, seed = url_text.split("-")
    return Experiment(
        number=count("The run's number", number, 1, _HIGHEST_RUN_NUMBER),
        players=(
            choose_by_name("player", player, PLAYERS),
            choose_by_name("player", rival, PLAYERS),
        ),
        call=str(Rules(call).call),
        deals=count("The number of deals", deals, 1, most_deals()),
        seed=seed_number(int(seed)),
    )
