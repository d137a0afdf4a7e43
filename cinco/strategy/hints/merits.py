"""What speaks for a move.

Some moves speak for themselves, such as a call. Any other is set beside a worse one, and each
function of `_FINDERS` offers the merits that it sees in the difference.
"""

from collections.abc import Iterator

from cinco.engine.config import GOAL
from cinco.game.actions import Kind
from cinco.strategy.hints.candidates import LONE_FIVE, Candidate
from cinco.strategy.hints.reasons import (
    MOSTLY,
    NOW_AND_THEN,
    OFTEN,
    SOMETIMES,
    Motive,
    Reason,
    heaviest,
)

Reasons = Iterator[Reason]
_SURE = 0.995  # a chance that no longer rounds to 99%
_HOPELESS = 0.9  # the chance that he calls
_WORTH_REPEATING = (Kind.DISCARD, Kind.REPLACE, Kind.STEAL)
_WORTH_A_TRY = 0.7  # points expected from calling a 5 that he may break


def merit_of(move: Candidate, worse: Candidate) -> Reason:
    """Return what speaks most for a move, as against a worse one."""
    evident = _evident_merit(move)
    if evident:
        return evident
    return heaviest(reason for find in _FINDERS for reason in find(move, worse))


def _evident_merit(move: Candidate) -> Reason | None:
    """Return the merit of a move that needs no comparison, or None for any other move."""
    scene = move.scene
    if move.kind is Kind.CALL:
        return Reason("call.lone" if move.cards == 1 else "call.sum", Motive.CALL)
    if move.kind is Kind.REFILL:
        return Reason("refill", Motive.RACE)
    if move.kind is Kind.USE:
        return _merit_of_extra(move)
    if move.kind is Kind.CHOOSE:
        return _merit_of_choice(move)
    cannot_steal = scene.barred is Kind.STEAL and not scene.i_may_repeat
    if cannot_steal and move.he_calls >= _HOPELESS and not (move.makes_five and scene.at_once):
        return Reason("hopeless", Motive.BREAK)
    if scene.my_next_empty_loses and not move.cards:
        return Reason("forfeit", Motive.RACE)
    if move.kind is Kind.STEAL and scene.he_is_guarded:
        return Reason("steal.guard", Motive.EXTRA)
    if move.kind is Kind.STEAL and scene.view.rival_cards == 1 and scene.his_next_empty_loses:
        return Reason("steal.forfeit", Motive.RACE)
    if move.kind is Kind.DRAW and scene.view.deck_size == 1:
        if move.wins < MOSTLY:
            return Reason("draw.last.cut", Motive.NEARNESS)
        return Reason("draw.last", Motive.NEARNESS, wins=move.wins)
    if move.makes_five:
        return _merit_of_five(move)
    if scene.my_next_empty_loses and move.cards == 1 and move.he_steals >= MOSTLY:
        return Reason("forfeit.invited", Motive.RACE, steals=move.he_steals)
    return None


def _merit_of_five(move: Candidate) -> Reason:
    """Return why a move that leaves 5 in hand is good now."""
    scene = move.scene
    lone = ".lone" if move.cards == 1 else ""
    if move.kind in (Kind.DONE, Kind.PASS):
        if move.cards > 1 and scene.my_lone_bonus > 0 and move.my_lone_five >= NOW_AND_THEN:
            return Reason("five.held", Motive.LONE_FIVE, lone=move.my_lone_five)
        return Reason("five.kept", Motive.CALL)
    if scene.at_once:
        return Reason(f"five.at_once{lone}", Motive.SAFE_FIVE)
    if scene.view.rival_cards == 0:
        return Reason(f"five.refill{lone}", Motive.SAFE_FIVE)
    if scene.five_is_safe_now:
        return Reason(f"five.safe{lone}", Motive.SAFE_FIVE)
    if scene.he_has_just_stolen:
        return Reason("five.safe.extras", Motive.SAFE_FIVE)
    if scene.i_am_guarded:
        return Reason("five.guarded", Motive.SAFE_FIVE)
    if move.he_steals < SOMETIMES and move.outlook.calls >= MOSTLY:
        return Reason(f"five.unsuspected{lone}", Motive.OPEN_FIVE, calls=move.outlook.calls)
    if move.points_from_calling >= _WORTH_A_TRY:
        return Reason(f"five.exposed{lone}", Motive.OPEN_FIVE, calls=move.outlook.calls)
    if move.he_steals < MOSTLY:
        return Reason("five.hope", Motive.OPEN_FIVE)
    if move.cards > 1:
        return Reason("five.forcing", Motive.BAIT)
    if scene.my_next_empty_loses:
        return Reason("forfeit.invited", Motive.RACE, steals=move.he_steals)
    return Reason("five.forcing.lone", Motive.BAIT, cards=scene.view.rival_cards + 1)


