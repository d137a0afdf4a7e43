"""What the analysis board is told of a study. `assets/coach/analysis/types.d.ts` has its shape."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import pairwise

from cinco.coach.mistakes import Evaluation
from cinco.core.documents import Json
from cinco.core.errors import InputError
from cinco.engine.config import GOAL
from cinco.engine.state import FACE_UP
from cinco.game.actions import Action
from cinco.game.cards import Card, cards_in
from cinco.game.lines.line import Line
from cinco.game.lines.steps import BIG, ME, RIVAL, FaceUp, LineMove, Step, is_big
from cinco.game.lines.study import Study, position_in
from cinco.game.lines.viewing import is_decided_by_sums
from cinco.game.lines.writing import VERDICTS, write_step
from cinco.game.position import Position, check_score
from cinco.game.view import View
from cinco.strategy.features.memory import recall
from cinco.strategy.search.rival_range import Hands, rival_hands
from cinco.ui.board.hints import serialise_hint
from cinco.ui.board.serialise import card_name, serialise_action, serialise_result
from cinco.ui.coach.serialise import serialise_cost, serialise_decision, serialise_evaluation

_HANDS_SHOWN = 6
_BUCKETS = range(1, GOAL + 2)  # The ranks up to 5, and 6 for any above.
_DIGITS = 4


def serialise_study(study: Study) -> Json:
    """Return a study's address and its lines, and how things stand at the step being looked at."""
    here = study.here
    view = _with_centre_laid(here).view()
    forks = [(None, study.first_step), *study.forks()]
    lines = [
        {"parent": parent, "fork": fork, "steps": _serialise_steps(line)}
        for line, (parent, fork) in zip(study.lines, forks, strict=True)
    ]
    return {
        **_serialise_felt(here, view),
        "query": study.query(),
        "text": _text_of(here),
        "whole": _text_of(study.line),
        "opening": _text_of(here.prefix(study.first_step)),
        "lines": lines,
        "branch": study.branch,
        "step": study.step,
        "awaits": here.awaits,
        "next": [_serialise_step(step) for step in here.next_steps()],
        "dealt": here.start.setup is None,
        "fields": _serialise_fields(here),
        "range": _serialise_range_at(here),
        "earlier": _serialise_earlier_range(here),
        "decision": _serialise_decision_near(study),
        "ending": _serialise_ending(here),
    }


def serialise_refined(line: Line) -> Json:
    """Return the hint at a line's end after play-outs, with the range on which it rests."""
    evaluation = _evaluate(line)
    shown = serialise_evaluation(evaluation)
    return shown | {"range": _serialise_range(evaluation.refined().rival_hands)}


def serialise_verdict(line: Line) -> Json:
    """Return the cost and the severity of my move, with which a line ends. It may run play-outs."""
    move = line.steps[-1] if line.steps else None
    if not isinstance(move, LineMove) or move.seat != ME:
        raise InputError("It is not your turn to act.")
    evaluation = _evaluate(line.prefix(-1))
    action = _action_for(move, evaluation.quick.view)
    return serialise_cost(evaluation.verdict(action).cost)


def _evaluate(line: Line) -> Evaluation:
    """Return the evaluation of my moves at a line's end, or raise InputError if I have none."""
    if line.awaits != "me":
        raise InputError("It is not your turn to act.")
    return Evaluation(line.view(), line.score, line.target)


def _text_of(line: Line) -> str:
    return str(position_in(line) or line)


def _with_centre_laid(line: Line) -> Line:
    """Return a line that has a view: if it awaits a face-up card, with one that tells little."""
    if line.awaits != "face_up":
        return line
    face_ups = [step for step in line.next_steps() if isinstance(step, FaceUp)]
    return line.then(FaceUp(BIG) if is_big(face_ups[-1].rank) else face_ups[-1])


def _serialise_felt(line: Line, view: View) -> Json:
    """Return the cards on the felt. Until a new centre is named, the last one stays there."""
    felt = serialise_decision(view)
    if line.awaits == "face_up":
        face_up = None
        if view.history:
            last = view.history[-1]
            face_up = last.gave if last.slot == FACE_UP else last.face_up
        felt["position"]["centre"] = [None, card_name(face_up), None]
    return felt


def _serialise_steps(line: Line) -> list[Json]:
    """Return a line's steps. A swap for the face-up card also says which card it `took`."""
    steps = []
    for before, stage in pairwise(line.stages):
        assert stage.step
        step = _serialise_step(stage.step)
        if step.get("slot") == FACE_UP and before.cards.face_up:
            step["took"] = before.cards.face_up.rank
        steps.append(step)
    return steps


