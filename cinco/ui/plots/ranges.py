"""A range as a grid of hands, in sections by how near each is to a 5."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from bokeh.models import ColumnDataSource
from bokeh.models.annotations.legends import Legend, LegendItem
from bokeh.plotting import figure

from cinco.engine.config import GOAL
from cinco.strategy.features.hands import makings_in
from cinco.ui.plots import canvas
from cinco.ui.plots.charts import add_cells
from cinco.ui.plots.matrix import ACTION_COLOURS, describe_mix
from cinco.ui.plots.words import Words

_NEARNESS = ("five", "discard", "makings", "far")  # the sections, in order
_COLOURED_AS = {"replace_laid": "replace_face_down", "refill": "draw", "done": "pass"}
_COLUMNS = 7
_MOST_HANDS = 63  # of one player; any more are the rarest, and are left out
_ROW_PIXELS = 36
_HEADING_ROWS = 0.62  # the height of a section's heading
_BORDER_PIXELS = 2
_LEGEND_PIXELS = 48
_STRIPES_SHARE = 0.94  # of a cell's width and height
_STRONGEST_ALPHA = 0.7  # dark text can still be read over it
_FAINT_ALPHA = 0.25
_RARE_HAND = 0.002  # a hand with a smaller chance is drawn faint
_BIG_RANK = 6  # as good as any other, in telling what sums to 5
_LONGEST_NAME = 7  # characters; a longer hand is written close, as in "1 6+×3" or "124 6+×2"


class _Layout(NamedTuple):
    """Where each row of a frame has its cell. Both are NaN for a row that has none."""

    x: Any
    y: Any


def range_grid(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw a cell for each hand that a player may hold, the darker the likelier.

    Of more than 63 hands, the likeliest are drawn.

    Args:
        frame: The frame of `cinco.stats.ranges.hands`, or its rows for one player.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import ranges
        >>> from cinco.stats.estimates import where
        >>> from cinco.ui import plots
        >>> his = where(ranges.hands("up 7: he discards 9"), who="rival")
        >>> plot = plots.range_grid(his)
        >>> plot.select_one({"name": "headings"}).data_source.data["text"][0][:9]
        'Sums to 5'
    """
    words = Words(language, "ranges")
    grid = _Grid(words, legend_pixels=0)
    grid.add_cells_and_texts("colour")

    def fill(frame: pd.DataFrame) -> None:
        chances = frame["estimate"].to_numpy(float)
        likeliest = frame.groupby("who")["estimate"].transform("max").to_numpy(float)
        alphas = _STRONGEST_ALPHA * np.sqrt(chances / likeliest)
        layout = grid.lay_out(frame.assign(chance=chances))
        colours = [f"rgba(0, 158, 115, {alpha:.3f})" for alpha in alphas]
        hover = canvas.hover_columns(frame, words, "hand")
        grid.fill_cells(frame["hand"], chances, layout, colour=colours, **hover)

    return canvas.attach_fill(grid.plot, fill, frame)


def strategy_grid(frame: pd.DataFrame, language: str = "en") -> figure:
    """Draw a cell for each hand of the player to move, with its chance, striped by its mix.

    Of more than 63 hands, the likeliest are drawn. One that is hardly ever held is faint.

    Args:
        frame: The frame of `cinco.stats.ranges.strategy`.
        language: The language of the labels, "en" or "es".

    Example:
        >>> from cinco.stats import ranges
        >>> from cinco.ui import plots
        >>> plot = plots.strategy_grid(ranges.strategy("up 7:"))
        >>> plot.legend[0].items[0].label.value
        'Draw'
    """
    words = Words(language, "ranges")
    grid = _Grid(words, _LEGEND_PIXELS)
    stripes = {action: _add_stripes(grid.plot, colour) for action, colour in ACTION_COLOURS.items()}
    items = [
        LegendItem(label=words.name("stripe", action), renderers=[renderer])
        for action, renderer in stripes.items()
    ]
    grid.plot.add_layout(Legend(items=items, nrows=2, glyph_width=12, label_height=16))
    canvas.move_legend_above(grid.plot)
    grid.add_cells_and_texts("rgba(0, 0, 0, 0.03)")

    def fill(frame: pd.DataFrame) -> None:
        layout = grid.lay_out(frame)
        drawn = np.isfinite(layout.x)
        shares = _shares_of_actions(frame)
        chances = frame["chance"].to_numpy(float)
        widths = shares[drawn] * _STRIPES_SHARE
        middles = widths.cumsum(axis=1) - widths / 2 - _STRIPES_SHARE / 2
        for index, renderer in enumerate(stripes.values()):
            renderer.data_source.data = {
                "x": layout.x[drawn] + middles[:, index],
                "y": layout.y[drawn],
                "width": widths[:, index],
                "alpha": np.where(chances[drawn] < _RARE_HAND, _FAINT_ALPHA, _STRONGEST_ALPHA),
            }
        mixes = [
            describe_mix(row, words) if shown else ""
            for row, shown in zip(shares, drawn, strict=True)
        ]
        what = [f"{words.column('hand')}: {hand}" for hand in frame["hand"]]
        grid.fill_cells(
            frame["hand"], chances, layout, what=what, figure=mixes, detail=[""] * len(frame)
        )

    return canvas.attach_fill(grid.plot, fill, frame)


def colour_of_action(action: str) -> str:
    """Return the colour of an action's stripes. Three actions borrow that of a like one."""
    return ACTION_COLOURS[_COLOURED_AS.get(action, action)]


