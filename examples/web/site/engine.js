// A worker that does one task at a time.

/** @import { Tasks } from "./worker.js" */

/**
 * @template {keyof Tasks} T
 * @typedef {ReturnType<Tasks[T]> extends string ? Blob : ReturnType<Tasks[T]>} Answer
 */

// Compiled once, so that a stopped worker is quick to replace.
const compiled = fetch(new URL("dice_bg.wasm", import.meta.url))
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {(() => void) | undefined} */
  #abandon;

  /** Stops the task in progress, if there is one. */
  cancel() {
    if (!this.#abandon) return;
    this.#abandon();
    this.#worker?.terminate();
    this.#worker = this.#abandon = undefined;
  }

  /**
   * Cancels any earlier task. The answer is undefined if this one is cancelled in turn.
   * @template {keyof Tasks} T
   * @param {T} task
   * @param {Parameters<Tasks[T]>[0]} state
   * @returns {Promise<Answer<T> | undefined>}
   */
  ask(task, state) {
    this.cancel();
    this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      this.#abandon = () => resolve(undefined);
      /** @param {unknown} reason */
      const fail = (reason) => {
        reject(reason);
        // After a crash, its memory cannot be trusted.
        if (worker === this.#worker) this.cancel();
      };
      worker.onerror = () => fail("the worker did not start");
      worker.onmessage = ({ data }) => {
        if (data.error) return fail(data.error);
        if (worker === this.#worker) this.#abandon = undefined;
        resolve(data.answer);
      };
      compiled.then((module) => worker.postMessage({ module, task, state }), fail);
    });
  }
}
