"""Reading a line's text, as people type it.

The words are cut into *clauses*, each opened by a keyword: a part such as "deal" or "score", an
"up", or a verb. Each clause is then read on its own, and the parts that a position has too are
read by `position_text`. Whether the moves can have happened is not looked at here.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from cinco.core.checks import brief
from cinco.core.errors import InputError, Phrase, at
from cinco.engine.config import GOAL
from cinco.engine.state import FACE_UP, Rank
from cinco.game import position_text
from cinco.game.actions import Kind
from cinco.game.lines import words
from cinco.game.lines.steps import (
    ANSWERS,
    BIG,
    ME,
    RIVAL,
    FaceUp,
    LineMove,
    Ranks,
    Setup,
    Start,
    Step,
)
from cinco.game.position import order_pile
from cinco.game.position_text import FIGURES, FLAGS, PARTS, WORDS_FOR_CARDS, read_rank
from cinco.game.rules import CallRule, Rules

EXAMPLE = Phrase("deal 2 5 10 / up 2: he swaps 11, I discard 10")
MAX_LENGTH = 100_000  # Characters. The longest deal takes a quarter of that.
_SETUP_FIELDS = ("rival_cards", "known", "discards", "last_actions", "empties")
_PUNCTUATION = words.BREAKS | words.COMMAS


@dataclass
class _Clause:
    """A keyword and the words after it."""

    role: str  # "deal", "hand", "up", "verb", or "part" for any other part of a position.
    keyword: str
    seat: int | None = None  # A verb's subject, if the text tells.
    rest: list[str] = field(default_factory=list)


def fields_in(text: object, rules: Rules) -> dict[str, Any]:
    """Return the keyword arguments of the Line that a text names, or raise ValueError.

    Among them are `rules`, with any changes that the text makes to them.
    """
    clauses = _split(words.words_in(_check_text(text)))
    parts = [[clause.keyword, *clause.rest] for clause in clauses if clause.role == "part"]
    fields = position_text.read_parts(" / ".join(map(" ".join, parts)), rules)
    play = [clause for clause in clauses if clause.role in ("up", "verb")]
    hands = [clause for clause in clauses if clause.role in ("deal", "hand")]
    if len(hands) > 1:
        raise InputError("A line is one deal, and this text has {count}.", count=len(hands))
    if not hands and not play:
        raise InputError("A line names your cards and the moves, as in: {example}", example=EXAMPLE)

    start = _read_start(hands[0] if hands else None, play, fields)
    first_mover = start.setup.to_move if start.setup else start.starter
    fields |= _read_play(play, first_mover, fields["rules"])
    return {"start": start, **fields}


def tells_moves(text: str) -> bool:
    """Return whether a text is meant as a line and not as a position: it has a deal or a move.

    A text that can be read as a position is one, as "hand 1 9 up 7 discards 9" is.
    """
    with suppress(ValueError):
        position_text.fields_in(text, Rules())
        return False
    try:
        clauses = _split(words.words_in(text[:MAX_LENGTH]))
    except InputError:
        return opens_deal(text) and not text.lstrip().lower().startswith(("hand", "mano"))
    return any(clause.role in ("deal", "verb") for clause in clauses)


def opens_deal(text: str) -> bool:
    """Return whether a text names a first hand, as each deal's line does once."""
    typed = words.words_in(text[:MAX_LENGTH])
    return any(_role_of(typed, index, None) in ("deal", "hand") for index in range(len(typed)))


def _check_text(text: object) -> str:
    if not isinstance(text, str):
        raise ValueError(f"A line is a text such as '{EXAMPLE}', not {brief(text)}.")
    if len(text) > MAX_LENGTH:
        raise InputError(
            "A line has at most {most} characters, not {given}.", most=MAX_LENGTH, given=len(text)
        )
    return text


def _split(typed: list[str]) -> list[_Clause]:
    """Cut a line's words into clauses."""
    clauses: list[_Clause] = []
    subject = None
    for index, word in enumerate(typed):
        current = clauses[-1] if clauses else None
        role = "verb" if subject is not None and word in words.VERBS else None
        role = role or _role_of(typed, index, current)
        if role == "subject":
            subject = words.SUBJECTS[word]
        elif role:
            seat = words.SUBJECT_OF_VERB.get(word) if subject is None else subject
            clauses.append(_Clause(role, word, seat))
            subject = None
        elif subject is not None:
            continue  # A word such as "is", between a subject and its verb.
        elif current:
            current.rest.append(word)
        elif not _is_ignored(word):
            raise _stray(word)
    return clauses