class _Grid:
    """This is a figure in which a unit across is a cell's width, and a unit down is its height."""

    def __init__(self, words: Words, legend_pixels: int) -> None:
        self._words = words
        self._margin_pixels = legend_pixels + 2 * _BORDER_PIXELS
        self._cells = canvas.empty_source("x", "y", "colour", "name", "percent")
        self._headings = ColumnDataSource({"y": [], "text": []})
        self.plot = canvas.blank_figure(_ROW_PIXELS, x_range=(0, _COLUMNS), y_range=(1, 0))
        self.plot.update(min_border=_BORDER_PIXELS, min_border_left=_BORDER_PIXELS)
        self.plot.axis.visible = False
        self.plot.grid.visible = False

    def add_cells_and_texts(self, colour: str) -> None:
        """Add the cells and every text, over whatever is drawn already."""
        add_cells(self.plot, self._cells, colour)
        style = {"text_font": {"value": canvas.FONT}, "text_color": canvas.INK}
        centred = {
            "text_align": "center",
            "source": self._cells,
            "text_font_size": "10.5px",
            **style,
        }
        texts = (
            self.plot.text("x", "y", "name", text_font_style="bold", y_offset=-1, **centred),
            self.plot.text("x", "y", "percent", text_baseline="top", y_offset=2, **centred),
        )
        for renderer in texts:
            renderer.nonselection_glyph = None
        self.plot.text(
            0,
            "y",
            "text",
            source=self._headings,
            name="headings",
            text_font_size="12px",
            x_offset=1,
            y_offset=-3,
            **style,
        )

    def lay_out(self, frame: pd.DataFrame) -> _Layout:
        """Give each hand's first row a cell, write the headings, and fit the figure to them."""
        players = frame.get("who", "")
        hands = frame[["hand", "chance"]].assign(who=players, row=range(len(frame)))
        hands = hands.drop_duplicates(["who", "hand"])
        hands["ranks"] = hands["hand"].map(_ranks_in)
        hands["nearness"] = hands["ranks"].map(_nearness)

        layout = _Layout(np.full(len(frame), np.nan), np.full(len(frame), np.nan))
        headings: dict[str, list[Any]] = {"y": [], "text": []}
        top = 0.0
        for who, range_of_one in hands.groupby("who", sort=False):
            drawn = range_of_one.nlargest(_MOST_HANDS, "chance").sort_values("ranks")
            owner = f"{self._words.name('who', who)} · " if hands["who"].nunique() > 1 else ""
            for nearness in _NEARNESS:
                rows = drawn.loc[drawn["nearness"] == nearness, "row"].to_numpy()
                if len(rows) == 0:
                    continue
                total = range_of_one.loc[range_of_one["nearness"] == nearness, "chance"].sum()
                name = self._words.name("nearness", nearness)
                top += _HEADING_ROWS
                headings["y"].append(top)
                headings["text"].append(f"{owner}{name}: {self._words.percent(total)}")
                lines, columns = np.divmod(np.arange(len(rows)), _COLUMNS)
                layout.x[rows] = columns + 0.5
                layout.y[rows] = top + lines + 0.5
                top += lines[-1] + 1

        self._headings.data = dict(headings)
        self.plot.y_range.update(start=max(top, 1), end=0)
        self.plot.height = round(top * _ROW_PIXELS) + self._margin_pixels
        return layout

    def fill_cells(self, hands: Any, chances: Any, layout: _Layout, **columns: Any) -> None:
        """Write each hand's name and chance in its cell. `columns` has the colours and hovers."""
        drawn = np.isfinite(layout.x)
        cells = list(zip(hands, chances, drawn, strict=True))
        self._cells.data = {
            "x": layout.x,
            "y": layout.y,
            "name": [self._shorten(hand) if shown else "" for hand, _, shown in cells],
            "percent": [self._words.percent(chance) if shown else "" for _, chance, shown in cells],
            **columns,
        }

    def _shorten(self, hand: str) -> str:
        """Return a hand's name as its cell has it."""
        if len(hand) <= _LONGEST_NAME:
            return self._words.name("hand", hand)
        cards = hand.split()
        small = [card for card in cards if card != "6+"]
        big_cards = cards.count("6+")
        big = f"6+×{big_cards}" if big_cards > 1 else "6+" * big_cards
        spaced = " ".join([*small, big]).strip()
        return spaced if len(spaced) <= _LONGEST_NAME else f"{''.join(small)} {big}".strip()


def _add_stripes(plot: Any, colour: str) -> Any:
    source = ColumnDataSource({"x": [], "y": [], "width": [], "alpha": []})
    return plot.rect(
        "x", "y", "width", _STRIPES_SHARE, color=colour, alpha="alpha", line_width=0, source=source
    )


def _shares_of_actions(frame: pd.DataFrame) -> Any:
    """Return how often each row's hand plays each action of `ACTION_COLOURS`, by row and action."""
    by_hand = frame.groupby(["hand", frame["action"].replace(_COLOURED_AS)])["mix"].sum().unstack()
    return by_hand.reindex(index=frame["hand"], columns=list(ACTION_COLOURS)).fillna(0).to_numpy()


def _ranks_in(hand: str) -> tuple[int, ...]:
    return tuple(
        _BIG_RANK if card == "6+" else int(card) for card in hand.split() if card != "none"
    )


def _nearness(ranks: tuple[int, ...]) -> str:
    """Return the section of a hand: it sums to 5, or would after one discard, or more, or not."""
    if sum(ranks) == GOAL:
        return "five"
    if sum(ranks) - GOAL in ranks:
        return "discard"
    return "makings" if makings_in(ranks) else "far"
