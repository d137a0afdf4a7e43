"""What a page is built on. It knows nothing of Panel: `PageComponent` carries its messages.

The browser draws what `Page.state` returns, and asks for changes with messages. Each message
calls the `@handler` method of its name, which belongs to the page or to one of its `parts`. A part
is a plain object that holds its page, so that pages share a group of messages by each having one.
"""

import inspect
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, NamedTuple, Protocol, TypeVar, overload

from pydantic import AfterValidator, ConfigDict

from cinco.core.checks import display_name
from cinco.core.documents import Json
from cinco.core.schemas import Schema
from cinco.core.texts import catalogue, fill
from cinco.store import Game, GameType, Listed, Owner, Saved, Store, open_store
from cinco.store.passes import Reason

Name = Annotated[str, AfterValidator(display_name)]  # a person's or a class's, as it was typed
Method = TypeVar("Method", bound=Callable[..., Any])
Result = TypeVar("Result")

BEAT_SECONDS = 10  # at a match; elsewhere a tab beats twice as often, to hear of one
LEASE_SECONDS = 14  # how long a page counts as watching after a beat


class Body(Schema):
    """The shape of a message's body. A handler names one as the type of its `body`."""

    model_config = ConfigDict(extra="ignore")


class MatchId(Body):
    """A message that names a saved match."""

    match: str


class Handling(NamedTuple):
    """How a handler is to be called, as `handler` notes it on the method."""

    warm: bool  # it waits for the warm-up
    move: bool  # it must come from a tab that has seen the match's latest revision
    read: Callable[[Json], Any]  # checks the body


@overload
def handler(method: Method, /) -> Method: ...
@overload
def handler(*, warm: bool = False, move: bool = False) -> Callable[[Method], Method]: ...
def handler(method: Any = None, /, *, warm: bool = False, move: bool = False) -> Any:
    """Let the browser call a method of a page or of a part, as one transaction.

    The method takes an untrusted `body`, which is checked first if its type is a `Body`. With
    `warm` the message waits for the warm-up. So it does with `move`, and it must then also come
    from a tab that has seen the open match's latest revision.
    """

    def mark(method: Any) -> Any:
        """Note on the method how it is to be called, and return it."""
        shape = method.__annotations__.get("body")
        read = getattr(shape, "read", dict)
        method.handling = Handling(warm or move, move, read)
        return method

    return mark(method) if method else mark


@cache
def _handler_names(holder: type) -> list[str]:
    """Return the names of a class's handlers, inherited ones included."""
    return [name for name, member in inspect.getmembers(holder) if hasattr(member, "handling")]


class Pass(Protocol):
    """What lets in a guest who has not the server's key. It is a `GuestPass`."""

    def holds(self) -> bool:
        """Return whether it still lets the tab in."""

    def grant(self, reason: Reason, subject: object) -> None:
        """Make it hold for one more thing."""


class Connection(Protocol):
    """What a page asks of the connection to its tab, which is a `TabConnection`."""

    token: str  # names the browser
    guest_pass: Pass | None  # what lets the tab in, if it is not the server's key

    @property
    def warm(self) -> bool:
        """Return whether all of the page's warm-ups have run."""

    def wait_for(self, warm_up: Callable[[], None]) -> None:
        """Put off the message in hand until a further warm-up has run."""

    def work_out(self, work: Callable[[], Result]) -> Result:
        """Return what `work` gives in the background, putting off the message until then."""

    def spend(self, kind: str, amount: int) -> None:
        """Take from one of the visitor's hourly allowances."""

    def push(self, type: str, data: Any) -> None:
        """Tell the tab something once the transaction in hand commits."""

    def refresh(self, everywhere: bool = False) -> None:
        """Send the state after the commit: to this tab, or to every tab at its match."""

    def clear_table(self, saved: Saved) -> None:
        """After the commit, send every tab at a match that is no more to its menu."""

    def change_hands(self) -> None:
        """After the commit, drop all that the browser shows and remembers of its former owner."""

    def later(self, work: Callable[[], Result], then: Callable[[Result], object]) -> bool:
        """Run `work` in the background and `then` on its result, or return False if too busy."""


