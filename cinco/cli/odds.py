"""`cinco odds`."""

import json
import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cinco.cli.app import app
from cinco.cli.options import Call

if TYPE_CHECKING:
    import pandas as pd

_SHOWN = 5  # best and worst hands
_FIGURES = ["estimate", "error"]


@app.command()
def odds(
    hand: Annotated[
        str | None,
        typer.Option(metavar="CARDS", help='Three cards, such as "1 4 Rey", to see their outlook.'),
    ] = None,
    call: Call = "own_turn",
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object, with every hand.")
    ] = False,
) -> None:
    """Print the opening odds.

    They are exact counts, and how each hand fares when El Cuervo plays both seats.
    """
    ranks = None if hand is None else _ranks(hand)

    from cinco.stats import openings
    from cinco.stats.estimates import where

    hands = openings.by_hand(call)
    if ranks:
        hands = where(hands, **dict(zip(openings.CARDS, ranks, strict=True)))
    if as_json:
        print(json.dumps(_document(hands, call), allow_nan=False))
    elif ranks:
        _print_outlook(f"The hand {' '.join(map(str, ranks))}", hands)
    else:
        _print_exact()
        _print_outlook("Any hand", openings.by_seat(call))
        _print_extremes(where(hands, seat="starter", measure="net").dropna())


def _ranks(hand: str) -> list[int]:
    from cinco.game.position_text import ranks_in

    ranks = sorted(ranks_in(hand))
    if len(ranks) != 3:
        raise ValueError(f'An opening hand has three cards, such as "1 4 Rey", not {len(ranks)}.')
    if sum(ranks) == 5:
        raise ValueError("That hand sums to 5, so it goes back and is dealt again.")
    return ranks


def _document(hands: "pd.DataFrame", call: str) -> dict[str, Any]:
    from cinco.stats import exact, openings
    from cinco.stats.table_cache import table_of

    sums, distances = exact.opening_sums(), exact.opening_distances()
    return {
        "hands": exact.ALL_WAYS,
        "sums": {str(total): int(ways) for total, ways in sums[["sum", "ways"]].to_numpy()},
        "fewest_actions": {str(n): int(ways) for n, ways in enumerate(distances["ways"])},
        "chances": {
            name: {"fraction": str(chance), "value": float(chance)}
            for name, chance in exact.opening_chances().items()
        },
        "table": dict(table_of("opening", call).provenance),
        "by_seat": _records(openings.by_seat(call), ["seat"]),
        "by_hand": _records(hands, [*openings.CARDS, "seat"]),
    }


def _records(frame: "pd.DataFrame", keys: list[str]) -> Any:
    """A record for each value of the keys, with each measure and its error."""
    wide = frame.pivot(index=[*keys, "samples"], columns="measure", values=_FIGURES)
    wide.columns = [re.sub("_estimate$", "", f"{name[1]}_{name[0]}") for name in wide.columns]
    return json.loads(wide.sort_index(axis=1).reset_index().to_json(orient="records"))


def _print_exact() -> None:
    from cinco.stats import exact

    chances = exact.opening_chances()
    print(f"Exact, over the {exact.ALL_WAYS:,} hands of three cards")
    for label, name in (("Holds a 5", "holds_five"), ("Sums to 5, and goes back", "redeal")):
        print(f"  {label:<28}{int(chances[name] * exact.ALL_WAYS):>6,}{float(chances[name]):>9.2%}")
    for actions, ways, chance in exact.opening_distances().to_numpy()[1:]:
        label = f"{actions:.0f} action{'s' * int(actions > 1)} from a 5 at best"
        print(f"  {label:<28}{ways:>6,.0f}{chance:>9.2%}")
    print(f"  {'A cut ties':<28}{chances['cut_ties']!s:>6}{float(chances['cut_ties']):>9.2%}")
    print("\n" + "   Sum  Hands  Chance" * 3)
    cells = [f"{s:>6.0f}{w:>7,.0f}{c:>8.2%}" for s, w, c in exact.opening_sums().to_numpy()]
    rows = -(-len(cells) // 3)
    for row in range(rows):
        print("".join(cells[row::rows]))
    print()


def _print_outlook(title: str, frame: "pd.DataFrame") -> None:
    starter, second = (frame[frame["seat"] == seat] for seat in ("starter", "second"))
    print(f"{title}, El Cuervo against himself (simulated, ± one standard error)")
    print(f"  {'':<16}{'starter':>20}{'second':>20}")
    for a, b in zip(starter.itertuples(), second.itertuples(), strict=True):
        print(f"  {_label(str(a.measure)):<16}{_figure(a):>20}{_figure(b):>20}")
    print(f"  {'deals':<16}{starter['samples'].iloc[0]:>20,}{second['samples'].iloc[0]:>20,}")


def _print_extremes(nets: "pd.DataFrame") -> None:
    ranked = nets.sort_values("estimate", ascending=False)
    for title, rows in (("best", ranked.head(_SHOWN)), ("worst", ranked.tail(_SHOWN))):
        print(f"\nThe starter's {title} hands, in net points a deal")
        for row in rows.itertuples():
            cards = f"{row.low} {row.middle} {row.high}"
            print(f"  {cards:<16}{_figure(row):>20}{row.samples:>14,} deals")


def _label(measure: str) -> str:
    return {"net": "net points", "win": "wins the deal"}.get(measure, measure)


def _figure(row: Any) -> str:
    if not row.samples:
        return "no deals"
    if row.measure in ("net", "points"):
        return f"{row.estimate:{'+' * (row.measure == 'net')}.3f} ± {row.error:.3f}"
    return f"{row.estimate:.3%} ± {row.error:.3%}"