def _role_of(typed: list[str], index: int, current: _Clause | None) -> str | None:
    """Return the role of the clause that a word opens, "subject" for a verb's, or None.

    Several words have two meanings, such as "rival" and "discards", which their neighbours tell.
    """
    word = typed[index]
    following = typed[index + 1 : index + 8]
    if word in words.SUBJECTS and _is_subject(word, following):
        return "subject"
    own_words = takewhile(lambda other: other not in PARTS, following)
    values = [other for other in own_words if not _is_ignored(other)]
    has_value = bool(values) and _is_value(values[0])
    has_two_values = has_value and len(values) > 1 and _is_value(values[1])
    if word in words.DEAL or (word == "reparto" and has_two_values):
        return "deal"

    in_round = current is not None and current.role in ("up", "verb")
    after_break = index == 0 or typed[index - 1] in words.BREAKS
    if word in words.VERBS:
        names_last_action = current is not None and PARTS.get(current.keyword) == "last"
        if names_last_action and not after_break:
            return None
        is_part = word in PARTS and (after_break or not in_round)
        return "part" if is_part else "verb"

    part = "up" if word == "arriba" else PARTS.get(word)
    in_move = current is not None and current.role == "verb" and not after_break
    if part and in_move and not has_value:  # As in "swaps 11 for the face up".
        return None
    if part in ("hand", "up"):
        return part
    return "part" if part or word in FLAGS else None


def _is_subject(word: str, following: list[str]) -> bool:
    """Return whether a word such as "he" or "el" is the subject of the next verb."""
    for other in following:
        if other in words.VERBS:
            # In "me roba", he steals from me.
            is_done_to_me = other == "robo" or words.SUBJECT_OF_VERB.get(other) == RIVAL
            return not (word == "me" and is_done_to_me)
        if other != "me" and other not in words.IGNORED:
            return False
    return False


def _is_value(word: str) -> bool:
    return word[0].isdigit() or word in FIGURES


def _is_ignored(word: str) -> bool:
    return word in words.IGNORED or word in words.SUBJECTS or word in _PUNCTUATION


def _stray(word: str) -> InputError:
    return InputError(
        "{word} is no part of a line. Write it like: {example}", word=brief(word), example=EXAMPLE
    )


def _read_ranks(typed: Sequence[str]) -> Ranks:
    """Return the ranks among some words, in their order."""
    ranks: list[Rank] = []
    previous = ""
    for word in typed:
        if word in WORDS_FOR_CARDS and previous.isdigit():
            raise InputError("Name the cards, and not how many they are.")
        previous = word
        if _is_ignored(word):
            continue
        if word.isalpha() and word not in FIGURES:
            raise _stray(word)
        # Python refuses to read a number of thousands of digits.
        ranks.append(BIG if word == "6+" else read_rank(word[:20]))
    return tuple(ranks)


def _read_start(hand: _Clause | None, play: list[_Clause], fields: dict[str, Any]) -> Start:
    """Return how a line starts, and take the fields that say so out of `fields`."""
    situation = {name: fields.pop(name) for name in _SETUP_FIELDS if name in fields}
    is_first = fields.pop("starter", None)
    stated = {True: ME, False: RIVAL, None: None}[is_first]
    first_mover = _first_mover(play)
    if situation and (hand is None or hand.role == "deal"):
        raise InputError('Only a line that starts from "hand" takes the parts of a position.')

    ranks = None
    if hand:
        is_empty = any(word in ("none", "nada", "ninguna") for word in hand.rest[:1])
        ranks = () if is_empty else tuple(sorted(_read_ranks(hand.rest)))
    # People say "hand" for "deal" too. It is a position only if it cannot be a deal's start.
    size = fields["rules"].hand_size
    is_dealt = not situation and first_mover is not None and stated in (None, first_mover)
    if hand is None or hand.role == "deal" or (is_dealt and len(ranks or ()) == size):
        starter = first_mover if stated is None else stated
        return Start(ranks, starter or ME)

    situation["known"] = tuple(sorted(situation.get("known", ())))
    last_actions = situation.get("last_actions", ())
    situation["discards"] = order_pile(situation.get("discards", ()), last_actions)
    setup = Setup(**{"rival_cards": size, **situation}, to_move=first_mover or ME)
    return Start(ranks, stated or ME, setup)


