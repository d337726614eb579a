"""Chains and decks in Icepool. It remembers results, so each runs once."""

import sys
from collections.abc import Callable
from typing import Any

from harness import fingerprint, report
from icepool import (  # type: ignore[import-untyped]
    Deck,
    Die,
    MultisetEvaluator,
    Order,
    d,
    map_and_time,
    mean_time_to_absorb,
)


def usage_die() -> str:
    def use(left: int) -> Any:
        return left - (d([4, 6, 8, 10, 12, 20][left - 1]) <= 2) if left else 0

    gone = map_and_time(use, 6, time_limit=20).marginals[0].probability(0)
    return f"{mean_time_to_absorb(use, 6)} {gone}"


class AnyPair(MultisetEvaluator):  # type: ignore[misc]
    def next_state(self, seen: Any, _: Order, __: int, /, held: Any) -> bool:
        return bool(seen) or 2 in held


def pocket_pair(players: int) -> Any:
    """`deal_groups` tells Icepool that the hands are alike, which is its fastest way."""
    deal = Deck(range(2, 15), times=4).deal_groups((2, players))
    return AnyPair().evaluate(deal).probability(True)


def modified_attacks() -> int:
    """The deck is a tuple, since Icepool would roll a `Deck` that is part of a state."""
    cards = ("x0", "x2", "-2", "2", *["-1", "1"] * 5, *["0"] * 6, *["rolling"] * 4)
    full = tuple(sorted(cards))

    def attack(total: int, deck: tuple[str, ...], base: int = 3) -> Any:
        def resolve(card: str) -> Any:
            rest = deck[: deck.index(card)] + deck[deck.index(card) + 1 :]
            if card == "rolling":
                return attack(total, rest, base + 1)
            if card.startswith("x"):
                return total + base * int(card[1]), full
            return total + base + int(card), rest

        return Die(deck).map(resolve)

    end = Die([(0, full)]).map(attack, star=True, repeat=4)
    return fingerprint(end.marginals[0].items())


if __name__ == "__main__":
    tasks: dict[str, Callable[..., Any]] = {
        "usage_die": usage_die,
        "pocket_pair": pocket_pair,
        "modified_attacks": modified_attacks,
    }
    task, arguments = tasks[sys.argv[1]], [int(word) for word in sys.argv[2:]]
    report(lambda: task(*arguments), str, once=True)
