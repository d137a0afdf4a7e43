"""What goes wrong after a move: the answer to "why not this one?".

A fault is always told of the move itself. The best move only decides which faults count, since one
that the two moves share explains nothing. Each function of `_FINDERS` offers the faults of one
sort.
"""

from collections.abc import Iterator

from cinco.engine.config import GOAL
from cinco.engine.modes.catalogue import EXTRA_NAMED
from cinco.game.actions import Kind
from cinco.strategy.hints.candidates import LONE_FIVE, Candidate
from cinco.strategy.hints.reasons import (
    MOSTLY,
    NOW_AND_THEN,
    OFTEN,
    SOMETIMES,
    Fact,
    Motive,
    Reason,
    heaviest,
)

Reasons = Iterator[Reason]
_SURE = 0.995  # a chance that no longer rounds to 99%


def fault_of(move: Candidate, best: Candidate) -> Reason:
    """Return the gravest fault of a move that the best one does not have."""
    if move.kind is Kind.CALL:
        return Reason("not.settles", Motive.LONE_FIVE)
    if not move.cards and move.scene.my_next_empty_loses:
        return Reason("not.forfeit", Motive.RACE)
    if best.kind is Kind.CALL:
        return _call_missed(move)
    return heaviest(reason for find in _FINDERS for reason in find(move, best))


def _call_missed(move: Candidate) -> Reason:
    """Return what becomes of a 5 that could have been called."""
    lone = ".lone" if move.scene.makings == LONE_FIVE else ""
    if sum(move.kept) != GOAL:
        return Reason(f"not.call.breaks{lone}", Motive.CALL, gave=move.gave)
    if move.is_blind:
        return Reason(f"not.call.adds{lone}", Motive.CALL)
    if move.is_settled and move.he_calls >= max(move.he_steals, NOW_AND_THEN):
        return Reason("not.call.he_calls", Motive.CALL, calls=move.he_calls)
    if move.is_settled and move.he_steals >= NOW_AND_THEN:
        way = ".forfeit" if lone and move.scene.my_next_empty_loses else lone
        return Reason(f"not.call.he_steals{way}", Motive.CALL, steals=move.he_steals)
    return Reason("not.call.waits", Motive.CALL)


def _his_five(move: Candidate, best: Candidate) -> Reasons:
    """Offer the ways in which a move lets him call, or make a 5."""
    scene = move.scene
    points = scene.rules.sum_five
    misses_a_steal = best.kind is Kind.STEAL and best.is_blind
    if misses_a_steal and scene.view.rival_cards == 1 and scene.his_next_empty_loses:
        yield Reason("not.spares_him", Motive.RACE, 0.5)

    more_calls = move.he_calls - best.he_calls
    if more_calls >= NOW_AND_THEN:
        key = "not.he_calls"
        if move.kind is Kind.STEAL:
            key += ".stolen"
        elif move.makes_five:
            key += ".first"
        elif scene.rival_five >= _SURE and move.he_calls >= MOSTLY and move.kind is not Kind.USE:
            key += ".sure"
        yield Reason(key, Motive.BREAK, 2 * points * more_calls, calls=move.he_calls)

    unbreakable = move.outlook.he_makes_safe
    more_fives = move.outlook.he_makes - best.outlook.he_makes
    if move.kind is Kind.STEAL and unbreakable >= NOW_AND_THEN and not scene.i_may_repeat:
        yield Reason("not.steal_spent", Motive.KEEP_STEAL, points * unbreakable, makes=unbreakable)
    elif more_fives >= SOMETIMES:
        weight = 0.5 * points * more_fives
        yield Reason("not.he_makes", Motive.DENY, weight, makes=move.outlook.he_makes)

    if misses_a_steal:
        weight = 0.6 * scene.his_five_card / scene.view.rival_cards
        if GOAL in scene.his_shown:
            yield Reason("not.his_five_card.seen", Motive.DENY, weight)
        elif scene.his_five_card >= OFTEN:
            yield Reason("not.his_five_card", Motive.DENY, weight, holds=scene.his_five_card)


