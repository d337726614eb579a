"""Generated rolls, against the programs whose dialects we read.

Each program is run on every sequence of faces, up to a length. That gives a lower bound on each
chance, and the exact odds where no sequence was cut short. No chance of ours may be below it.
"""

import csv
import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from unittest.mock import patch

import d20  # type: ignore[import-untyped]

# A sequence that is less likely than one in this many is cut short.
LONGEST_ODDS = 1000
DEPTH = 10

Odds = dict[int, Fraction]
Grammar = dict[str, list[str]]

SHARED: Grammar = {
    "D": ["NdS", "NdSM", "NdSM", "NdSMM", "NdSMMM"],
    "N": ["1", "2", "2", "3"],
    "S": ["2", "3", "4"],
}
AVRAE: Grammar = SHARED | {
    "E": [
        "D",
        "D",
        "D",
        "D O T",
        "(D O T) O N",
        "(D)K",
        "(T, T)K",
        "(D,)K",
        "(T, N, T)KK",
    ],
    "T": ["1dS", "1dSM", "N", "-1dS", "(1dS-3)"],
    "O": ["+", "-", "*", "/", "//", "%", ">", "==", "<="],
    "M": ["roC", "rrC", "eC", "miS", "maN", "K", "K"],
    "K": ["khN", "klN", "kC", "phN", "plN", "pC"],
    "C": ["N", "S", "<N", ">S", ">2"],
}
RPG_DICE_ROLLER: Grammar = SHARED | {
    "E": [
        "D",
        "D",
        "D",
        "D O T",
        "R((D O T)/S)",
        "{D}K",
        "{T, T}KK",
        "{T + T + N}K",
        "max(T, D)",
    ],
    "T": ["1dS", "1dSM", "N", "2dF", "dF.1"],
    "O": ["+", "-", "*", "%"],
    "R": ["floor", "ceil", "round"],
    "M": [
        "r",
        "rC",
        "roC",
        "!",
        "!C",
        "!!C",
        "!pC",
        "!!p",
        "minS",
        "maxN",
        "csC",
        "sd",
        "K",
        "K",
    ],
    "K": ["khN", "klN", "k1", "dh1", "dlN", "d1", "C", "CfC"],
    "C": ["=N", "<N", ">2", "<=1", ">=S", "<>N"],
}


def generate(grammar: Grammar, symbol: str, chooser: random.Random) -> str:
    if symbol not in grammar:
        return symbol
    return "".join(
        generate(grammar, part, chooser) for part in chooser.choice(grammar[symbol])
    )


class CutShort(Exception):
    pass


def avrae_odds(text: str) -> Odds | None:
    """None if the program refuses the roll, or fails on some sequence."""
    path: list[tuple[int, int]] = []
    used, one_in = 0, 1

    def randrange(sides: int) -> int:
        nonlocal used, one_in
        one_in *= sides
        if one_in > LONGEST_ODDS:
            raise CutShort
        if used == len(path):
            path.append((0, sides))
        used += 1
        return path[used - 1][0]

    odds: Odds = {}
    with patch("random.randrange", randrange):
        while True:
            used, one_in = 0, 1
            try:
                total = d20.roll(text).total
                odds[total] = odds.get(total, Fraction(0)) + Fraction(1, one_in)
            except CutShort:
                pass
            except d20.RollError:
                return None
            while path and path[-1][0] + 1 == path[-1][1]:
                path.pop()
            if not path:
                return odds
            path[-1] = (path[-1][0] + 1, path[-1][1])


def rpg_dice_roller_odds(texts: list[str]) -> Iterator[Odds | None]:
    command = ["node", "enumerate.mjs", str(LONGEST_ODDS), *texts]
    for line in subprocess.run(
        command, capture_output=True, check=True
    ).stdout.splitlines():
        runs = json.loads(line)
        odds: Odds = {}
        for total, one_in in runs or []:
            odds[total] = odds.get(total, Fraction(0)) + Fraction(1, one_in)
        yield None if runs is None else odds


def our_odds(program: str, dialect: str, text: str) -> Odds | str:
    """The odds, or the message of the refusal."""
    command = [program, "--csv", "--depth", str(DEPTH), "--dialect", dialect, text]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        return run.stderr
    rows = csv.DictReader(run.stdout.splitlines())
    return {
        int(r["outcome"]): Fraction(int(r["numerator"]), int(r["denominator"]))
        for r in rows
    }


def verdict(ours: Odds | str, theirs: Odds | None) -> str:
    if isinstance(ours, str):
        if theirs is None:
            return "refused by both"
        reasons = ["not supported", "never stops", "divide", "divisor", "limit"]
        return (
            "refused by name" if any(reason in ours for reason in reasons) else "WRONG"
        )
    if theirs is None:
        return "answered only by us"
    if any(ours.get(total, 0) < chance for total, chance in theirs.items()):
        return "WRONG"
    return "equal" if sum(theirs.values()) == 1 else "within the bound"


def main(program: str, count: int) -> int:
    chooser = random.Random(1)
    avrae, rpg = (
        sorted({generate(grammar, "E", chooser) for _ in range(count)})
        for grammar in (AVRAE, RPG_DICE_ROLLER)
    )
    wrong = 0
    for dialect, texts, answers in [
        ("avrae", avrae, map(avrae_odds, avrae)),
        ("rpg-dice-roller", rpg, rpg_dice_roller_odds(rpg)),
    ]:
        verdicts: Counter[str] = Counter()
        for text, theirs in zip(texts, answers, strict=True):
            ours = our_odds(program, dialect, text)
            found = verdict(ours, theirs)
            verdicts[found] += 1
            if found in ("WRONG", "answered only by us"):
                print(
                    f"{found}: {dialect}: {text}", ours if isinstance(ours, str) else ""
                )
        print(dialect, dict(verdicts))
        wrong += verdicts["WRONG"]
    return min(wrong, 1)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2])))
