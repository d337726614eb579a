// Runs the library off the page's thread. `engine.js` is the other end.

import init, { roll, Sheet } from "./dice.js";

/** @import { State } from "./address.js" */

/** @type {{ key: string, sheet: Sheet } | undefined} */
let latest;

/**
 * The last odds are kept, so that a change of view costs only the drawing.
 * @param {State} state
 */
function sheetOf({ text, dialect }) {
  const key = `${dialect}\n${text}`;
  if (latest?.key !== key) {
    latest?.sheet.free();
    latest = undefined;
    latest = { key, sheet: new Sheet(text, dialect) };
  }
  return latest.sheet;
}

const tasks = {
  /** @param {State & { width: number }} state */
  odds(state) {
    const sheet = sheetOf(state);
    return {
      notes: sheet.notes(),
      summaries: sheet.summaries(state.exact),
      chart: sheet.chart(state.view, state.width),
      table: sheet.table(state.view, state.exact),
    };
  },
  /** @param {State} state */
  csv: (state) => sheetOf(state).csv(state.view),
  /** @param {State} state */
  svg: (state) => sheetOf(state).svg(state.view),
  /** @param {State} state */
  roll({ text, dialect }) {
    const [seed = 0n] = crypto.getRandomValues(new BigUint64Array(1));
    return roll(text, dialect, seed);
  },
};

/** @typedef {typeof tasks} Tasks */

/** @param {MessageEvent<{ module: WebAssembly.Module, task: keyof Tasks, state: State & { width: number } }>} event */
self.onmessage = async ({ data: { module, task, state } }) => {
  try {
    await init({ module_or_path: module });
    const answer = tasks[task](state);
    // A file can be huge, and a blob crosses to the page without a copy. JSON turns the
    // library's handles into plain objects.
    self.postMessage({
      answer: typeof answer === "string" ? new Blob([answer]) : JSON.parse(JSON.stringify(answer)),
    });
  } catch (error) {
    self.postMessage({ error: String(error) });
  }
};
