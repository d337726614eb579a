// Runs rpg-dice-roller on every sequence of faces that is likelier than one in the first argument.
// For each further argument it prints a line of JSON: the total and the odds against each
// sequence, or null if the program refuses the roll.

import { DiceRoll, NumberGenerator } from "@dice-roller/rpg-dice-roller";

const [longestOdds, ...texts] = process.argv.slice(2);
const cutShort = new Error("the sequence is too unlikely");

/** @param {string} text */
function runs(text) {
  /** @type {{ choice: number, options: number }[]} */
  const path = [];
  const found = [];
  let used = 0;
  let oneIn = 1;
  NumberGenerator.generator.integer = (lowest, highest) => {
    const options = highest - lowest + 1;
    oneIn *= options;
    if (oneIn > Number(longestOdds)) throw cutShort;
    path[used] ??= { choice: 0, options };
    return lowest + path[used++].choice;
  };
  do {
    [used, oneIn] = [0, 1];
    try {
      found.push([new DiceRoll(text).total, oneIn]);
    } catch (error) {
      if (error !== cutShort) return null;
    }
    path.length = path.findLastIndex((step) => step.choice + 1 < step.options) + 1;
    if (path.length > 0) path[path.length - 1].choice += 1;
  } while (path.length > 0);
  return found;
}

for (const text of texts) console.log(JSON.stringify(runs(text)));
