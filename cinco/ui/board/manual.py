"""The game's manual, as HTML for a page that includes the sprites, the icons and manual.css."""

from html import escape

from cinco.core.texts import catalogue, language_named
from cinco.engine.config import ENDING_POINTS
from cinco.engine.modes.catalogue import EXTRA_NAMED, LADDER, POWER_CARDS, QUICK_CARDS
from cinco.game.cards import SUITS
from cinco.ui.board.extras import words_for

_BACK = 0  # in place of a rank: a card lying face down


def manual_html(language: str) -> str:
    """The whole manual in Spanish ("es") or English ("en")."""
    language = language_named(language)
    page = _Page(language)
    chapters = (_aim, _set_up, _turns, _actions, _empty_hand, _scoring, _clock, _knowledge, _table)
    body = "".join(chapter(page) for chapter in (*chapters, _standard, _challenge))
    return f'<article class="manual" lang="{language}">{body}</article>'


class _Page:
    """The manual's building blocks, in one language."""

    def __init__(self, language: str) -> None:
        self._language, self._texts = language, catalogue("manual", language)
        self._cards_shown = 0

    def say(self, key: str) -> str:
        return escape(self._texts[key], quote=False)

    def prose(self, key: str) -> str:
        """A message as paragraphs, one for each of its lines."""
        return "".join(f"<p>{line}</p>" for line in self.say(key).splitlines())

    def chapter(self, key: str, *topics: str) -> str:
        return f"<section><h3>{self.say(key)}</h3>{''.join(topics)}</section>"

    def topic(self, key: str, *picture: str, icon: str = "") -> str:
        """A heading and its text; a picture stands beside them, and its caption describes it."""
        badge = f'<svg aria-hidden="true"><use href="#icon-{icon}"/></svg>' if icon else ""
        words = f"<div><h4>{badge}{self.say(key)}</h4>{self.prose(f'{key}.text')}</div>"
        if picture:
            words += (
                f'<figure><div class="manual-felt" aria-hidden="true">{"".join(picture)}</div>'
                f"<figcaption>{self.say(f'{key}.caption')}</figcaption></figure>"
            )
        return f'<div class="manual-topic">{words}</div>'

    def cards(self, label: str, *ranks: int, lit: int | None = None) -> str:
        """Cards side by side over a label; the one at index `lit` is picked out."""
        row = "".join(self._card(rank, index == lit) for index, rank in enumerate(ranks))
        return f'<span class="manual-cards"><span>{row}</span>{self.say(f"label.{label}")}</span>'

    def button(self, kind: str, state: str = "") -> str:
        return f'<span class="manual-button {state}">{self.say(f"actions.{kind}")}</span>'

    def points(self, rows: dict[str, str]) -> str:
        head = "".join(
            f'<th scope="col">{self.say(f"points.{key}")}</th>' for key in ("ending", "points")
        )
        body = "".join(
            f'<tr><th scope="row">{self.say(f"points.{ending}")}</th><td>{points}</td></tr>'
            for ending, points in rows.items()
        )
        return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"

    def extras(self, names: tuple[str, ...]) -> str:
        """Each with its picture, and all that the table says of it."""
        return f'<ul class="manual-extras">{"".join(map(self._extra, names))}</ul>'

    def _extra(self, name: str) -> str:
        told = words_for(EXTRA_NAMED[name], self._language)
        words = {key: escape(text, quote=False) for key, text in told.items()}
        heading = " · ".join(dict.fromkeys((words["name"], words["title"])))
        manner = f"<p>{words['manner']}</p>" if "manner" in words else ""
        return (
            '<li><svg class="manual-card" viewBox="0 0 200 310" aria-hidden="true">'
            f'<use href="#card-extra-{name}"/><text x="100" y="282">{words["title"]}</text></svg>'
            f"<div><b>{heading}</b>"
            f"<i>{words['timing']}</i><p>{words['about']}</p>{manner}</div></li>"
        )

    def _card(self, rank: int, lit: bool) -> str:
        name = "back"
        if rank != _BACK:
            # Suits take turns, so that the pictures show they never matter.
            name = f"{rank}-{SUITS[self._cards_shown % len(SUITS)]}"
            self._cards_shown += 1
        classes = "manual-card manual-lit" if lit else "manual-card"
        return f'<svg class="{classes}" viewBox="0 0 200 310"><use href="#card-{name}"/></svg>'