def _serialise_step(step: Step) -> Json:
    if isinstance(step, FaceUp):
        return {"text": write_step(step), "kind": "up", "got": [step.rank]}
    return {"text": write_step(step), **asdict(step)}


def _serialise_fields(line: Line) -> Json:
    """Return the position from which the editor starts: the cards on the felt, with me on turn."""
    # Play must be able to go on from a position, and that needs a card in the deck.
    if line.outcome or line.stage.state.deck_size == 0:
        return _serialise_fields(line.prefix(-1))
    view = _with_centre_laid(line).view()
    position = Position(
        hand=_ranks(view.hand),
        face_up=view.face_up.rank,
        rival_cards=view.rival_cards,
        known=_ranks(cards_in(recall(view).their_shown)),
        discards=_ranks(view.discards),
        last_actions=view.last_actions,
        empties=view.empties,
        starter=line.start.starter == ME,
        rules=line.rules,
        score=line.score,
        target=line.target,
    )
    return asdict(position) | {"house": dict(line.rules.house_changes)}


def _ranks(cards: Iterable[Card]) -> tuple[int, ...]:
    return tuple(card.rank for card in cards)


def _serialise_range_at(line: Line) -> Json | None:
    """Return the rival's range at a line's end, or None if the deal is over or I am on turn.

    On my turn the range comes with the hint, so that their figures agree.
    """
    if line.awaits in ("me", "nothing"):
        return None
    return _serialise_range(rival_hands(_with_centre_laid(line.with_offer_declined()).view()))


def _serialise_range(hands: Hands) -> Json:
    """Return the rival's likeliest hands, and his chances of holding 5 and of holding each rank."""
    five = sum(chance for ranks, chance in hands if sum(ranks) == GOAL)
    holds = [sum(chance for ranks, chance in hands if rank in ranks) for rank in _BUCKETS]
    return {
        "rival_hands": [[ranks, round(chance, _DIGITS)] for ranks, chance in hands[:_HANDS_SHOWN]],
        "five": round(five, _DIGITS),
        "holds": [round(chance, _DIGITS) for chance in holds],
    }


def _serialise_earlier_range(line: Line) -> Json | None:
    """Return the rival's range before his last move, or None if there is nothing to compare."""
    index = _last_move_of(RIVAL, line)
    if index is None or line.outcome:
        return None
    return _serialise_range_at(line.prefix(index))


def _serialise_decision_near(study: Study) -> Json | None:
    """Return my decision at this step, or else my last one: its instant hint, and what I played."""
    here = study.here
    index = study.step if here.awaits == "me" else _last_move_of(ME, here)
    if index is None:
        return None
    line = here.prefix(index)
    hint = _evaluate(line).quick
    following = study.line.steps[index] if index < len(study.line.steps) else None
    played = None
    if isinstance(following, LineMove) and following.seat == ME:
        played = serialise_action(_action_for(following, hint.view))
    shown = serialise_hint(hint) | {"range": _serialise_range(hint.rival_hands)}
    return {"text": _text_of(line), "step": index, "hint": shown, "played": played}


def _last_move_of(seat: int, line: Line) -> int | None:
    """Return the index among a line's steps of a seat's last move, or None if it has made none."""
    for index, step in reversed(list(enumerate(line.steps))):
        if isinstance(step, LineMove) and step.seat == seat:
            return index
    return None


def _action_for(move: LineMove, view: View) -> Action:
    """Return the action that a move of mine was, among those of the view before it."""
    alike = [
        each for each in view.legal_actions if (each.kind, each.slot) == (move.kind, move.slot)
    ]
    same_rank = [each for each in alike if not each.card or each.card.rank == move.gave]
    if same_rank:
        return same_rank[0]
    # The line or the view has made up the rank of a "6+".
    return next(each for each in alike if each.card and is_big(each.card.rank))


def _serialise_ending(line: Line) -> Json | None:
    """Return how the deal ended and the score after it, or None if it goes on.

    If nobody called and the line does not say who was nearer to 5, `verdicts` has the ways to.
    """
    outcome = line.outcome
    if outcome is None:
        return None
    is_undecided = is_decided_by_sums(line.stage) and not line.scorers
    score = None
    match_is_over = False
    if line.score and not is_undecided:
        score = (line.score[ME] + outcome.points[ME], line.score[RIVAL] + outcome.points[RIVAL])
        try:
            check_score(score, line.target)
        except InputError:
            match_is_over = True
    return serialise_result(outcome, ME) | {
        "empties": line.rules.forfeit_empties,
        "shows": line.rival_shows,
        "verdicts": list(VERDICTS.values()) if is_undecided else [],
        "score": score,
        "match_is_over": match_is_over,
    }