def _merit_of_extra(move: Candidate) -> Reason:
    """Return what playing an extra does for this hand."""
    scene = move.scene
    key = f"use.{move.effect}"
    if move.effect in ("swap_hands", "trade", "peek_hand") and scene.rival_five >= OFTEN:
        return Reason(f"{key}.threat", Motive.EXTRA, holds=scene.rival_five)
    if move.effect == "repeat" and scene.barred in _WORTH_REPEATING:
        return Reason(f"{key}.{scene.barred}", Motive.EXTRA)
    return Reason(key, Motive.EXTRA, face_up=scene.view.face_up.rank)


def _merit_of_choice(move: Candidate) -> Reason:
    """Return why these are the cards with which to answer an extra."""
    if not move.gave:
        return Reason("choose.keep", Motive.EXTRA)
    if move.makes_five:
        return Reason("choose.five", Motive.EXTRA)
    if move.makings and move.makings != move.scene.makings:
        return Reason("choose.makings", Motive.EXTRA, makings=move.makings)
    if move.swaps_like_for_like:
        is_secret = move.effect == "search_deck"
        return Reason("choose.same" if is_secret else "choose.same.open", Motive.EXTRA)
    if move.gave > GOAL:
        return Reason("choose.shed", Motive.EXTRA, gave=move.gave)
    if move.makings:
        return Reason("choose.spare", Motive.EXTRA, gave=move.gave, makings=move.makings)
    unseen = len(move.scene.unseen)
    return Reason("choose.give", Motive.EXTRA, builders=move.builders, unseen=unseen)


def _stealing(move: Candidate, worse: Candidate) -> Reasons:
    """Offer what a steal takes from him, and what it brings."""
    if move.kind is not Kind.STEAL:
        return
    scene = move.scene
    his_cards = scene.view.rival_cards

    swing = 2 * scene.rules.sum_five  # between his calling and yours
    # It counts even if the worse move stops him too, as some extras do.
    calls_stopped = swing * max(worse.he_calls - move.he_calls, scene.rival_five / 2)
    if scene.rival_five >= _SURE:
        yield Reason("steal.sure", Motive.BREAK, calls_stopped)
    elif scene.rival_five >= NOW_AND_THEN:
        yield Reason("steal.break", Motive.BREAK, calls_stopped, holds=scene.rival_five)

    fives_stopped = worse.outlook.he_makes - move.outlook.he_makes
    if fives_stopped >= NOW_AND_THEN and worse.outlook.he_makes >= SOMETIMES:
        weight = scene.rules.sum_five * fives_stopped
        yield Reason("steal.early", Motive.DENY, weight, makes=worse.outlook.he_makes)

    if GOAL in scene.his_shown:
        key = "steal.five_card.only" if his_cards == 1 else "steal.five_card.seen"
        yield Reason(key, Motive.DENY, 1.5 / his_cards, cards=his_cards)
    elif scene.his_five_card >= OFTEN:
        weight = scene.his_five_card / his_cards
        yield Reason("steal.five_card", Motive.DENY, weight, holds=scene.his_five_card)

    if his_cards == 1:
        yield Reason("steal.last", Motive.RACE, 0.3)

    if move.outlook.five >= SOMETIMES:
        weight = move.points_from_calling - worse.points_from_calling
        yield Reason("steal.five", Motive.OUTS, weight, five=move.outlook.five)
    if not scene.makings and move.builds >= 2 * SOMETIMES:
        weight = max(0.8 * (move.builds - worse.builds), 0.04)
        yield Reason("steal.builds", Motive.BUILD, weight, builds=move.builds)
    takes_small = scene.chance_to_steal(lambda rank: rank <= GOAL)
    if takes_small >= OFTEN:
        yield Reason("steal.small", Motive.DENY, 0.1 * takes_small, takes=takes_small)


def _making_five(move: Candidate, worse: Candidate) -> Reasons:
    """Offer the chances of making 5 at once, with a card taken unseen."""
    scene = move.scene
    gain = move.points_from_calling - worse.points_from_calling
    if move.takes_any_unseen and move.outs:
        key = "outs.lone" if move.cards == 1 else "outs"
        if scene.five_is_safe_now:
            key += ".safe"
        rank = GOAL - sum(move.kept)
        unseen = len(scene.unseen)
        yield Reason(key, Motive.OUTS, max(gain, 0.03), outs=move.outs, unseen=unseen, rank=rank)
    if move.takes_laid_card and move.outlook.five >= SOMETIMES:
        yield Reason("replace.laid", Motive.OUTS, gain, five=move.outlook.five)