def _sign(symbol: str) -> str:
    return f'<span class="manual-sign">{symbol}</span>'


def _aim(page: _Page) -> str:
    suits = [page.cards(suit, rank) for suit, rank in zip(SUITS, (1, 10, 11, 12), strict=True)]
    return page.chapter(
        "aim",
        page.topic("aim.deck", *suits),
        page.topic("aim.sum", page.cards("two_points", 1, 4), page.cards("five_points", 5)),
    )


def _set_up(page: _Page) -> str:
    return page.chapter(
        "set_up",
        page.topic("set_up.cut", page.cards("starts", 3, lit=0), page.cards("follows", 10)),
        page.topic("set_up.hands", page.cards("goes_back", 1, 2, 2)),
        page.topic("set_up.centre", page.cards("centre", _BACK, 7, _BACK)),
    )


def _turns(page: _Page) -> str:
    buttons = page.button("draw"), page.button("steal", "manual-barred"), page.button("pass")
    return page.chapter(
        "turns",
        page.topic("turns.one"),
        page.topic("turns.no_repeat", *buttons),
        page.topic("turns.round"),
    )


def _actions(page: _Page) -> str:
    arrow = _sign("→")
    pictures = {
        "draw": [page.cards("deck", _BACK), arrow, page.cards("yours", 3, 2, lit=1)],
        "steal": [
            page.cards("rival", _BACK, _BACK, lit=1),
            arrow,
            page.cards("yours", 4, 1, lit=1),
        ],
        "replace": [
            page.cards("yours", 3, 9, lit=1),
            _sign("⇄"),
            page.cards("centre", _BACK, 2, _BACK, lit=1),
        ],
        "discard": [page.cards("yours", 1, 4, 12, lit=2), arrow, page.cards("pile", 8)],
        "pass": [],
        "call": [page.cards("yours", 2, 3), arrow, page.button("call", "manual-offered")],
    }
    topics = [page.topic(f"actions.{kind}", *art, icon=kind) for kind, art in pictures.items()]
    return page.chapter(
        "actions", *topics, page.topic("actions.safe"), page.topic("actions.at_once")
    )


def _empty_hand(page: _Page) -> str:
    return page.chapter(
        "empty",
        page.topic(
            "empty.refill", page.cards("deck", _BACK), _sign("→"), page.cards("yours", 6, 1)
        ),
        page.topic("empty.forfeit"),
    )


def _scoring(page: _Page) -> str:
    points = {ending: str(n) for ending, n in ENDING_POINTS.items() if ending != "capped"}
    points["tie"] = "{0} – {0}".format(points["tie"])
    return page.chapter(
        "scoring",
        page.points(points),
        page.topic("scoring.no_call"),
        page.topic("scoring.nearest", page.cards("wins", 1, 3), page.cards("loses", 2, 4)),
        page.topic("scoring.game"),
    )


def _clock(page: _Page) -> str:
    return page.chapter("clock", page.topic("clock.limit", icon="clock"), page.topic("clock.pause"))


def _knowledge(page: _Page) -> str:
    return page.chapter("knowledge", page.topic("knowledge.seen"), page.topic("knowledge.hidden"))


def _table(page: _Page) -> str:
    return page.chapter(
        "table",
        page.topic("table.hand"),
        page.topic("table.notepad", icon="notepad"),
        page.topic("table.music"),
    )


def _standard(page: _Page) -> str:
    return page.chapter(
        "standard",
        page.topic("standard.cards"),
        page.extras(QUICK_CARDS + POWER_CARDS),
        page.topic("standard.playing"),
        page.topic("standard.guard", icon="guard"),
        page.topic("standard.seen", icon="eye"),
    )


def _challenge(page: _Page) -> str:
    return page.chapter(
        "challenge",
        page.topic("challenge.characters"),
        page.extras(LADDER),
        page.topic("challenge.ladder"),
    )
