"""Games of `workloads/games` in Storm's exact engine. Building and solving are timed."""

import sys
import tempfile
from pathlib import Path
from typing import Any

import stormpy  # type: ignore[import-untyped]
from harness import report

STARTS = [1, 4, 9, 16, 21, 28, 36, 47, 49, 51, 56, 62, 64, 71, 80, 87, 93, 95, 98]
ENDS = [38, 14, 31, 6, 42, 84, 44, 26, 11, 67, 53, 19, 60, 91, 100, 24, 73, 75, 78]


def pig(goal: int) -> str:
    gains = " + ".join(f"1/6:(total'=total+{face})" for face in range(2, 7))
    return f"""mdp
        module pig
            score : [0..{goal}]; total : [0..{goal + 5}];
            [roll] score+total<{goal} -> 1/6:(total'=0) + {gains};
            [hold] score+total<{goal} & total>0 -> (score'=score+total) & (total'=0);
        endmodule
        rewards [roll] total=0 : 1; endrewards
        label "over" = score+total>={goal};"""


def race(last: int) -> str:
    jumps = {block + 7: block - 45 for block in range(100, last, 100)}
    for block in range(0, last, 100):
        jumps |= {block + start: block + end for start, end in zip(STARTS, ENDS)}

    def move(square: int, sides: int) -> str:
        landings = range(square + 1, square + sides + 1)
        targets = [square if to > last else jumps.get(to, to) for to in landings]
        updates = " + ".join(f"1/{sides}:(square'={to})" for to in targets)
        return f"[] square={square} -> {updates};"

    squares = [square for square in range(last) if square not in jumps]
    moves = "\n".join(move(square, sides) for square in squares for sides in (4, 6, 8))
    return f"""mdp
        module race square : [0..{last}]; {moves} endmodule
        rewards square<{last} : 1; endrewards
        label "over" = square={last};"""


def fewest_turns(program: Any, question: Any) -> Any:
    model = stormpy.build_model[stormpy.Rational](program, question)
    return stormpy.model_checking(model, question[0])[model.initial_states[0]].value


if __name__ == "__main__":
    family, size = sys.argv[1].split("_")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.prism")
        path.write_text({"pig1": pig, "race": race}[family](int(size)))
        program = stormpy.parse_prism_program(str(path))
    question = stormpy.parse_properties('Rmin=? [F "over"]', program)
    report(lambda: fewest_turns(program, question), str)