def _five_missed(move: Candidate, best: Candidate) -> Reasons:
    """Offer how a move falls short of a 5 that the best one makes, or may make."""
    scene = move.scene
    shortfall = best.points_from_calling - move.points_from_calling
    if not move.is_settled or shortfall <= 0:
        return
    if move.makes_five:
        if best.makes_five and best.cards == 1 < move.cards and scene.my_lone_bonus > 0:
            yield Reason("not.small_five", Motive.LONE_FIVE, shortfall)
        return

    weight = min(shortfall, 1.0)  # a graver fault teaches more
    safe = ".safe" if scene.five_is_safe_now else ""
    if not best.makes_five:
        has_outs = move.is_blind and sum(move.kept) < GOAL
        if move.cards and not has_outs and best.outlook.five >= NOW_AND_THEN:
            yield Reason(f"not.no_outs{safe}", Motive.OUTS, weight)
        return
    motive = Motive.SAFE_FIVE if best.outlook.calls >= MOSTLY else Motive.OPEN_FIVE
    if not move.is_blind:
        yield Reason(f"not.total{safe}", motive, weight, total=sum(move.kept))
    elif sum(move.kept) >= GOAL:
        yield Reason(f"not.over{safe}", motive, weight)
    else:
        yield Reason(f"not.luck{safe}", motive, weight)


def _his_steal(move: Candidate, best: Candidate) -> Reasons:
    """Offer what his steal does to the hand that a move leaves."""
    scene = move.scene
    steals = move.he_steals
    if steals < SOMETIMES or not move.is_settled or (move.makes_five and scene.at_once):
        return
    best_is_as_bare = best.cards == 1 and best.he_steals > steals - SOMETIMES
    if move.cards == 1 and not best_is_as_bare:
        if scene.my_next_empty_loses:
            yield Reason("not.bare.forfeit", Motive.RACE, 3 * steals, steals=steals)
        elif move.makes_five:
            yield Reason("not.exposed.lone", Motive.SAFE_FIVE, 2.5 * steals, steals=steals)
        elif steals >= OFTEN and best.cards:
            yield Reason("not.bare", Motive.SHIELD, 0.3 * steals, steals=steals)
    elif move.cards == 1 and 0 < sum(move.kept) <= GOAL < sum(best.kept) and steals >= OFTEN:
        yield Reason("not.bare.useful", Motive.BAIT, 0.3 * steals, steals=steals, last=move.kept[0])
    elif move.makes_five and not best.makes_five:
        yield Reason("not.exposed", Motive.SAFE_FIVE, 1.6 * steals, steals=steals)
    elif move.makings and best.makings and move.spares:
        more_risk = move.makings_stolen - best.makings_stolen
        if more_risk >= NOW_AND_THEN:
            facts: dict[str, Fact] = {
                "steals": steals,
                "cards": move.cards,
                "makings": move.makings,
            }
            yield Reason("not.thin", Motive.SHIELD, 1.5 * more_risk, **facts)


def _no_safe_turn(move: Candidate, best: Candidate) -> Reasons:
    """Offer why no safe 5 follows on the next turn, when one may follow the best move."""
    scene = move.scene
    if not (move.makings and move.spares and move.is_settled):
        return
    fewer_safe = best.outlook.safe_next - move.outlook.safe_next
    weight = scene.rules.sum_five * fewer_safe
    if move.kind is Kind.DISCARD and move.spares == 1 and scene.rules.no_repeat:
        if best.kind is not Kind.DISCARD:
            yield Reason("not.discard_spent", Motive.SAFE_FIVE, max(weight, 0.06))
    elif fewer_safe >= NOW_AND_THEN and move.spares > 1:
        facts: dict[str, Fact] = {"count": move.spares, "makings": move.makings}
        yield Reason("not.not_ready", Motive.SAFE_FIVE, weight, **facts)
    elif fewer_safe >= NOW_AND_THEN and move.he_steals < min(best.he_steals, OFTEN):
        yield Reason("not.no_bait", Motive.BAIT, weight, steals=move.he_steals)


def _card_given(move: Candidate, best: Candidate) -> Reasons:
    """Offer what is lost with the card that a move gives up."""
    scene = move.scene
    if not move.gave or move.swaps_like_for_like:
        return
    if not move.cards and best.cards:
        yield Reason("not.empty", Motive.RACE, 0.2)

    if scene.makings == best.makings == LONE_FIVE != move.makings and scene.my_lone_bonus > 0:
        yield Reason("not.five_card", Motive.LONE_FIVE, 1.2)
    elif scene.makings and best.makings and not move.makings:
        yield Reason("not.makings", Motive.BUILD, 0.8, makings=scene.makings)
    elif move.gave <= GOAL and move.gave != best.gave and move.gave in best.kept:
        # Beside makings, a small spare card is hardly better than a big one.
        matters = not move.makings or move.kind is best.kind
        if matters and max(move.kept, default=0) > GOAL and max(move.kept) != move.took:
            yield Reason("not.small", Motive.SHED, 0.3, gave=move.gave, big=max(move.kept))
        elif not move.makings and (best.makings or move.builders < best.builders):
            facts = {"gave": move.gave, "builders": move.builders, "unseen": len(scene.unseen)}
            yield Reason("not.fewer_builders", Motive.BUILD, 0.15, **facts)

    he_takes = move.outlook.takes_face_up
    if move.takes_face_up and he_takes >= 2 * SOMETIMES and move.gave <= GOAL:
        more_fives = move.outlook.he_makes - best.outlook.he_makes
        weight = 0.5 * he_takes + scene.rules.sum_five * more_fives
        yield Reason("not.feeds", Motive.DENY, weight, gave=move.gave, takes=he_takes)


