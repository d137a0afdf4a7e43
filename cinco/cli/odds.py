"""`cinco odds`."""

import json
import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cinco.cli.app import app
from cinco.cli.options import Call, FixedSeed, HouseRules, warn_if_unlearned

if TYPE_CHECKING:
    import pandas as pd

    from cinco.game.rules import Rules
    from cinco.stats.openings import Openings

_SHOWN = 5  # best and worst hands
_FIGURES = ["estimate", "error"]
_FEWEST_DEALS = 100  # of a hand that is ranked


@app.command()
def odds(
    hand: Annotated[
        str | None,
        typer.Option(metavar="CARDS", help='A hand or part of one, such as "1 4 Rey" or "5 Rey".'),
    ] = None,
    call: Call = "own_turn",
    house: HouseRules = None,
    deals: Annotated[
        str, typer.Option(metavar="N", help="To play under house rules, which no table has.")
    ] = "100k",
    seed: FixedSeed = 1,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object, with every hand.")
    ] = False,
) -> None:
    """Print the opening odds.

    They are exact counts, and how each hand fares when El Cuervo plays both seats.
    """
    from cinco.cli.progress import progress_bar
    from cinco.game.position_text import ranks_in
    from cinco.game.rules import Rules, with_changes
    from cinco.stats import exact
    from cinco.stats.openings import Openings, dealt_hands, ranked

    rules = with_changes(Rules(call), house or ())
    ranks = [] if hand is None else sorted(ranks_in(hand))
    if hand is not None and not ranks:
        raise ValueError('The hand names no card. Write it like "1 4 Rey" or "5 Rey".')
    dealt_hands(ranks, rules)  # refused before any deal is played
    with progress_bar("Openings") as show:
        found = Openings.under(rules, deals, seed, progress=show)
    if rules.house_changes:
        warn_if_unlearned(rules)
    if as_json:
        print(json.dumps(_document(found, ranks, rules), allow_nan=False))
    elif ranks:
        cards, chance = " ".join(map(str, ranks)), exact.chance_of_holding(ranks, rules)
        whole = len(ranks) == rules.hand_size
        _print_outlook(
            f"The hand {cards}" if whole else f"Any hand with {cards}", found.by_seat(ranks)
        )
        ways = exact.all_ways(rules)
        print(f"Exactly {int(chance * ways):,} of the {ways:,} hands: {float(chance):.3%}")
    else:
        _print_exact(rules)
        _print_outlook("Any hand", found.by_seat())
        groups = found.by_group()
        _print_extremes(ranked(groups[groups["samples"] >= _FEWEST_DEALS], "starter", "net"))


def _document(found: "Openings", ranks: list[int], rules: "Rules") -> dict[str, Any]:
    from cinco.stats import exact
    from cinco.stats.table_cache import table_of

    sums, distances = exact.opening_sums(rules), exact.opening_distances(rules)
    chances, hands, cards = (
        exact.opening_chances(rules),
        found.by_hand(),
        exact.CARDS[rules.hand_size],
    )
    held = hands.set_index(cards).index.isin(exact.hands_holding(ranks, rules))
    document = {
        "hands": exact.all_ways(rules),
        "house_rules": rules.house_changes,
        "sums": {str(total): int(ways) for total, ways in sums[["sum", "ways"]].to_numpy()},
        "fewest_actions": {str(n): int(ways) for n, ways in distances.to_numpy(int)[:, :2]},
        "table": None if rules.house_changes else dict(table_of("opening", rules.call).provenance),
        "by_seat": _records(found.by_seat(), ["seat"]),
        "by_hand": _records(hands[held], [*cards, "seat"]),
    }
    if ranks:
        chances["holding"] = exact.chance_of_holding(ranks, rules)
        document["holding"] = _records(found.by_seat(ranks), ["seat"])
    written = {name: {"fraction": str(p), "value": float(p)} for name, p in chances.items()}
    return document | {"chances": written}


def _records(frame: "pd.DataFrame", keys: list[str]) -> Any:
    """A record for each value of the keys, with each measure and its error."""
    wide = frame.pivot(index=[*keys, "samples"], columns="measure", values=_FIGURES)
    wide.columns = [re.sub("_estimate$", "", f"{name[1]}_{name[0]}") for name in wide.columns]
    return json.loads(wide.sort_index(axis=1).reset_index().to_json(orient="records"))


def _print_exact(rules: "Rules") -> None:
    from cinco.stats import exact

    chances, hands = exact.opening_chances(rules), exact.all_ways(rules)
    print(f"Exact, over the {hands:,} hands of {rules.hand_size} cards")
    for label, name in (("Holds a 5", "holds_five"), ("Sums to 5, and goes back", "redeal")):
        print(f"  {label:<28}{int(chances[name] * hands):>6,}{float(chances[name]):>9.2%}")
    for actions, ways, chance in (
        exact.opening_distances(rules).query("fewest_actions > 0").to_numpy()
    ):
        label = f"{actions:.0f} action{'s' * int(actions > 1)} from a 5 at best"
        print(f"  {label:<28}{ways:>6,.0f}{chance:>9.2%}")
    print(f"  {'A cut ties':<28}{chances['cut_ties']!s:>6}{float(chances['cut_ties']):>9.2%}")
    print("\n" + "   Sum  Hands  Chance" * 3)
    cells = [f"{s:>6.0f}{w:>7,.0f}{c:>8.2%}" for s, w, c in exact.opening_sums(rules).to_numpy()]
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


def _print_extremes(ranked: "pd.DataFrame") -> None:
    for title, rows in (("best", ranked.head(_SHOWN)), ("worst", ranked.tail(_SHOWN))):
        print(f"\nThe starter's {title} hands, in net points a deal (6+ is any card above 5)")
        for row in rows.itertuples():
            cards, tie = str(row.hand).replace("·", " "), "  level with the best"
            line = f"  {cards:<16}{_figure(row):>20}{row.samples:>14,} deals"
            print(line + tie * (row.standing == "best" and row.Index != 0))


def _label(measure: str) -> str:
    return {"net": "net points", "win": "wins the deal"}.get(measure, measure)


def _figure(row: Any) -> str:
    if not row.samples:
        return "no deals"
    if row.measure in ("net", "points"):
        return f"{row.estimate:{'+' * (row.measure == 'net')}.3f} ± {row.error:.3f}"
    return f"{row.estimate:.3%} ± {row.error:.3%}"
