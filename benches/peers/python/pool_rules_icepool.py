"""The work of `pool_rules.rs` in Icepool. It remembers results, so each runs once."""

import sys
from collections.abc import Callable
from typing import Any

from harness import fingerprint, report
from icepool import Die, Pool, d, multiset_function  # type: ignore[import-untyped]


def neon_city() -> Die[int]:
    left = d(6).pool(6) - d(6).pool(6)
    best = left.highest_outcome_and_count()
    return best.map(
        lambda face, count: 5 + count if face == 6 and count else face * (count > 0)
    )


def infinity() -> Die[int]:
    def successes(count: int, target: int) -> Any:
        die = d(20).map(lambda face: 21 if face == target else face * (face < target))
        return die.pool(count).drop_outcomes([0])

    return successes(5, 14).versus_all(">", successes(2, 11)).size()


def year_zero() -> Die[int]:
    def count(base: Any, others: Any) -> Any:
        return (base + others).keep_outcomes([6]).size(), base.keep_outcomes([1]).size()

    sticky = d(5).map(lambda face: 1 if face == 1 else d(6))
    pushed = multiset_function(count)(sticky.pool(5), Pool({d(6): 3, sticky: 2}))
    result = (10 @ (d(6) == 6)).map(lambda sixes: (sixes, 0) if sixes else pushed)
    return result.map(lambda sixes, damage: 10 * sixes + damage)


def snake_draft() -> Die[int]:
    places = [int(place in (1, 8, 9, 16, 17, 24)) for place in range(24, 0, -1)]
    return d(6).highest(4, 3).pool(places).sum()


def empowered(count: int) -> Die[int]:
    return d(6).reroll_to_pool(count, [1, 2, 3], max_rerolls=5, mode="low").sum()


if __name__ == "__main__":
    tasks: dict[str, Callable[..., Any]] = {
        "neon_city": neon_city,
        "infinity": infinity,
        "year_zero": year_zero,
        "snake_draft": snake_draft,
        "exploding_sets": lambda: d(10).explode_to_pool(8, depth=9).largest_count(),
        "empowered": empowered,
        "risk": lambda: d(6).pool(10).sort_pair(">", d(6).pool(10)).size(),
        "blocks": lambda: (
            d(10).pool(8).max_pair_drop("<=", d(10).pool(6), "high").sum()
        ),
        "unique": lambda: d(12).pool(20).unique().highest(4).sum(),
    }
    task, arguments = tasks[sys.argv[1]], [int(word) for word in sys.argv[2:]]
    report(lambda: task(*arguments), lambda die: fingerprint(die.items()), once=True)
