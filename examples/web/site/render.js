// Turns answers into elements. Users' text only ever becomes a text node.

/** @import { Note, Summary, Throw } from "./dice.js" */

/** Of a longer account of a roll, only the start is shown. */
const LONGEST_THROW = 400;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * The library quotes code and strikes out dice as Markdown does, between two `marks`.
 * @param {string} text
 * @param {string} marks
 * @param {"code" | "s"} tag
 */
function styled(text, marks, tag) {
  const parts = text.split(marks);
  if (parts.length % 2 === 0) return [text];
  return parts.map((part, index) => (index % 2 ? element(tag, {}, part) : part));
}

/** @param {Note} note */
const tone = (note) => (note.isError ? "error" : "warning");

/**
 * The text with a mark at the place of each note.
 * @param {string} text
 * @param {Note[]} notes
 */
export function marked(text, notes) {
  const parts = [];
  let passed = 0;
  for (const note of notes.toSorted((a, b) => a.start - b.start)) {
    if (note.start < passed) continue;
    const mark = element("mark", { className: tone(note) }, text.slice(note.start, note.end));
    parts.push(text.slice(passed, note.start), mark);
    passed = note.end;
  }
  // A last line that is empty must still take up room.
  return [...parts, `${text.slice(passed)}\n`];
}

/**
 * @param {Note} note
 * @param {() => void} select
 * @param {(line: string) => void} rewrite
 */
export function noteBox(note, select, rewrite) {
  const label = `${note.isError ? "Error" : "Warning"}, line ${note.line}`;
  const place = element("button", { className: "place", onclick: select }, label);
  const rewrites = note.rewrites.map((line) =>
    element("button", { className: "rewrite", onclick: () => rewrite(line) }, `Use ${line}`),
  );
  const message = element("p", {}, place, ...styled(note.message, "`", "code"));
  return element("div", { className: `note ${tone(note)}` }, message, ...rewrites);
}

/** @param {Summary} summary */
export function summaryRow({ name, mean, deviation, range }) {
  const cells = [mean, deviation, range].map((figure) => element("td", {}, figure));
  return element("tr", {}, element("th", { scope: "row" }, name), ...cells);
}

/** @param {Summary} summary */
export function cutoffNotes({ name, cutoff }) {
  if (!cutoff) return [];
  return [element("p", {}, `${name}: the depth limit stops an explosion in ${cutoff} of rolls.`)];
}

/** @param {Throw} thrown */
export function throwRow({ total, detail }) {
  const shown = detail.length > LONGEST_THROW ? `${detail.slice(0, LONGEST_THROW)}…` : detail;
  // Labels come escaped for Markdown.
  const parts = styled(shown, "~~", "s").map((part) =>
    typeof part === "string" ? part.replace(/\\(.)/g, "$1") : part,
  );
  return element("li", {}, element("strong", {}, total ?? "–"), element("span", {}, ...parts));
}

/** @param {string} svg The library's chart, in which every label is escaped. */
export function chart(svg) {
  return new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
}
