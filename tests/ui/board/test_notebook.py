import pytest

import cinco
from tests.tabs import Tab


def position():
    return cinco.Deal.arrange(hands=([1, 4, 9], [7]), centre=(8, 2, 12))


def passing_or_drawing(view):
    return next(action for action in view.legal_actions if action.kind in ("pass", "draw"))


class OwnPlayer:
    def choose(self, view):
        return passing_or_drawing(view)


@pytest.mark.parametrize("rival", [passing_or_drawing, OwnPlayer()])
def test_a_position_is_played_against_the_users_rival_and_left_as_it_was(rival):
    deal = position()
    tab = Tab(cinco.board(rival, deal=deal).page)
    assert tab.state["hint"]["actions"][0]["win_game"] is None
    assert tab.state["table"]["clock"] is None
    nine = tab.state["table"]["position"]["hand"][-1]
    for move in ({"kind": "discard", "card": nine}, {"kind": "done"}, {"kind": "call"}):
        assert "code" not in tab.send("play", **move)
    assert tab.state["table"]["outcome"]["points"] == [2, 0]
    assert [move["kind"] for move in tab.state["table"]["recent"]] == ["discard", "draw", "call"]
    tab.send("rematch")
    assert tab.state["table"]["moves"] == deal.view(0).turn == 0


def test_a_seed_gives_the_same_game_and_hints_can_be_left_out():
    first, second = (Tab(cinco.board("greedy", seed=3, hints=False).page).state for _ in range(2))
    assert first["table"]["position"] == second["table"]["position"]
    assert first["table"]["score"] == [0, 0] and "hint" not in first


@pytest.mark.parametrize(
    ("blunder", "said"),
    [(lambda: 1 / 0, "ZeroDivisionError"), (lambda: cinco.Action("call"), "legal_actions")],
)
def test_a_failing_rival_is_reported_and_asked_again(blunder, said):
    answers = iter([blunder, lambda: cinco.Action("pass")])
    tab = Tab(cinco.board(lambda view: next(answers)(), deal=position()).page)
    tab.send("play", kind="pass")
    tab.send("play", kind="done")
    assert said in tab.pushes("trouble")[0] and tab.state["table"]["phase"] == "acted"
    assert "code" in tab.send("play", kind="draw")
    tab.send("play", kind="done")
    assert tab.state["table"]["phase"] == "turn"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rival": "nobody"}, "Unknown player"),
        ({"rival": 3}, "function of a View"),
        ({"rival": OwnPlayer}, "function of a View"),
        ({"deal": "1 4 9"}, "cinco.Deal"),
        ({"target": 20}, "15 or to 45"),
        ({"language": "fr"}, "Unknown language"),
    ],
)
def test_a_bad_argument_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        cinco.board(**arguments)
