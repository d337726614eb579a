"""A rolled number of dice with FLINT's composition, and running totals with Icepool."""

import sys
from collections.abc import Callable

import icepool  # type: ignore[import-untyped]
from flint import fmpz_poly
from harness import PRIME, fingerprint, report


def die(sides: int, depth: int) -> tuple[fmpz_poly, int]:
    """The weights of a die whose top face explodes, and their total."""
    ways = fmpz_poly([0] + [1] * sides)
    for level in range(1, depth + 1):
        standing = fmpz_poly([0] + [sides**level] * (sides - 1))
        ways = standing + ways * fmpz_poly([0] * sides + [1])
    return ways, sides ** (depth + 1)


def rolled(count: int, count_sides: int, sides: int, depth: int) -> None:
    def work() -> fmpz_poly:
        counts = (die(count_sides, depth)[0] ** count).coeffs()
        ways, total = die(sides, depth)
        scale = 1
        for dice in reversed(range(len(counts))):
            counts[dice] *= scale
            scale *= total
        composed: fmpz_poly = fmpz_poly(counts)(ways)
        return composed

    report(work, lambda ways: fingerprint(enumerate(map(int, ways.coeffs()))))


def at_least(count: int, sides: int) -> None:
    roll = count @ icepool.d(sides)
    report(
        lambda: [roll.probability(">=", outcome) for outcome in roll.outcomes()],
        lambda chances: sum(chance.numerator for chance in chances) % PRIME,
        once=True,
    )


if __name__ == "__main__":
    tasks: dict[str, Callable[..., None]] = {"rolled": rolled, "at_least": at_least}
    tasks[sys.argv[1]](*map(int, sys.argv[2:]))