def _first_mover(play: list[_Clause]) -> int | None:
    """Return the seat that makes a line's first move, if the subject of any action tells."""
    actions = 0
    for clause in play:
        meaning = words.VERBS.get(clause.keyword)
        is_first_call = meaning is Kind.CALL and actions == 0
        if clause.role == "up" or (meaning in ANSWERS and not is_first_call):
            continue
        if clause.seat is not None and (isinstance(meaning, Kind) or meaning == "move"):
            return clause.seat ^ (actions & 1)
        actions += 1
    return None


def _read_play(play: list[_Clause], mover: int, rules: Rules) -> dict[str, Any]:
    """Return a line's `steps`, and the fields that its last words set."""
    steps: list[Step] = []
    fields: dict[str, Any] = {}
    round_number = 0
    for clause in play:
        if clause.role == "up":
            round_number += 1
        with at("Round {number}", number=max(round_number, 1)):
            meaning = words.VERBS.get(clause.keyword)
            if clause.role == "verb" and not isinstance(meaning, Kind):
                fields |= _read_last_words(clause, steps)
            elif fields:
                raise InputError("Nothing can follow the end of a line.")
            elif isinstance(meaning, Kind):
                seat = _seat_of(clause, meaning, mover, steps, rules)
                steps.append(_read_move(clause, meaning, seat))
                mover = 1 - seat
            else:
                steps.append(_read_face_up(clause))
    return {"steps": tuple(steps), **fields}


def _seat_of(clause: _Clause, kind: Kind, mover: int, steps: list[Step], rules: Rules) -> int:
    """Return who makes a move. Without a subject it is `mover`, unless it answers an offer."""
    if clause.seat is not None:
        return clause.seat
    last = steps[-1] if steps else None
    may_be_offered = rules.call is CallRule.AT_ONCE and isinstance(last, LineMove)
    return 1 - mover if may_be_offered and kind in ANSWERS else mover


def _read_face_up(clause: _Clause) -> FaceUp:
    ranks = _read_ranks(clause.rest)
    if len(ranks) != 1:
        raise InputError('"{part}" takes one value, not {given}.', part="up", given=len(ranks))
    return FaceUp(ranks[0])


def _read_move(clause: _Clause, kind: Kind, seat: int) -> LineMove:
    if kind is Kind.REPLACE:
        return _read_swap(clause.rest, seat)
    rest = [word for word in clause.rest if not (kind is Kind.CALL and word in ("five", "cinco"))]
    ranks = _read_ranks(rest)
    if kind is Kind.CALL and ranks == (GOAL,):
        return LineMove(seat, kind)
    if kind is Kind.DISCARD and ranks:
        return LineMove(seat, kind, gave=ranks[0], got=ranks[1:])
    return LineMove(seat, kind, got=ranks)


def _read_swap(typed: list[str], seat: int) -> LineMove:
    """Return the swap that the words after its verb tell, such as "5 for 2 left"."""
    slots = {words.SLOTS[word] for word in typed if word in words.SLOTS}
    sides = slots - {FACE_UP}  # "The left card of the centre" is the left one.
    is_face_down = any(word in words.FACE_DOWN for word in typed)
    if len(sides) > 1 or (is_face_down and not sides):
        raise InputError("Say which face-down card was taken: left or right.")
    grammar = words.SLOTS.keys() | words.FOR | words.FACE_DOWN
    ranks = _read_ranks([word for word in typed if word not in grammar])
    move = LineMove(seat, Kind.REPLACE, slot=min(sides, default=FACE_UP))

    # In "swaps for 2", the 2 is the card taken.
    order = [word in words.FOR for word in typed if word in words.FOR or _is_value(word)]
    if not ranks or order[0]:
        return replace(move, got=ranks)
    return replace(move, gave=ranks[0], got=ranks[1:])


def _read_last_words(clause: _Clause, steps: list[Step]) -> dict[str, Any]:
    """Return the field that "he shows", "I win", "we tie" or "he is to move" sets."""
    meaning = words.VERBS[clause.keyword]
    is_empty = any(word in ("none", "nothing", "nada") for word in clause.rest[:1])
    ranks = () if is_empty else _read_ranks(clause.rest)
    if meaning == "show" and clause.seat != ME:
        return {"rival_shows": tuple(sorted(ranks))}
    if ranks or meaning == "show":
        raise _stray(clause.keyword)
    if meaning == "tie":
        return {"scorers": (ME, RIVAL)}
    if meaning == "win":
        return {"scorers": (clause.seat or ME,)}
    last = steps[-1] if steps else None
    just_moved = isinstance(last, LineMove) and last.seat == RIVAL
    return {"rival_offered": clause.seat == RIVAL and just_moved}
