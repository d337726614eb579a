"""Keeps, drops, explosions and deals with FLINT, by conditioning on the face at the cut."""

import sys
from collections.abc import Callable
from itertools import pairwise
from math import comb, perm

from flint import fmpz, fmpz_poly
from harness import fingerprint, report

DEPTH = 9
ZERO, ONE = fmpz_poly(), fmpz_poly([1])


def weights(die: str) -> list[int]:
    """The weight of each outcome from 0, for a die such as 6, 6ro1 or 6!!."""
    sides = int(die.removesuffix("ro1").removesuffix("!!"))
    if die.endswith("ro1"):
        return [0, 1] + [sides + 1] * (sides - 1)
    if die.endswith("!!"):
        blocks = ([0] + [sides ** (DEPTH - e)] * (sides - 1) for e in range(DEPTH + 1))
        return [weight for block in blocks for weight in block] + [1]
    return [0] + [1] * sides


def faces(ways: list[int]) -> list[int]:
    return [face for face, weight in enumerate(ways) if weight]


def answer(ways: fmpz_poly) -> int:
    return fingerprint(enumerate(map(int, ways.coeffs())))


def drop_lowest(ways: list[int], count: int, dropped: int) -> fmpz_poly:
    """Sums x^-t (P>=t^n - P>t^n) for one drop, and the like for more. Each power is used twice."""
    total, previous = ZERO, None
    for face in faces(ways):
        rest, below = fmpz_poly(ways[face:]), sum(ways[:face])
        power = rest ** (count - dropped + 1)
        for under in reversed(range(dropped)):
            rolls = power * (comb(count, under) * below**under) if under else power
            total += rolls.left_shift((count - dropped) * face)
            if previous is not None:
                total -= rolls.left_shift(
                    (count - under) * face - (dropped - under) * previous
                )
            if under:
                power *= rest
        previous = face
    return total


def drop_both(ways: list[int], count: int) -> fmpz_poly:
    """Drops the lowest and the highest die, by the same differences at both ends."""
    shown, total = faces(ways), ZERO
    for i, low in enumerate(shown):
        for j, high in enumerate(shown[i:], i):
            power = fmpz_poly(ways[low : high + 1]) ** count
            for first in range(max(i - 1, 0), i + 1):
                for last in range(j, min(j + 2, len(shown))):
                    term = power.left_shift(count * low - shown[first] - shown[last])
                    total = total + term if (first < i) == (last > j) else total - term
    return total


def drop(die: str, *numbers: str) -> None:
    ways, (count, highest, lowest) = weights(die), map(int, numbers)
    if highest and lowest:
        report(lambda: drop_both(ways, count), answer)
    elif lowest:
        report(lambda: drop_lowest(ways, count, lowest), answer)
    else:
        top = (len(ways) - 1) * (count - highest)
        report(
            lambda: drop_lowest(ways[::-1], count, highest),
            lambda mirror: fingerprint(
                (top - i, int(w)) for i, w in enumerate(mirror.coeffs())
            ),
        )


def unlike(*numbers: str) -> None:
    """Counts the dice above each face, and takes differences between neighbouring faces."""
    count, kept = map(int, numbers)

    def work() -> fmpz_poly:
        total = ZERO
        for face in range(count + 20):
            by_above = [ONE] + [ZERO] * (kept - 1)
            for bonus in range(count):
                rest = min(max(face - bonus, 0), 20)
                above = fmpz_poly([0] * max(bonus + 1 - face, 1) + [1] * (20 - rest))
                for dice in reversed(range(1, kept)):
                    by_above[dice] = by_above[dice] * rest + by_above[dice - 1] * above
                by_above[0] *= rest
            for dice, rolls in enumerate(by_above):
                total += rolls.left_shift(kept * face)
                if face < count + 19:
                    total -= rolls.left_shift(kept * face + kept - dice)
        return total

    report(work, answer)


