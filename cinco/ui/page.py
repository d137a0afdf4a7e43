"""What a page is built on. It knows nothing of Panel: `PageComponent` carries its messages."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar, overload

from pydantic import ConfigDict

from cinco.core.documents import Json
from cinco.core.schemas import Schema
from cinco.core.texts import catalogue, fill
from cinco.store import Game, GameType, Listed, Owner, Saved, open_store

Method = TypeVar("Method", bound=Callable[..., Any])
Result = TypeVar("Result")

BEAT_SECONDS = 10  # at a match; elsewhere a tab beats twice as often, to hear of one
LEASE_SECONDS = 14  # how long a page counts as watching after a beat


class Refusal(ValueError):
    """Refuses a message with a text of the page's catalogues."""

    def __init__(self, key: str, /, **blanks: object) -> None:
        super().__init__(key)
        self.key, self.blanks = key, blanks


class Body(Schema):
    """The shape of a message's body. A handler names one as the type of its `body`."""

    model_config = ConfigDict(extra="ignore")


class Handling(NamedTuple):
    warm: bool
    move: bool
    read: Callable[[Json], Any]  # checks the body


@overload
def handler(method: Method, /) -> Method: ...
@overload
def handler(*, warm: bool = False, move: bool = False) -> Callable[[Method], Method]: ...
def handler(method: Any = None, /, *, warm: bool = False, move: bool = False) -> Any:
    """Lets the browser call a method with an untrusted `body`, as one transaction.

    `warm` waits for the warm-up. So does `move`, which must also come from a tab that has seen
    the open match's latest revision.
    """

    def marked(method: Any) -> Any:
        shape = method.__annotations__.get("body")
        method.handling = Handling(warm or move, move, getattr(shape, "read", dict))
        return method

    return marked(method) if method else marked


class Connection(Protocol):
    """What a page asks of the link to its tab."""

    token: str

    @property
    def warm(self) -> bool: ...

    def wait_for(self, warm_up: Callable[[], None]) -> None: ...

    def work_out(self, work: Callable[[], Result]) -> Result: ...

    def spend(self, kind: str, amount: int) -> None: ...

    def push(self, type: str, data: Any) -> None: ...

    def refresh(self, everywhere: bool = False) -> None: ...

    def later(self, work: Callable[[], Result], then: Callable[[Result], object]) -> bool: ...


class Page:
    """One tab's side of a game. `script` and `styles` are paths under ui/assets.

    `modules` are patterns for what the script imports, besides the scripts of `common/`.
    """

    title: ClassVar[str] = "Cinco"
    script: ClassVar[str]
    modules: ClassVar[tuple[str, ...]] = ()
    styles: ClassVar[tuple[str, ...]] = ()
    domains: ClassVar[tuple[str, ...]] = ()
    game: ClassVar[str] = ""
    summary: ClassVar[type[Schema]] = Body  # the shape of its matches' summaries

    language = "en"
    saved: Saved | None = None
    seat = 0  # from which this tab plays against the computer
    _link: Connection

    @classmethod
    def constants(cls) -> Json:
        """Sent once, with the page."""
        return {}

    @staticmethod
    def warm_up() -> None:
        """Imports and compiles, in a thread, once for the whole process."""

    @staticmethod
    def restore(header: Any, journal: Any) -> Any:
        """The game that a save holds."""
        raise NotImplementedError

    def state(self) -> Json:
        """All that the browser draws. Nothing hidden may be in it."""
        return {}

    def still(self) -> Json | None:
        """A state that needs no browser's owner, for a notebook shown without its kernel."""
        return None

    def reopen(self, query: Json) -> None:
        """A tab without a match has come, or come back, to an address with this query."""

    def beat(self, visible: bool) -> None:
        """Every few seconds while the tab is in sight, and when it goes out of sight."""

    @property
    def warm(self) -> bool:
        return self._link.warm

    def wait_for(self, warm_up: Callable[[], None]) -> None:
        """Until this further warm-up has run, the message is undone, and the tab sends it again."""
        self._link.wait_for(warm_up)

    def work_out(self, work: Callable[[], Result]) -> Result:
        """What `work` returns, in the background. Until then the tab sends the message again."""
        return self._link.work_out(work)

    def spend(self, kind: str, count: int = 1) -> None:
        """Of one of the allowances in `server/limits.py`; once, however often the message comes."""
        self._link.spend(kind, count)

    def seat_in(self, saved: Saved) -> int:
        """This owner's."""
        owners = [seat.owner for seat in saved.seats]
        return owners.index(self.owner.id) if owners else self.seat

    @property
    def owner(self) -> Owner:
        return open_store().owners.of_browser(self._link.token)

    def text(self, key: str, /, **blanks: object) -> str:
        catalogues = (catalogue(domain, self.language) for domain in (*self.domains, "shell"))
        texts = next((texts for texts in catalogues if key in texts), {key: key})
        return fill(texts, self.language, key, blanks)

    def push(self, type: str, data: Any = None) -> None:
        """Tells this tab something, once the transaction in hand is committed."""
        self._link.push(type, data)

    def refresh(self, everywhere: bool = False) -> None:
        """Sends `state()` again: to this tab, or to every tab on its match."""
        self._link.refresh(everywhere)

    def later(self, work: Callable[[], Result], then: Callable[[Result], object]) -> bool:
        """Runs `work` in the background, and then `then` like a handler. False if too busy."""
        return self._link.later(work, then)

    @classmethod
    def game_type(cls) -> GameType:
        return GameType(cls.game, cls.restore, cls.summary)

    def start_match(self, game: Game) -> Saved:
        self.spend("matches")
        self.saved = open_store().matches.add(self.owner, self.game_type(), game)
        return self.saved

    def find_match(self, id: object) -> Saved:
        """One of this owner's."""
        return open_store().matches.open(self.owner, self.game_type(), id)

    def open_match(self, id: object) -> Saved:
        saved = self.find_match(id)
        saved.game  # noqa: B018 - a damaged save is refused here, before it is shown
        self.saved = saved
        return saved

    def leave_match(self) -> None:
        self.saved = None

    def matches(self, finished: bool, limit: int = 20, offset: int = 0) -> list[Listed]:
        return open_store().matches.listed(self.owner, self.game_type(), finished, limit, offset)

    @handler
    def recover(self, body: Json) -> bool:
        """False if the code is already this browser's."""
        self.refresh()
        return open_store().recover(self._link.token, body.get("code"))