class Page:
    """One tab's side of a game.

    Attributes:
        script: The page's JavaScript, as a path under ui/assets.
        styles: Paths under ui/assets, in the order in which they apply.
        domains: The catalogues that hold its texts.
        late_constants: Which of `constants` it can be drawn without. The script gets each as a
            function that promises its value.
        game: The name under which the store keeps its matches.
        summary: The shape of those matches' summaries.
        parts: Further objects whose handlers the browser may call. Set it in `__init__`.
        saved: The match that the tab has open.
        seat: The seat from which the tab plays against the computer.
    """

    title: ClassVar[str] = "Cinco"
    script: ClassVar[str]
    styles: ClassVar[tuple[str, ...]] = ()
    domains: ClassVar[tuple[str, ...]] = ()
    late_constants: ClassVar[tuple[str, ...]] = ()
    game: ClassVar[str] = ""
    summary: ClassVar[type[Schema]] = Body

    parts: tuple[object, ...] = ()
    language = "en"
    saved: Saved | None = None
    seat = 0
    connection: Connection

    # What a page may override.

    @classmethod
    def constants(cls) -> Json:
        """Return what the browser is sent only once, with the page."""
        return {}

    @staticmethod
    def warm_up() -> None:
        """Import and compile what the page needs. It runs in a thread, once for the process."""

    @staticmethod
    def restore(header: Any, journal: Any) -> Any:
        """Return the game that a save's header and journal describe."""
        raise NotImplementedError

    def state(self) -> Json:
        """Return all that the browser draws. Nothing hidden may be in it."""
        return {}

    def still(self) -> Json | None:
        """Return a state for a notebook shown without its kernel, which can have no owner."""
        return None

    def reopen(self, query: Json) -> None:
        """Act on the query of the address to which a tab without a match has come, or come back."""

    def beat(self, visible: bool) -> None:
        """Act on the tab's beat: one every few seconds while in sight, and one as it is hidden."""

    # The tab and its messages.

    @cached_property
    def handlers(self) -> dict[str, Any]:
        """Return the bound `@handler` methods of the page and its parts, by message.

        Raise a TypeError if two of them have the same name.
        """
        handlers = {}
        for holder in (self, *self.parts):
            for name in _handler_names(type(holder)):  # type: ignore[arg-type]
                if name in handlers:
                    raise TypeError(f"{type(self).__name__} has two handlers for {name!r}.")
                handlers[name] = getattr(holder, name)
        return handlers

    @property
    def warm(self) -> bool:
        """Return whether all of the page's warm-ups have run."""
        return self.connection.warm

    def wait_for(self, warm_up: Callable[[], None]) -> None:
        """Start a further warm-up. Until it has run, the message is undone and sent again."""
        self.connection.wait_for(warm_up)

    def work_out(self, work: Callable[[], Result]) -> Result:
        """Return what `work` gives in the background.

        Until it is done, the message is undone, and the tab sends it again.
        """
        return self.connection.work_out(work)

    def later(self, work: Callable[[], Result], then: Callable[[Result], object]) -> bool:
        """Run `work` in the background, and then `then` on its result, like a handler.

        Return False, and run neither, if the server is too busy.
        """
        return self.connection.later(work, then)

    def spend(self, kind: str, count: int = 1) -> None:
        """Take from an hourly allowance of `server/limits.py`, or refuse if it has run out.

        A message that is put off and sent again pays only once.
        """
        self.connection.spend(kind, count)

    def push(self, type: str, data: Any = None) -> None:
        """Tell this tab something, once the transaction in hand is committed."""
        self.connection.push(type, data)

    def refresh(self, everywhere: bool = False) -> None:
        """Send `state()` again after the commit: to this tab, or to every tab at its match."""
        self.connection.refresh(everywhere)

    def text(self, key: str, /, **blanks: object) -> str:
        """Return a text in the tab's language with its blanks filled, or the key if unknown."""
        return fill(self.texts_with(key) or {key: key}, self.language, key, blanks)

    def texts_with(self, key: str) -> Mapping[str, str] | None:
        """Return the first of the page's catalogues that has a key, in the tab's language."""
        for domain in (*self.domains, "shell", "store"):
            texts = catalogue(domain, self.language)
            if key in texts:
                return texts
        return None

    # The owner and their matches.

    @cached_property
    def _store(self) -> Store:
        return open_store()

    @property
    def owner(self) -> Owner:
        """Return the owner of this tab's browser, to whom its matches belong."""
        return self._store.owners.of_browser(self.connection.token)

    @classmethod
    def game_type(cls) -> GameType:
        """Return what the store needs to keep and restore this page's matches."""
        return GameType(cls.game, cls.restore, cls.summary)

    def seat_in(self, saved: Saved) -> int:
        """Return this owner's seat at a match: the first one, if two people share the device."""
        owners = [seat.owner for seat in saved.seats]
        return owners.index(self.owner.id) if owners else self.seat

    def start_match(self, game: Game) -> Saved:
        """Save a new game as this owner's, and make it the open match."""
        self.spend("matches")
        self.saved = self._store.matches.add(self.owner, self.game_type(), game)
        return self.saved

    def find_match(self, id: object) -> Saved:
        """Return one of this owner's matches without opening it, or raise UnknownMatch."""
        return self._store.matches.open(self.owner, self.game_type(), id)

    def open_match(self, id: object) -> Saved:
        """Make one of this owner's matches the open one, or raise a StoreError."""
        saved = self.find_match(id)
        saved.game  # noqa: B018 - a damaged save is refused here, before it is shown
        self.saved = saved
        return saved

    def leave_match(self) -> None:
        """Leave the tab with no open match. The match stays saved."""
        self.saved = None

    def matches(self, finished: bool, limit: int = 20, offset: int = 0) -> list[Listed]:
        """Return this owner's finished or unfinished matches, the latest first."""
        return self._store.matches.list_matches_of(
            self.owner, self.game_type(), finished, limit, offset
        )

    @handler
    def recover(self, body: Json) -> bool:
        """Join this browser to the owner of a recovery `code`. Return False if it already was."""
        store = self._store
        former = self.owner
        is_new = store.recover(self.connection.token, body.get("code"))
        if is_new and store.classes.as_pupil(former):  # who has only stepped aside
            self.connection.change_hands()
        self.refresh()
        return is_new

    @handler
    def dismiss_summons(self, body: MatchId) -> None:
        """Stop telling the owner of a match."""
        self._store.summonses.dismiss(self.owner, body.match)
