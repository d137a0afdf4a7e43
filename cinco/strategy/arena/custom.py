"""The players that users write: how one is loaded from a file, told apart, and asked to move.

A *compiled* player is a function `(sight, bits)` for numba. A *Python* player is a function of a
`View`, or an object with such a `choose` method. If it has a parameter named `score`, and perhaps
one named `target`, it is told them as `Player.choose` is.
"""

import importlib
import inspect
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

from cinco.core.checks import brief
from cinco.core.streams import RandomBits
from cinco.game.actions import Action, IllegalAction, action_of
from cinco.game.rules import Rules
from cinco.game.view import View
from cinco.strategy.arena.duel import compile_alone
from cinco.strategy.players.policy import Policy
from cinco.strategy.players.registry import player_or_file, policy_for

Score = tuple[int, int]  # the points of seats 0 and 1

# A user's code may also call `sys.exit`, which must not end our process.
USERS_ERRORS = (Exception, SystemExit)

_FILE_AND_NAME = re.compile(r"(?P<file>.+\.py)(?::(?P<name>[^:/\\]*))?", re.IGNORECASE)
_USUAL_NAME = "player"
_MODULE_NAME = "cinco_player"
_PACKAGE = Path(__file__).parents[2]


class Chooser(Protocol):
    """One way to ask any player for its action, whichever arguments it takes itself."""

    def __call__(
        self, view: View, bits: RandomBits, score: Score | None = None, target: int = 15
    ) -> Action: ...


def contender_for(text: str, rules: Rules) -> Any:
    """Return what a command's argument stands for: a checked name, a Policy or a user's player.

    It is a built-in player's name, a strategy file ending in .npz, or FILE.py:NAME.
    """
    if is_player_file(text):
        return load_player(text)
    name = player_or_file(text)
    is_strategy_file = name.casefold().endswith(".npz")
    return policy_for(name, rules) if is_strategy_file else name


def is_player_file(text: str) -> bool:
    """Tell whether a text has the form FILE.py:NAME, or FILE.py alone."""
    return _FILE_AND_NAME.fullmatch(text.strip()) is not None


def load_player(text: str) -> Any:
    """Run the file of a text FILE.py:NAME, and return its player of that name.

    NAME is "player" if it is left out. A class is called with no arguments. As it is run, the file
    may import the modules beside it, which it then shares with no other player.

    Raises:
        ValueError: If the file is missing, raises an error, or has no such player.
    """
    parts = _FILE_AND_NAME.fullmatch(text.strip())
    if parts is None:
        raise ValueError(f"Name a player as FILE.py:NAME, not {brief(text)}.")
    file = Path(parts["file"]).expanduser()
    name = parts["name"] or _USUAL_NAME
    if not file.is_file():
        raise ValueError(f"There is no file {file}.")
    try:
        with _own_imports(file.resolve().parent):
            found = _run_file(file.resolve()).get(name)
            if isinstance(found, type):
                found = found()
    except USERS_ERRORS as error:
        raise ValueError(f"{file} does not import: {describe_error(error)}") from error
    if not callable(found) and not hasattr(found, "choose"):
        raise ValueError(f"{file} has no function or player named {name!r}.")
    return found


def describe_error(error: BaseException) -> str:
    """Say on one line what a user's code raised, and the last line of theirs that it passed."""
    lines = [line.strip() for line in str(error).splitlines() if line.strip()]
    text = ": ".join([type(error).__name__, *lines[:2]])
    frames = traceback.extract_tb(error.__traceback__)
    users_frames = [frame for frame in frames if is_users_file(frame.filename)]
    if users_frames:
        last = users_frames[-1]
        text += f" ({Path(last.filename).name}, line {last.lineno})"
    return text


def is_users_file(file: str) -> bool:
    """Tell whether a source file is a user's own, and not Python's, a library's or Cinco's."""
    path = Path(file)
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    is_pythons = file.startswith("<frozen") or path.is_relative_to(Path(inspect.__file__).parent)
    return not (is_installed or is_pythons or path.is_relative_to(_PACKAGE))


def takes_a_view(contender: Any) -> bool:
    """Tell whether this is a Python player."""
    if hasattr(contender, "choose"):
        return True
    return callable(contender) and not is_compiled(contender)


def is_compiled(contender: Any) -> bool:
    """Tell whether this is a `Policy`, or a function for numba, which needs two arguments."""
    if not callable(contender) or hasattr(contender, "choose"):
        return isinstance(contender, Policy)
    required = [
        name
        for name, parameter in inspect.signature(contender).parameters.items()
        if parameter.default is parameter.empty
        and parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
    ]
    return len(required) == 2 and "score" not in required


def chooser_of(contender: Any) -> Chooser:
    """Return a function that asks a user's player, Python or compiled, for its action."""
    if not takes_a_view(contender):
        return _compiled_chooser(compile_alone(contender))
    choose: Callable[..., Action] = getattr(contender, "choose", contender)
    parameters = inspect.signature(choose).parameters
    takes_score = "score" in parameters
    takes_target = takes_score and "target" in parameters

    def ask(view: View, bits: RandomBits, score: Score | None = None, target: int = 15) -> Action:
        """Pass on the view, and as much of the game as the player takes."""
        if takes_target:
            return choose(view, score=score, target=target)
        if takes_score:
            return choose(view, score=score)
        return choose(view)

    return ask


def _compiled_chooser(compiled: Callable[..., Any]) -> Chooser:
    def ask(view: View, bits: RandomBits, score: Score | None = None, target: int = 15) -> Action:
        """Give the kernel what the seat sees, and turn its answer into an Action."""
        try:
            return action_of(*compiled(view.sight, bits))
        except IllegalAction:
            raise IllegalAction(f"The compiled player's action is illegal in {view}.") from None

    return ask


def _run_file(file: Path) -> dict[str, Any]:
    """Run a source file as a module, and return its globals."""
    module = ModuleType(_MODULE_NAME)
    module.__file__ = str(file)
    sys.modules[_MODULE_NAME] = module  # dataclasses look a class's module up here
    exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))
    return vars(module)


@contextmanager
def _own_imports(folder: Path) -> Iterator[None]:
    """Let a block import the modules in a folder, and then make Python forget those that it did.

    So two pupils can each have a `helpers.py`. And a module that Python has forgotten is sent to
    a cluster whole, where the workers could not import it.
    """
    known = set(sys.modules)
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        added = set(sys.modules) - known
        packages = {name for name in added if _is_in(folder, name)} | {_MODULE_NAME}
        for name in added:
            if name.partition(".")[0] in packages:
                del sys.modules[name]
        sys.path.remove(str(folder))


def _is_in(folder: Path, module_name: str) -> bool:
    """Tell whether an imported module is a file or a package directly inside a folder."""
    spec = getattr(sys.modules[module_name], "__spec__", None)
    if spec is None:
        return False
    places = spec.submodule_search_locations or [spec.origin or ""]
    return any(Path(place).parent == folder for place in places)