def _card_taken(move: Candidate, best: Candidate) -> Reasons:
    """Offer what is wrong with the card that a move brings, and with the one that it leaves."""
    scene = move.scene
    if move.swaps_like_for_like:
        key = "not.same" if move.took == move.gave else "not.same.big"
        if not best.swaps_like_for_like:
            yield Reason(key, Motive.BUILD, 0.26, took=move.took)
    elif move.took > GOAL and best.took != move.took and not scene.deck_is_low:
        yield Reason("not.big", Motive.BUILD, 0.25, took=move.took)
    elif move.took and move.took != best.took and not move.makings:
        yield Reason("not.misfit", Motive.BUILD, 0.1, took=move.took)

    if 0 < best.took <= GOAL and move.took != best.took and not best.swaps_like_for_like:
        yield _card_left(move, best)

    if move.takes_laid_card and not best.takes_laid_card and not move.makings:
        yield Reason("not.laid", Motive.OUTS, 0.07)
    laid_is_better = best.takes_laid_card and best.outlook.five > move.outlook.five + NOW_AND_THEN
    if move.takes_face_down and move.takes_any_unseen and laid_is_better:
        yield Reason("not.unlaid", Motive.OUTS, 0.07)
    if move.takes_any_unseen and not move.makings:
        unseen = len(scene.unseen)
        misses = unseen - move.builders
        if move.builds < best.builds or not best.is_blind:
            weight = 0.05 + 0.5 * max(best.builds - move.builds, 0)
            yield Reason("not.long_odds", Motive.OUTS, weight, misses=misses, unseen=unseen)


def _card_left(move: Candidate, best: Candidate) -> Reason:
    """Return what becomes of a useful card that the best move takes, and this one does not."""
    scene = move.scene
    gets_the_five = best.took == GOAL and scene.makings != LONE_FIVE
    weight = 0.2
    if gets_the_five or (best.makings and not scene.makings):
        weight = 0.7
    motive = Motive.LONE_FIVE if gets_the_five else Motive.BUILD
    he_takes = 0.0 if move.takes_face_up else move.outlook.takes_face_up
    if best.takes_face_up and he_takes >= 2 * SOMETIMES:
        weight += 0.5 * he_takes
        return Reason("not.leaves.to_him", Motive.DENY, weight, took=best.took, takes=he_takes)
    if best.makings and best.makings != scene.makings:
        return Reason("not.leaves.makings", motive, weight, took=best.took, makings=best.makings)
    return Reason("not.leaves", motive, weight, took=best.took)


def _stealing(move: Candidate, best: Candidate) -> Reasons:
    """Offer what is wrong with a steal."""
    scene = move.scene
    if move.kind is not Kind.STEAL:
        return
    if scene.he_is_guarded:
        yield Reason("not.guard", Motive.EXTRA, 0.5)
        return
    takes_big = scene.chance_to_steal(lambda rank: rank > GOAL)
    if takes_big >= 0.5:
        yield Reason("not.steal_big", Motive.SHED, 0.3 * takes_big, takes=takes_big)
    if scene.view.rival_cards == 1 and not scene.his_next_empty_loses:
        yield Reason("not.steal_refills", Motive.RACE, 0.1)
    if scene.view.rival_cards > 1:
        yield Reason("not.steal_shrinks", Motive.DENY, 0.05, count=scene.view.rival_cards - 1)
    if scene.rules.no_repeat and scene.rival_five < SOMETIMES and not scene.at_once:
        yield Reason("not.needless", Motive.KEEP_STEAL, 0.12)


