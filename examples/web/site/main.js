// Keeps the controls, the address and the odds in step.

import { fromAddress, toAddress } from "./address.js";
import { Engine } from "./engine.js";
import * as render from "./render.js";

/** @import { State } from "./address.js" */
/** @import { Note } from "./dice.js" */

/** In milliseconds: a pause in typing, and a wait that is long enough to mention. */
const PAUSE = 120;
const LONG_WAIT = 400;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/** @param {string} id */
const part = (id) => find(id, HTMLElement);
const rolls = find("rolls", HTMLTextAreaElement);
const dialects = find("dialect", HTMLSelectElement);
const exact = find("exact", HTMLInputElement);
const views = [...part("views").querySelectorAll("input")];
const downloads = { csv: find("csv", HTMLButtonElement), svg: find("svg", HTMLButtonElement) };

// Rolling and saving must neither wait for the odds nor cancel them.
const [calculator, roller, saver] = [new Engine(), new Engine(), new Engine()];
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;
let chartWidth = 0;

/** @returns {State} */
function state() {
  const view = views.find((input) => input.checked)?.value ?? "exactly";
  return { text: rolls.value, dialect: dialects.value, view, exact: exact.checked };
}

function readAddress() {
  const wanted = fromAddress(location.hash);
  rolls.value = wanted.text;
  dialects.value = wanted.dialect;
  exact.checked = wanted.exact;
  const view = views.find((input) => input.value === wanted.view) ?? views[0];
  if (view) view.checked = true;
  forgetRolls();
  update();
}

function writeAddress() {
  history.replaceState(null, "", toAddress(state()));
}

/** Stops and clears what belongs to an earlier text or dialect. */
function forgetRolls() {
  for (const engine of [calculator, roller]) engine.cancel();
  part("throws").replaceChildren();
  part("marks").replaceChildren(...render.marked(rolls.value, []));
  part("notes").inert = true;
  part("answer").ariaBusy = "true";
}

async function update() {
  clearTimeout(timer);
  part("answer").ariaBusy = "true";
  chartWidth = part("answer").clientWidth;
  // Another dialect could give the same text other odds, so none is guessed.
  if (!dialects.value) return fail("The link names an unknown dialect. Pick one from the list.");
  timer = setTimeout(() => part("status").replaceChildren("Working…"), LONG_WAIT);
  try {
    const odds = await calculator.ask("odds", { ...state(), width: chartWidth });
    if (!odds) return;
    part("chart").replaceChildren(render.chart(odds.chart));
    part("summaries").replaceChildren(...odds.summaries.map(render.summaryRow));
    part("cutoffs").replaceChildren(...odds.summaries.flatMap(render.cutoffNotes));
    part("table").textContent = odds.table;
    const advice = odds.notes.length
      ? "Mend the roll to see its odds."
      : "Type a roll to see its odds.";
    finish(odds.notes, odds.summaries.length ? "" : advice);
  } catch (error) {
    fail(`The odds could not be worked out: ${error}`);
  }
}

/** @param {string} reason */
function fail(reason) {
  finish([], reason);
}

/**
 * @param {Note[]} notes
 * @param {string} excuse Why there are no odds, or empty if there are.
 */
function finish(notes, excuse) {
  clearTimeout(timer);
  part("marks").replaceChildren(...render.marked(rolls.value, notes));
  part("notes").replaceChildren(...notes.map(noteBox));
  part("notes").inert = false;
  rolls.ariaInvalid = String(notes.some((note) => note.isError));
  part("status").textContent = excuse;
  part("results").hidden = downloads.csv.disabled = downloads.svg.disabled = excuse !== "";
  part("answer").ariaBusy = "false";
}

/** @param {Note} note */
function noteBox(note) {
  const select = () => {
    rolls.focus();
    rolls.setSelectionRange(note.start, note.end);
  };
  return render.noteBox(note, select, (line) => {
    rolls.focus();
    rolls.setRangeText(line, note.lineStart, note.lineEnd, "end");
    forgetRolls();
    changed();
  });
}

function changed() {
  writeAddress();
  update();
}

async function roll() {
  try {
    const throws = await roller.ask("roll", state());
    if (throws) part("throws").replaceChildren(...throws.map(render.throwRow));
  } catch (error) {
    part("throws").replaceChildren(
      render.element("li", {}, `The dice could not be rolled: ${error}`),
    );
  }
}

/** @param {"csv" | "svg"} format */
async function download(format) {
  const slow = setTimeout(() => part("status").replaceChildren("Writing the file…"), LONG_WAIT);
  try {
    const file = await saver.ask(format, state());
    if (!file) return;
    const type = format === "csv" ? "text/csv" : "image/svg+xml";
    const href = URL.createObjectURL(new Blob([file], { type }));
    render.element("a", { href, download: `odds.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    part("status").textContent = "";
  } catch (error) {
    part("status").textContent = `The file could not be written: ${error}`;
  } finally {
    clearTimeout(slow);
  }
}

rolls.addEventListener("input", () => {
  forgetRolls();
  clearTimeout(timer);
  timer = setTimeout(changed, PAUSE);
});
rolls.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  roll();
});
dialects.addEventListener("change", forgetRolls);
for (const control of [dialects, exact, ...views]) control.addEventListener("change", changed);
part("roll").addEventListener("click", roll);
downloads.csv.addEventListener("click", () => download("csv"));
downloads.svg.addEventListener("click", () => download("svg"));
addEventListener("hashchange", readAddress);
addEventListener("resize", () => {
  if (part("answer").ariaBusy === "true" || part("answer").clientWidth === chartWidth) return;
  clearTimeout(timer);
  timer = setTimeout(update, PAUSE);
});
readAddress();
