"""Whole guided games, read as the browser is sent them, in which the guide is never caught out.

Each function of `CHECKS` yields the faults of one kind that it finds on one screen.
"""

import re
from collections import Counter
from itertools import count

import pytest

import cinco
from cinco.coach.mistakes import Evaluation, distinct
from cinco.core.texts import LANGUAGES
from cinco.strategy.hints.figures import write_percent
from cinco.strategy.hints.ranking import TIE
from cinco.ui.board.hints import serialise_hint

RULES = {
    "traditional": cinco.Rules(),
    "at_once": cinco.Rules("at_once"),
    "forty_cards": cinco.Rules(deck=40),
    "standard": cinco.Rules(mode="standard"),
    "challenge": cinco.Rules(mode="challenge", characters=("magpie", "fox")),
}
POINTS = re.compile(r"\d+[.,]\d\d(?!\d|%)")
GAME_CHANCE = re.compile(r"[<>]?\d+[.,]\d%")
DOUBT = re.compile("seems|not certain|margin of error|parece|no es seguro|margen de error")
ABOUT_THE_GAME = re.compile("the game|el juego")
BAD_WORDS = re.compile(
    r"[{}]|\bNone\b(?! of)|\d \d|  |que solo valdría|te faltan soltar|: (Otherwise|Si no),"
    r"|\b([Aa]n? (8|11)\b|a el |de el )|only under|apenas menos"
)


class Screen:
    """One hint, with what the browser is sent of it."""

    def __init__(self, hint, evaluation):
        self.hint = hint
        self.evaluation = evaluation
        self.shown = serialise_hint(hint, every_move=True)
        self.star, *self.others = self.shown["actions"]
        self.moves = list(zip(distinct(hint), self.shown["actions"], strict=True))

    def gap(self, move):
        return round(self.star["value"] - move["value"], 2)

    def why_nots(self):
        for move in self.others:
            for language in LANGUAGES:
                yield move, language, move["why"][language]


def figures_that_disagree(screen):
    for move, language, why in screen.why_nots():
        points = [float(figure.replace(",", ".")) for figure in POINTS.findall(why)]
        chances = GAME_CHANCE.findall(why)
        beside = [write_percent(each["win_game"], language, 1) for each in (move, screen.star)]
        if points not in ([], [abs(screen.gap(move))]) or chances not in ([], beside):
            yield why
        if points and (chances or move["by_score"]):
            yield why


def gaps_of_nothing(screen):
    for _, _, why in screen.why_nots():
        if re.search(r"\b0[.,]00\b", why) or len(set(GAME_CHANCE.findall(why))) == 1:
            yield why


def doubts_about_wide_gaps(screen):
    for move, _, why in screen.why_nots():
        if DOUBT.search(why) and screen.gap(move) >= 0.2:
            yield why


def losses_said_of_a_lead(screen):
    for move, _, why in screen.why_nots():
        if screen.gap(move) <= 0 and re.search(r"(gives? up|ceder?) \d", why):
            yield why


def scores_that_go_unsaid(screen):
    """A move that plainly has more points than the star is passed over only for the game's sake."""
    richest = max(screen.shown["actions"], key=lambda move: (not move["exploits"], move["value"]))
    if screen.gap(richest) <= -0.1 and richest["loss"] > 0:
        for why in (*screen.star["why"].values(), *richest["why"].values()):
            if not ABOUT_THE_GAME.search(why):
                yield why


def costs_that_disagree(screen):
    if screen.hint.rollouts:
        for valued, move in screen.moves:
            cost = screen.evaluation.verdict(valued.action).cost
            if cost and not move["by_score"] and cost != screen.gap(move):
                yield f"{cost} for {move}"
            if cost and move["about_as_good"]:
                yield f"{cost} for {move}"


def calls_that_lose_a_tie(screen):
    for move in screen.others:
        if move["kind"] == "call" and move["loss"] <= TIE:
            yield str(move)


def mixes_that_lose(screen):
    mixed = [move for move in screen.shown["actions"] if move["mix"]]
    for move in mixed:
        if not move["about_as_good"] or move["exploits"] or screen.gap(move) >= 0.1:
            yield str(move)
    for language, remarks in screen.shown["remarks"].items():
        told = sorted(re.findall(r"\d+%", remarks.get("mix", "")))
        if told != sorted(write_percent(move["mix"], language) for move in mixed):
            yield str(remarks)
    if mixed and (not screen.star["mix"] or round(sum(move["mix"] for move in mixed), 6) != 1):
        yield str(mixed)


def mixes_against_the_reason(screen):
    kept = screen.hint.explanation.merit(screen.moves[0][0].action).facts.get("makings", ())
    for valued, move in screen.moves[1:]:
        if move["mix"] and valued.action.card and valued.action.card.rank in kept:
            yield screen.star["why"]["en"]


def why_nots_that_repeat_the_why(screen):
    for move, language, why in screen.why_nots():
        last_sentence = screen.star["why"][language].split(". ")[-1]
        if POINTS.search(why) and not move["about_as_good"] and last_sentence in why:
            yield why


