"""The best faces and the strongest circle with OR-Tools CP-SAT, on one worker.

Only the solver is timed: not the scores of the faces, the building of the model or any tie-break.
"""

import sys
from fractions import Fraction
from itertools import pairwise, product

from harness import report
from ortools.sat.python import cp_model


def maximize(model: cp_model.CpModel, rolls: int) -> None:
    def solve() -> int:
        solver = cp_model.CpSolver()
        solver.parameters.num_workers = 1
        if solver.solve(model) != cp_model.OPTIMAL:
            raise RuntimeError("CP-SAT proved no optimum")
        return round(solver.objective_value)

    report(solve, lambda wins: Fraction(wins, rolls))


def best_die(faces: int) -> None:
    """A count for each value, for `best_die` in `workloads/design.rs`."""
    values = range(2 * faces + 1)
    first = [(7 * i * i + 3 * i) % len(values) for i in range(faces)]
    second = [(11 * i * i + 5 * i + 1) % len(values) for i in range(faces)]
    highest = [max(a, b) for a, b in product(first, second) if a != b]
    wins = [sum(high < value for high in highest) for value in values]

    model = cp_model.CpModel()
    counts = [model.new_int_var(0, faces, "") for _ in values]
    model.add(sum(counts) == faces)
    model.add(sum(v * counts[v] for v in values) == faces * faces * 9 // 10)
    model.maximize(sum(wins[v] * counts[v] for v in values))
    maximize(model, faces**3)


def worst_case(rivals: list[list[int]]) -> None:
    """A count for each value, for `worst_case` in `workloads/design.rs`."""
    model = cp_model.CpModel()
    counts = [model.new_int_var(0, 20, "") for _ in range(41)]
    model.add(sum(counts) == 20)
    model.add(sum(value * count for value, count in enumerate(counts)) == 400)
    fewest = model.new_int_var(0, 400, "")
    for rival in rivals:
        wins = [sum(face < value for face in rival) for value in range(41)]
        model.add(sum(w * count for w, count in zip(wins, counts)) >= fewest)
    model.maximize(fewest)
    maximize(model, 400)


def circle(faces: int) -> None:
    """Three dice with ascending faces, and a Boolean for each face that beats one of the next die.

    Such wins can be numbered exactly when no three faces beat each other in a circle.
    """
    model = cp_model.CpModel()
    weakest = model.new_int_var(0, faces**2, "")
    places = range(faces)
    links = [
        [[model.new_bool_var("") for _ in places] for _ in places] for _ in range(3)
    ]
    for beats in links:
        model.add(sum(sum(row) for row in beats) >= weakest)
        for face, (lower, higher) in product(places, pairwise(places)):
            model.add_implication(beats[face][higher], beats[face][lower])
            model.add_implication(beats[lower][face], beats[higher][face])
    for a, b, c in product(places, repeat=3):
        model.add_bool_or(~links[0][a][b], ~links[1][b][c], ~links[2][c][a])
    model.maximize(weakest)
    maximize(model, faces**2)


if __name__ == "__main__":
    if sys.argv[1] == "worst_case":
        worst_case([[int(face) for face in die.split(",")] for die in sys.argv[2:]])
    else:
        {"best_die": best_die, "circle": circle}[sys.argv[1]](int(sys.argv[2]))
