"""The chains of `workloads/chains.rs` as linear systems. Only FLINT's solve is timed."""

import sys
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from flint import fmpz_mat
from harness import PRIME, report

State = TypeVar("State", bound=Hashable)


def mean_steps(
    start: State, stops: Callable[[State], bool], moves: Callable[[State], list[State]]
) -> None:
    """Solves for the mean steps from each state that can be reached. Moves are equally likely."""
    states, numbers, rows = [start], {start: 0}, []
    for state in states:
        row = {numbers[state]: len(moves(state))}
        for target in moves(state):
            if not stops(target):
                if target not in numbers:
                    numbers[target] = len(states)
                    states.append(target)
                row[numbers[target]] = row.get(numbers[target], 0) - 1
        rows.append(row)
    matrix = fmpz_mat([[row.get(at, 0) for at in range(len(rows))] for row in rows])
    side = fmpz_mat([[len(moves(state))] for state in states])

    def answer(solution: Any) -> int:
        return int((solution[0, 0].p + solution[0, 0].q) % PRIME)

    report(lambda: matrix.solve(side), answer)


def duel(most: int) -> None:
    def side(points: int) -> list[int]:
        changes = [gain - loss for gain in range(1, 5) for loss in range(1, 9)]
        return [max(0, min(most, points + change)) for change in changes]

    def moves(state: tuple[int, int]) -> list[tuple[int, int]]:
        theirs = side(state[1])
        return [(a, b) for a in side(state[0]) for b in theirs]

    mean_steps((most, most), lambda state: 0 in state, moves)


def snakes(squares: int) -> None:
    def landing(square: int) -> int:
        if square >= squares:
            return squares
        return square if square % 5 else square**3 * 7919 % 1_000_003 % squares

    def moves(at: int) -> list[int]:
        return [landing(at + roll) for roll in range(1, 7)]

    mean_steps(0, lambda at: at == squares, moves)


if __name__ == "__main__":
    tasks: dict[str, Callable[[int], None]] = {"duel": duel, "snakes": snakes}
    tasks[sys.argv[1]](int(sys.argv[2]))