def keep_highest(ways: list[int], count: int, kept: int) -> fmpz_poly:
    """Horner's rule in the dice above the lowest kept face."""
    total = ZERO
    for face in faces(ways):
        above, below, at = (
            fmpz_poly([0, *ways[face + 1 :]]),
            sum(ways[:face]),
            ways[face],
        )
        rest, rolls = (below + at) ** (count - kept), ZERO
        for others in range(count - kept, count):
            spoiled = comb(others, count - kept) * below ** (count - kept + 1)
            rest = rest * (below + at) - spoiled * at ** (others - count + kept)
            rolls = rolls * above + comb(count, others + 1) * rest
        total += rolls.left_shift(kept * face)
    return total


def keep(die: str, count: str, kept: str) -> None:
    ways = weights(die)
    report(lambda: keep_highest(ways, int(count), int(kept)), answer)


def exploding_keep(*numbers: str) -> None:
    """Conditions on how many dice exploded, and on how many of the original dice were cut off."""
    sides, count, kept = map(int, numbers)

    def work() -> fmpz_poly:
        run = fmpz_poly([sides ** (DEPTH - e) for e in range(DEPTH + 1)])
        total, rest = ZERO, fmpz(sides) ** (count * (DEPTH + 1))
        for cut in range(kept // (DEPTH + 1) + 1):
            fewest = cut * (DEPTH + 1)
            runs = run.pow_trunc(count - cut, kept) * comb(count, cut)
            for exploded in range(fewest, kept):
                plain = keep_highest(
                    [0] + [1] * (sides - 1), count - cut, kept - exploded
                )
                total += (plain * runs[exploded - fewest]).left_shift(exploded * sides)
                rest -= runs[exploded - fewest] * (sides - 1) ** (count - cut)
        return total + fmpz_poly([rest]).left_shift(kept * sides)

    report(work, answer)


def median(*numbers: str) -> None:
    sides, count = map(int, numbers)

    def work() -> fmpz_poly:
        choices = [fmpz(comb(count, dice)) for dice in range(count + 1)]
        most = range(count // 2 + 1, count + 1)
        at_most = [
            sum(
                (
                    choices[m] * fmpz(t) ** m * fmpz(sides - t) ** (count - m)
                    for m in most
                ),
                fmpz(),
            )
            for t in range(sides + 1)
        ]
        return fmpz_poly([0] + [b - a for a, b in pairwise(at_most)])

    report(work, answer)


def total(die: str, count: str) -> None:
    ways = fmpz_poly(weights(die))
    report(lambda: ways ** int(count), answer)


def cards(*numbers: str) -> None:
    """A Gaussian binomial, as a product of quotients."""
    size, dealt = map(int, numbers)

    def work() -> fmpz_poly:
        ways = ONE
        for i in range(dealt):
            ways = (ways - ways.left_shift(size - i)) // (ONE - ONE.left_shift(i + 1))
        return ways.left_shift(comb(dealt + 1, 2))

    report(work, answer)


def raffle(*numbers: str) -> None:
    """Counts the ways that the prizes can fall among the dealt cards and the others."""
    blanks, dealt, *prizes = map(int, numbers)

    def work() -> fmpz_poly:
        by_won = [ONE]
        for prize in prizes:
            pairs = zip([*by_won, ZERO], [ZERO, *by_won])
            by_won = [without + fewer.left_shift(prize) for without, fewer in pairs]
        left = blanks + len(prizes) - dealt
        places = (
            perm(dealt, j) * perm(left, len(prizes) - j) for j in range(len(by_won))
        )
        return sum((sums * ways for sums, ways in zip(by_won, places)), ZERO)

    report(work, answer)


if __name__ == "__main__":
    tasks: list[Callable[..., None]] = [
        drop,
        unlike,
        keep,
        exploding_keep,
        median,
        total,
        cards,
        raffle,
    ]
    {task.__name__: task for task in tasks}[sys.argv[1]](*sys.argv[2:])