def _waiting(move: Candidate, worse: Candidate) -> Reasons:
    """Offer what is gained by keeping a 5 in reach, until he has spent his steal."""
    scene = move.scene
    safe_next = move.outlook.safe_next
    if safe_next >= max(SOMETIMES, move.he_steals / 4) and move.he_steals >= SOMETIMES:
        weight = scene.rules.sum_five * (safe_next - worse.outlook.safe_next)
        if not scene.he_may_break_anyway:
            yield Reason("bait", Motive.BAIT, weight, steals=move.he_steals)

    holds_only_a_big_card = move.cards == 1 and sum(move.kept) > GOAL
    if holds_only_a_big_card and not scene.my_next_empty_loses and move.he_steals >= OFTEN:
        yield Reason("bait.junk", Motive.BAIT, 0.2, junk=move.kept[0], steals=move.he_steals)

    may_discard_next = move.kind is not Kind.DISCARD or not scene.rules.no_repeat
    if not (move.makings and move.spares == 1 and may_discard_next):
        return
    if worse.makes_five and worse.he_steals >= OFTEN and not scene.at_once:
        weight = 1.5 * worse.he_steals
        yield Reason("wait", Motive.SAFE_FIVE, weight, steals=worse.he_steals, makings=move.makings)
    elif move.makings == scene.makings:
        weight = 1.0 if scene.at_once else 0.12  # a 5 that is called at once cannot be broken
        yield Reason("ready", Motive.SAFE_FIVE, weight, makings=move.makings)


def _building(move: Candidate, worse: Candidate) -> Reasons:
    """Offer what a new card does towards the makings of a 5."""
    scene = move.scene
    built = 0.9 * (move.builds - worse.builds)
    unseen = len(scene.unseen)
    if move.took == GOAL and scene.makings != LONE_FIVE and scene.my_lone_bonus > 0:
        yield Reason("take.five", Motive.LONE_FIVE, 1.0)
    elif move.took and move.makings and not scene.makings:
        weight = max(built, 0.3)
        yield Reason("take.makings", Motive.BUILD, weight, took=move.took, makings=move.makings)
    elif move.took and not move.makings and move.builders > scene.builders_for(scene.hand):
        facts = {"took": move.took, "builders": move.builders, "unseen": unseen}
        yield Reason("take.small", Motive.BUILD, 0.15, **facts)
    elif 0 < move.took <= GOAL < move.gave:
        yield Reason("take.spare", Motive.SHIELD, 0.08, took=move.took, gave=move.gave)

    if move.takes_any_unseen and move.builders and not scene.makings:
        key = "fish.draw"
        if move.gave:
            key = "fish.big" if move.gave > GOAL else "fish"
        facts = {"builders": move.builders, "unseen": unseen, "gave": move.gave}
        yield Reason(key, Motive.BUILD, max(built, 0.04), **facts)
    if move.takes_laid_card and move.gave > GOAL:
        yield Reason("replace.laid.big", Motive.BUILD, 0.035, gave=move.gave)
    if move.takes_face_down and move.makings and move.makings == scene.makings:
        yield Reason("swap.spare", Motive.BUILD, 0.035, gave=move.gave, makings=move.makings)


def _shedding(move: Candidate, worse: Candidate) -> Reasons:
    """Offer what a discard does towards a hand of 5."""
    if move.kind is not Kind.DISCARD:
        return
    scene = move.scene
    unseen = len(scene.unseen)
    if not move.cards:
        if not scene.my_next_empty_loses and scene.view.deck_size > 2:
            yield Reason("discard.empty", Motive.RACE, 0.3, gave=move.gave)
    elif move.makings and move.spares:
        weight = 0.2 if worse.cards > move.cards else 0.1
        yield Reason("shed.spare", Motive.SHED, weight, makings=move.makings, count=move.spares)
    elif move.cards == 1 and not move.makings and move.gave != GOAL and GOAL in scene.unseen:
        fives = scene.unseen.count(GOAL)
        yield Reason("shed.to_one", Motive.SHED, 0.1, outs=fives, unseen=unseen)
    elif move.gave > GOAL:
        weight = 0.1 if worse.cards > move.cards else 0.05
        outs = max(scene.unseen.count(GOAL - sum(move.kept) + rank) for rank in move.kept)
        if outs:
            yield Reason("shed.big", Motive.SHED, weight, gave=move.gave, outs=outs, unseen=unseen)
        else:
            yield Reason("shed.big.far", Motive.SHED, weight, gave=move.gave)
    elif not scene.makings:
        yield Reason("shed.misfit", Motive.SHED, 0.04, gave=move.gave)


