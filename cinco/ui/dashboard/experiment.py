"""A visitor's simulation, run in the background so that nobody's page waits for it."""

import threading
from dataclasses import dataclass, field

from cinco.core.running import worker_count
from cinco.game.rules import Rules
from cinco.stats.results import Simulation
from cinco.stats.simulation import simulate
from cinco.ui.server.background import give_way

MAX_DEALS = 100_000_000
_AT_A_TIME = 2
_BENCHES = threading.BoundedSemaphore(_AT_A_TIME)  # shared by all visitors; the rest wait
_GROWTH = 1.05  # from one point of the trace to the next


@dataclass(eq=False)
class Experiment:
    number: int
    players: tuple[str, str]
    call: str
    deals: int
    seed: int
    trace: list[Simulation] = field(default_factory=list)  # the last is the latest
    failure: str = ""
    cancel: threading.Event = field(default_factory=threading.Event)
    finished: threading.Event = field(default_factory=threading.Event)

    def start(self) -> None:
        # A daemon, so that stopping the server does not wait for a long run.
        threading.Thread(target=self._run, name="cinco-laboratory", daemon=True).start()

    @property
    def latest(self) -> Simulation | None:
        return self.trace[-1] if self.trace else None

    @property
    def command(self) -> str:
        return (
            f"cinco simulate --deals {self.deals} --players {' '.join(self.players)} "
            f"--call {self.call} --seed {self.seed}"
        )

    @property
    def python(self) -> str:
        return (
            f"cinco.simulate({self.deals:_}, {self.players}, "
            f"rules=cinco.{Rules(self.call)}, seed={self.seed})"
        )

    def _run(self) -> None:
        try:
            # Compiling holds a lock that the tables need too, so it comes before giving way.
            simulate(1, self.players, rules=Rules(self.call), seed=0, workers=1)
            give_way()
            while not self.cancel.is_set():
                if _BENCHES.acquire(timeout=0.1):
                    try:
                        return self._simulate()
                    finally:
                        _BENCHES.release()
        except Exception as error:  # nobody else would hear of it
            self.failure = str(error) or type(error).__name__
        finally:
            self.finished.set()

    def _simulate(self) -> None:
        simulate(
            self.deals,
            self.players,
            rules=Rules(self.call),
            seed=self.seed,
            workers=max(1, worker_count(None) // _AT_A_TIME),
            progress=self._note,
            cancel=self.cancel,
        )

    def _note(self, so_far: Simulation) -> None:
        """Replaces the list whole, since the page reads it from another thread."""
        kept = self.trace
        if len(kept) > 1 and kept[-1].deals < _GROWTH * kept[-2].deals:
            kept = kept[:-1]
        self.trace = [*kept, so_far] if so_far.deals else kept
