"""A visitor's simulations, run in the background so that nobody's page waits for them."""

import threading
from collections import deque
from dataclasses import dataclass, field

from cinco.core.checks import count, named, seed_number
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

MAX_DEALS, MAX_SHARED_DEALS = 100_000_000, 5_000_000
_AT_A_TIME = 2
_benches: list[str] = []  # the addresses of those whose runs are going; the rest wait
_choosing = threading.Lock()
_GROWTH = 1.05  # from one point of the trace to the next
_RUNS_KEPT = 32
_finished: deque["Experiment"] = deque(maxlen=_RUNS_KEPT)  # so that a reload need not repeat one


@dataclass(eq=False, kw_only=True)
class Job:
    """Work that waits for its turn on a bench, and can be cancelled."""

    failure: Exception | None = None
    cancel: threading.Event = field(default_factory=threading.Event)
    finished: threading.Event = field(default_factory=threading.Event)

    def compile(self) -> None:
        raise NotImplementedError

    def work(self, workers: int) -> None:
        raise NotImplementedError

    def start(self) -> None:
        try:
            limits.spend("runs", visitor := visitor_address())
        except InputError as error:
            self.failure = error
            self.finished.set()
            return
        # A daemon, so that stopping the server does not wait for a long run.
        threading.Thread(target=self._run, args=[visitor], name="cinco-lab", daemon=True).start()

    def _run(self, visitor: str) -> None:
        try:
            # Compiling holds a lock that the tables need too, so it comes before giving way.
            self.compile()
            give_way()
            while not self.cancel.is_set():
                if _take_bench(visitor):
                    try:
                        return self.work(max(1, worker_count(None) // _AT_A_TIME))
                    finally:
                        _benches.remove(visitor)
                self.cancel.wait(0.1)
        except Exception as error:  # nobody else would hear of it
            self.failure = error
        finally:
            self.finished.set()


def _take_bench(visitor: str) -> bool:
    """On a shared server no visitor gets two."""
    with _choosing:
        free = len(_benches) < _AT_A_TIME and not (REACH.shared and visitor in _benches)
        if free:
            _benches.append(visitor)
        return free


def most_deals() -> int:
    return MAX_SHARED_DEALS if REACH.shared else MAX_DEALS


@dataclass(eq=False)
class Experiment(Job):
    number: int
    players: tuple[str, str]
    call: str
    deals: int
    seed: int
    trace: list[Simulation] = field(default_factory=list)  # the last is the latest

    @property
    def latest(self) -> Simulation | None:
        return self.trace[-1] if self.trace else None

    @property
    def extent(self) -> int:
        """The deals that it stands for. One that was stopped holds exactly its first ones."""
        return self.latest.deals if self.finished.is_set() and self.latest else self.deals

    @property
    def written(self) -> str:
        """All that decides its result."""
        return "-".join(map(str, (self.number, *self.players, self.call, self.extent, self.seed)))

    @property
    def command(self) -> str:
        return (
            f"cinco simulate --deals {self.extent} --players {' '.join(self.players)} "
            f"--call {self.call} --seed {self.seed}"
        )

    @property
    def python(self) -> str:
        return (
            f"cinco.simulate({self.extent:_}, {self.players}, "
            f"rules=cinco.{Rules(self.call)}, seed={self.seed})"
        )

    def compile(self) -> None:
        simulate(1, self.players, rules=Rules(self.call), seed=0, workers=1)

    def work(self, workers: int) -> None:
        simulate(
            self.deals,
            self.players,
            rules=Rules(self.call),
            seed=self.seed,
            workers=workers,
            progress=self._note,
            cancel=self.cancel,
        )
        if self.latest:
            _finished.append(self)

    def _note(self, so_far: Simulation) -> None:
        """Replaces the list whole, since the page reads it from another thread."""
        kept = self.trace
        if len(kept) > 1 and kept[-1].deals < _GROWTH * kept[-2].deals:
            kept = kept[:-1]
        self.trace = [*kept, so_far] if so_far.deals else kept


def written_runs(runs: list[Experiment]) -> str:
    """For the page's address."""
    return ".".join(run.written for run in runs)


def read_runs(text: str) -> list[Experiment]:
    """The last two. Any that this server no longer has is run again, to the same result."""
    kept = {run.written: run for run in list(_finished) if run.finished.is_set()}
    runs = [kept.get(written) or _read_run(written) for written in text.split(".")[-2:]]
    for run in runs:
        if run not in kept.values():
            run.start()
    return runs


def _read_run(written: str) -> Experiment:
    number, player, rival, call, deals, seed = written.split("-")
    return Experiment(
        count("The run's number", number, 1, 10**6),
        (named("player", player, PLAYERS), named("player", rival, PLAYERS)),
        str(Rules(call).call),
        count("The number of deals", deals, 1, most_deals()),
        seed_number(int(seed)),
    )
