"""Chromatic Orb in Icepool, which has no solver: a recursion picks each reroll."""

from fractions import Fraction
from functools import cache

from harness import report
from icepool import Die, d  # type: ignore[import-untyped]

Dice = tuple[tuple[int, bool], ...]


@cache
def matches(dice: Dice) -> Die[bool]:
    """Whether two dice match in the end. Each is a face, and whether it may be rerolled."""
    if len({face for face, _ in dice}) < len(dice):
        return Die([True])

    def reroll(place: int) -> Die[bool]:
        rest = dice[:place] + dice[place + 1 :]
        return d(8).map(lambda face: matches(tuple(sorted([*rest, (face, False)]))))

    options = [reroll(place) for place, die in enumerate(dice) if die[1]]
    return max(options, key=lambda die: die.probability(True), default=Die([False]))


def chromatic_orb() -> Fraction:
    hands = d(8).pool(3).expand()
    result = hands.map(lambda hand: matches(tuple((face, True) for face in hand)))
    return Fraction(result.probability(True))


if __name__ == "__main__":
    report(chromatic_orb, str, once=True)