def merits_that_are_none(screen):
    """Such as a 5 that is hardly ever called, or figures that speak for the other move."""
    explanation = screen.hint.explanation
    for valued, move in screen.moves:
        if move["about_as_good"]:
            merit = explanation.merit(valued.action)
            facts = merit.facts
            seldom_called = merit.key.startswith("five.") and facts.get("calls", 1) < 0.14
            wins_less = "other" in facts and facts.get("wins", 1) <= facts["other"]
            if seldom_called or wins_less:
                yield move["why"]["en"]


def risks_that_go_unnamed(screen):
    """A third empty hand, made or likely, and a lone 5 that he mostly steals."""
    view = screen.hint.view
    hand = [card.rank for card in view.hand]
    on_the_brink = view.empties[view.seat] == 2
    star_keeps_more = screen.star["kind"] not in ("discard", "call", "use")
    for valued, move in screen.moves[1:]:
        if move["kind"] != "discard" or screen.hint.explanation.is_level(valued.action):
            continue
        why = move["why"]["en"]
        stolen = valued.reply.get("steal", 0) > 0.8 and not view.guards[view.seat]
        left_bare = len(hand) == 2 and stolen and star_keeps_more
        if on_the_brink and (len(hand) == 1 or left_bare) and "third" not in why:
            yield why
        lone_five = sum(hand) - valued.action.card.rank == 5 and view.rules.call != "at_once"
        if left_bare and lone_five and not on_the_brink and "your 5 alone" not in why:
            yield why


def doubts_about_what_was_seen(screen):
    """Nothing that is certain is given as a chance, and he calls no oftener than he holds 5."""
    sure_of_his_five = all(5 in ranks for ranks, _ in screen.hint.rival_hands)
    for _, move in screen.moves:
        why = move["why"]["en"]
        if sure_of_his_five and "of his cards is a 5 in" in why:
            yield why
        calls = dict(move["reply"]).get("call", 0)
        leaves_his_hand = move["kind"] not in ("steal", "use", "choose")
        if leaves_his_hand and calls > screen.shown["rival_five"]:
            yield f"he calls {calls}, and holds 5 at {screen.hint.rival_five}"


def swaps_that_change_nothing(screen):
    """A swap of a 3 for a 3 neither brings a card nor keeps one from him."""
    face_up = screen.hint.view.face_up.rank
    for valued, move in screen.moves:
        like_for_like = move["slot"] == 1 and valued.action.card.rank == face_up
        if like_for_like and re.search("gives you|from him|brings you", move["why"]["en"]):
            yield move["why"]["en"]


def broken_sentences(screen):
    for language in LANGUAGES:
        whys = [move["why"][language] for move in screen.shown["actions"]]
        remarks = screen.shown["remarks"][language]
        for sentence in whys + [told for topic, told in remarks.items() if topic != "other_rules"]:
            if BAD_WORDS.search(sentence) or not re.fullmatch(r"[A-ZÉ\d].+\.", sentence):
                yield sentence


def figures_that_look_final(screen):
    for valued, move in screen.moves:
        if move["provisional"] != (screen.hint.rollouts == 0 and valued.error > 0):
            yield str(move)


CHECKS = (
    figures_that_disagree,
    gaps_of_nothing,
    doubts_about_wide_gaps,
    losses_said_of_a_lead,
    scores_that_go_unsaid,
    costs_that_disagree,
    calls_that_lose_a_tie,
    mixes_that_lose,
    mixes_against_the_reason,
    why_nots_that_repeat_the_why,
    merits_that_are_none,
    risks_that_go_unnamed,
    doubts_about_what_was_seen,
    swaps_that_change_nothing,
    broken_sentences,
    figures_that_look_final,
)


def screens_of(rules, seed, every, refine_every):
    """Yield screens of a game against El Cuervo, by a learner who often takes the star."""
    match = cinco.Match(15, seed=seed, rules=rules)
    learner, cuervo = cinco.player("regular", seed), cinco.player("cuervo", seed)
    decisions = count()
    while not match.over:
        if match.to_move is None:
            match.next_deal()
            continue
        view = match.view(match.to_move)
        action = (cuervo if view.seat else learner).choose(view, match.score)
        if view.seat == 0 and (number := next(decisions)) % every == 0:
            evaluation = Evaluation(view, match.score)
            yield Screen(evaluation.quick, evaluation)
            if number % refine_every == 0:
                yield Screen(evaluation.refined(), evaluation)
            if number % 3:
                action = evaluation.quick.actions[0].action
        match.play(action)


def sweep(rules, seeds, every, refine_every):
    faults = {}
    seen = Counter()
    for seed in seeds:
        for screen in screens_of(rules, seed, every, refine_every):
            seen.update(screens=1, by_score=any(move["by_score"] for move in screen.others))
            for check in CHECKS:
                for fault in check(screen):
                    faults.setdefault(check.__name__, (fault, screen.hint.view))
    return faults, seen


@pytest.mark.parametrize("name", RULES)
def test_a_guided_game_has_no_fault(name):
    every = 4 if name in ("traditional", "at_once") else 16
    faults, seen = sweep(RULES[name], [1], every, refine_every=1000)
    assert faults == {} and seen["screens"] > 2


@pytest.mark.slow
@pytest.mark.parametrize("name", RULES)
def test_many_guided_games_have_no_fault(name):
    seeds = range(2, 4) if name == "traditional" else [2]
    faults, seen = sweep(RULES[name], seeds, every=1, refine_every=12)
    assert faults == {} and seen["screens"] > 20 and (seen["by_score"] or name != "traditional")
