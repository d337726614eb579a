"""Totals of symbol dice, as products of powers of FLINT's `fmpz_mpoly` and in Icepool."""

import sys
from collections import Counter
from collections.abc import Iterable
from functools import reduce
from operator import add
from typing import Any

from flint import fmpz_mpoly, fmpz_mpoly_ctx
from harness import fingerprint, report
from icepool import Die, Vector  # type: ignore[import-untyped]

Face = tuple[int, ...]
Dice = list[tuple[int, list[Face]]]


def parse(kinds: str, term: str) -> tuple[int, list[Face]]:
    """The count and faces of a term such as `3:,s,sa`, for kinds such as `s-f,a-t`."""
    count, faces = term.split(":")
    letters = [kind.split("-") for kind in kinds.split(",")]
    return int(count), [
        tuple(sum((c in up) - (c in down) for c in face) for up, down in letters)
        for face in faces.split(",")
    ]


def number(total: Iterable[Any]) -> int:
    """The totals as digits in base 1000, as in `src/symbols.rs`."""
    return reduce(lambda high, digit: 1000 * high + int(digit), total, 0)


def flint(dice: Dice) -> None:
    ring = fmpz_mpoly_ctx.get(("x", len(dice[0][1][0])), "lex")
    powers, offset = [], 0
    for count, faces in dice:
        # Exponents cannot be negative.
        lowest = [min(symbols) for symbols in zip(*faces, strict=True)]
        raised = (tuple(a - b for a, b in zip(f, lowest, strict=True)) for f in faces)
        powers.append((ring.from_dict(dict(Counter(raised))), count))
        offset += count * number(lowest)

    def product() -> fmpz_mpoly:
        factors = [die**count for die, count in powers]
        while len(factors) > 1:
            factors.sort(key=len, reverse=True)
            factors.append(factors.pop() * factors.pop())
        return factors[0]

    report(
        product,
        lambda ways: fingerprint((number(t) + offset, int(w)) for t, w in ways.terms()),
    )


def icepool(dice: Dice) -> None:
    vectors = [(count, Die([Vector(f) for f in faces])) for count, faces in dice]
    report(
        lambda: reduce(add, (count @ die for count, die in vectors)),
        lambda totals: fingerprint((number(t), w) for t, w in totals.items()),
        once=True,
    )


if __name__ == "__main__":
    peer, kinds, *terms = sys.argv[1:]
    {"FLINT": flint, "Icepool": icepool}[peer]([parse(kinds, term) for term in terms])
