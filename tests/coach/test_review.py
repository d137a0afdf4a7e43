import pytest

import cinco
from cinco import Match
from cinco.coach.mistakes import Verdict
from cinco.coach.review import (
    Review,
    moment_at,
    moments,
    move_counts,
    require_finished_match,
)
from cinco.strategy.hints.ranking import REFINED
from cinco.strategy.search import evidence
from tests.coaching import BLUNDER, blundered, with_lone_five
from tests.matches import CALL_RULES, played, stalling


def reviewed(match, seat=0):
    deals = range(len(match.open_deals))
    return Review(match, [[m.verdict() for m in moments(match, n)] for n in deals], seat)


@pytest.mark.parametrize("rules", CALL_RULES)
def test_a_replay_gives_the_views_and_scores_that_the_players_had(rules):
    match, player, had = Match(rules=rules, seed=4), cinco.player("greedy", 1), []
    while not match.over:
        if match.to_move is None:
            match.next_deal()
        had.append((match.view(match.to_move), match.score))
        match.play(player.choose(had[-1][0]))
    record = Match.from_json(match.to_json())
    replayed = [m for number in range(len(record.open_deals)) for m in moments(record, number)]
    assert [(m.deal.view(m.move.seat), m.score) for m in replayed] == had
    for moment in replayed[:40]:
        assert moment.line.prefix(moment.step) == cinco.Line.of(moment.view, moment.score)


@pytest.mark.parametrize("rules", CALL_RULES)
def test_whoever_follows_either_hint_makes_no_mistake(rules):
    match = Match(rules=rules, seed=2)
    while (seat := match.to_move) is not None:
        hint = cinco.hint(match.view(seat), REFINED * seat, score=match.score)
        match.play(hint.actions[0].action)
    match.resign(0)
    review = reviewed(match)
    assert not any(verdict.cost for verdict in review.verdicts[0])
    assert review.ledger.luck == match.score[0] - match.score[1] and review.error_rate == 0


def test_the_costliest_mistake_comes_first_and_dents_the_graph():
    match = blundered()
    review = reviewed(match)
    assert review.mistakes[0][:2] == (0, BLUNDER)
    assert moment_at(match, 0, BLUNDER).move.action.kind == "draw"
    [chances] = review.chances
    assert chances[BLUNDER] > chances[BLUNDER + 1] and chances[-1] == 0
    assert len(chances) == move_counts(match)[0] + 1


def test_the_ledger_adds_up_from_either_seat():
    match = played(Match(seed=3))
    verdicts = [[Verdict(0, False, 0.5, 0.3, 0.5, 0.4), Verdict(1, False, 2, 0.4, 0.5, 0.3)]]
    verdicts[0].append(Verdict(0, True, 0, 0, 0.5, 0.5))
    margin = match.score[0] - match.score[1]
    assert Review(match, verdicts).ledger == pytest.approx((margin, 0.5, 2, margin - 1.5, 0.5))
    assert Review(match, verdicts, 1).ledger.luck == 1.5 - margin
    assert Review(match, verdicts).error_rate == 50  # the forced move is no decision


def test_a_match_given_up_before_any_move_has_a_review():
    match = Match(seed=1)
    match.resign(1)
    review = reviewed(match)
    assert (review.chances, review.error_rate, review.ledger.luck) == ([[1]], None, 0)


def test_an_unfinished_match_is_refused():
    with pytest.raises(ValueError, match="not over"):
        require_finished_match(with_lone_five())


def test_a_late_move_of_a_long_deal_costs_no_more_to_judge(monkeypatch):
    match, filtered = Match(seed=1), []
    while match.to_move is not None:
        match.play(stalling(match))
    first_filtered = evidence._first_move_to_filter

    def counted(history):
        filtered.append(len(history) - first_filtered(history))
        return first_filtered(history)

    monkeypatch.setattr(evidence, "_first_move_to_filter", counted)
    for number, moment in enumerate(moments(match, 0)):
        if number in (100, 998):
            moment.verdict()
    assert number == 999 and 0 < max(filtered) <= 42
