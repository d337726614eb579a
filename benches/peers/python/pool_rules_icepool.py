"""The work of `workloads/rules.rs` in Icepool. It remembers results, so each runs once."""

import sys
from collections.abc import Callable
from typing import Any

from harness import fingerprint, report
from icepool import Die, d, map, multiset_function  # type: ignore[import-untyped]


def neon_city() -> Die[int]:
    left = d(6).pool(6) - d(6).pool(6)
    best = left.highest_outcome_and_count()
    return best.map(lambda face, count: 5 + count if face == 6 and count else face * (count > 0))


def infinity() -> Die[int]:
    def successes(count: int, target: int) -> Any:
        die = d(20).map(lambda face: 21 if face == target else face * (face < target))
        return die.pool(count).drop_outcomes([0])

    return successes(5, 14).versus_all(">", successes(2, 11)).size()


def year_zero() -> Die[int]:
    def first(base: Any, skill: Any, gear: Any) -> Any:
        sixes = (base + skill + gear).keep_outcomes([6]).size()
        return sixes, base.keep_outcomes([1]).size(), gear.keep_outcomes([1]).size()

    def push(sixes: int, base: int, gear: int) -> Any:
        return sixes or (10 - base - gear) @ (d(6) == 6)

    pools = d(6).pool(5), d(6).pool(3), d(6).pool(2)
    return map(push, multiset_function(first)(*pools), star=True)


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
        "blocks": lambda: d(10).pool(8).max_pair_drop("<=", d(10).pool(6), "high").sum(),
        "unique": lambda: d(12).pool(20).unique().highest(4).sum(),
        "set_sizes": lambda: d(365).pool(12).all_counts().map(len, star=False),
    }
    task, arguments = tasks[sys.argv[1]], [int(word) for word in sys.argv[2:]]
    report(lambda: task(*arguments), lambda die: fingerprint(die.items()), once=True)