def _shielding(move: Candidate, worse: Candidate) -> Reasons:
    """Offer what one more card does against his steal."""
    scene = move.scene
    steals_a_card_more = move.kind is Kind.STEAL and move.cards > worse.cards
    if move.kind is not Kind.DRAW and not steals_a_card_more:
        return
    if move.cards == 2 and scene.my_next_empty_loses:
        weight = 0.1 + 2 * worse.he_steals if worse.cards == 1 else 0.1
        yield Reason("shield.forfeit", Motive.RACE, weight)
    elif scene.makings:
        weight = max(2 * (worse.makings_stolen - move.makings_stolen), 0.04)
        yield Reason("shield", Motive.SHIELD, weight, makings=move.makings, cards=move.cards)
    elif move.cards == 2:
        yield Reason("shield.last", Motive.SHIELD, 0.035)


def _defending(move: Candidate, worse: Candidate) -> Reasons:
    """Offer what a move keeps from him: a safe turn, a card, or a reading of the hand."""
    scene = move.scene
    unbreakable = worse.outlook.he_makes_safe
    saves_the_steal = worse.kind is Kind.STEAL and move.kind is not Kind.STEAL
    steal_can_wait = scene.rival_five < OFTEN and not scene.i_may_repeat
    if saves_the_steal and steal_can_wait and unbreakable >= NOW_AND_THEN:
        weight = scene.rules.sum_five * unbreakable
        yield Reason("keep_steal", Motive.KEEP_STEAL, weight, makes=unbreakable)

    he_would_take = 0.0 if worse.takes_face_up else worse.outlook.takes_face_up
    if move.takes_face_up and not move.swaps_like_for_like and he_would_take >= 2 * SOMETIMES:
        fives_stopped = worse.outlook.he_makes - move.outlook.he_makes
        weight = 0.5 * he_would_take + scene.rules.sum_five * fives_stopped
        yield Reason("deny", Motive.DENY, weight, face_up=move.took, takes=he_would_take)

    steals_avoided = worse.he_steals - move.he_steals
    if move.makings and steals_avoided >= 2 * SOMETIMES and move.he_steals < OFTEN:
        weight = 0.25 * steals_avoided
        yield Reason("quiet", Motive.HIDE, weight, steals=move.he_steals, makings=move.makings)

    if move.takes_face_down and not worse.takes_face_down:
        if scene.my_shown:
            yield Reason("hide.seen", Motive.HIDE, 0.1, rank=min(scene.my_shown))
        else:
            yield Reason("hide", Motive.HIDE, 0.025)


def _standing_still(move: Candidate, worse: Candidate) -> Reasons:
    """Offer what is gained by a turn that leaves the hand as it is."""
    scene = move.scene
    if move.kind is not Kind.PASS and not move.swaps_like_for_like:
        return
    if scene.makings:
        yield Reason("stay.makings", Motive.BUILD, 0.05, makings=scene.makings)
    elif scene.barred in _WORTH_REPEATING:
        yield Reason(f"stay.{scene.barred}", Motive.BUILD, 0.03)
    else:
        yield Reason("stay", Motive.BUILD, 0.02)


def _ending(move: Candidate, worse: Candidate) -> Reasons:
    """Offer what is better about how the deal ends. The last of these is always offered."""
    scene = move.scene
    if scene.deck_is_low and not move.is_blind:
        nearer = abs(sum(move.kept) - GOAL) <= abs(sum(worse.kept) - GOAL)
        if nearer and move.wins > worse.wins:
            weight = 0.1 + 2 * (move.wins - worse.wins)
            facts = {"count": scene.view.deck_size, "total": sum(move.kept)}
            yield Reason("nearness", Motive.NEARNESS, weight, **facts)

    # These say what comes of a move and not how, so they yield to almost any other.
    if scene.my_lone_bonus > 0 and move.my_lone_five - worse.my_lone_five >= NOW_AND_THEN:
        chances = {"lone": move.my_lone_five, "other": worse.my_lone_five}
        yield Reason("ending.lone", Motive.LONE_FIVE, 0.015, **chances)
    if scene.his_lone_bonus > 0 and worse.his_lone_five - move.his_lone_five >= NOW_AND_THEN:
        chances = {"lone": move.his_lone_five, "other": worse.his_lone_five}
        yield Reason("ending.his_lone", Motive.DENY, 0.015, **chances)
    if move.wins - worse.wins >= NOW_AND_THEN / 2:
        yield Reason("ending", Motive.ODDS, 0.01, wins=move.wins, other=worse.wins)
    yield Reason("ending.even", Motive.ODDS, 0.005)


_FINDERS = (
    _stealing,
    _making_five,
    _waiting,
    _building,
    _shedding,
    _shielding,
    _defending,
    _standing_still,
    _ending,
)