def _slowness(move: Candidate, best: Candidate) -> Reasons:
    """Offer the ways in which a move leaves the hand further from 5 than it need be."""
    scene = move.scene
    if not move.is_settled or move.makes_five:
        return
    more_cards = move.cards - best.cards
    if move.kind is Kind.DRAW and not scene.makings and more_cards > 0:
        big = sum(1 for rank in scene.unseen if rank > GOAL)
        weight = 0.08 * more_cards
        yield Reason("not.draw_big", Motive.SHED, weight, big=big, unseen=len(scene.unseen))
    elif move.makings and more_cards > 0:
        key = "not.crowded" if move.cards > len(scene.hand) else "not.no_shed"
        yield Reason(key, Motive.SHED, 0.1 * more_cards, count=move.spares, makings=move.makings)
    elif more_cards > 0 and best.gave > GOAL and best.gave in move.kept:
        yield Reason("not.keeps_big", Motive.SHED, 0.11, big=best.gave)
    elif more_cards > 0 and move.cards > 1:
        yield Reason("not.many", Motive.SHED, 0.06, cards=move.cards)

    takes_nothing = not (move.is_blind or move.took)
    if takes_nothing and move.cards and not move.makings and (best.builds or more_cards):
        yield Reason("not.nothing_new", Motive.BUILD, 0.07 + 0.5 * best.builds)
    if move.kind is Kind.PASS:
        yield Reason("not.idle", Motive.BUILD, 0.04)
    bars_its_kind = scene.rules.no_repeat and move.cards and best.kind is not move.kind
    if bars_its_kind and move.kind in (Kind.REPLACE, Kind.DISCARD):
        yield Reason(f"not.bars.{move.kind}", Motive.BUILD, 0.03)


def _being_read(move: Candidate, best: Candidate) -> Reasons:
    """Offer what a move tells him about the hand."""
    if move.takes_face_up and best.takes_face_down:
        yield Reason("not.shows", Motive.HIDE, 0.045, took=move.took)
    seen = [rank for rank in move.scene.my_shown if rank in move.kept]
    if seen and best.takes_face_down and not move.takes_face_down:
        yield Reason("not.still_seen", Motive.HIDE, 0.08, rank=min(seen))


def _extras(move: Candidate, best: Candidate) -> Reasons:
    """Offer what is wrong with playing an extra now, or with leaving a free one unplayed."""
    if move.kind is Kind.USE:
        makings = move.scene.makings
        if move.effect == "swap_hands" and makings:
            yield Reason("not.use.gives_away", Motive.EXTRA, 0.8, makings=makings)
        is_quick = EXTRA_NAMED[move.action.extra or ""].quick
        yield Reason("not.use.quick" if is_quick else "not.use", Motive.EXTRA, 0.1)
    elif best.kind is Kind.USE and EXTRA_NAMED[best.action.extra or ""].quick:
        yield Reason(f"not.unused.{best.effect}", Motive.EXTRA, 0.2)
    elif move.kind is Kind.CHOOSE and move.gave <= GOAL < best.gave:
        yield Reason("not.keeps_big", Motive.EXTRA, 0.1, big=best.gave)


def _ending(move: Candidate, best: Candidate) -> Reasons:
    """Offer what is worse about how the deal ends. The last of these is always offered."""
    scene = move.scene
    fewer_wins = best.wins - move.wins
    if scene.deck_is_low and fewer_wins >= NOW_AND_THEN:
        weight = 0.1 + 2 * fewer_wins
        if move.kind is Kind.DRAW and scene.view.deck_size == 1:
            yield Reason("not.draw_last", Motive.NEARNESS, 2 * weight)
        elif not move.is_blind and abs(sum(move.kept) - GOAL) > abs(sum(best.kept) - GOAL):
            facts = {"count": scene.view.deck_size, "total": sum(move.kept)}
            yield Reason("not.nearness", Motive.NEARNESS, weight, **facts)

    # These say what comes of a move and not how, so they yield to almost any other.
    if scene.his_lone_bonus > 0 and move.his_lone_five - best.his_lone_five >= NOW_AND_THEN:
        chances = {"lone": move.his_lone_five, "other": best.his_lone_five}
        yield Reason("not.ending.his_lone", Motive.DENY, 0.015, **chances)
    if scene.my_lone_bonus > 0 and best.my_lone_five - move.my_lone_five >= NOW_AND_THEN:
        chances = {"lone": move.my_lone_five, "other": best.my_lone_five}
        yield Reason("not.ending.lone", Motive.LONE_FIVE, 0.015, **chances)
    if fewer_wins >= NOW_AND_THEN / 2:
        yield Reason("not.ending", Motive.ODDS, 0.01, wins=move.wins, other=best.wins)
    yield Reason("not.ending.even", Motive.ODDS, 0.005)


_FINDERS = (
    _his_five,
    _five_missed,
    _his_steal,
    _no_safe_turn,
    _card_given,
    _card_taken,
    _stealing,
    _slowness,
    _being_read,
    _extras,
    _ending,
)
