// The page's state, as the part of its address after `#`.

/** @typedef {{ text: string, dialect: string, view: string, exact: boolean }} State */

const EXAMPLE = "4d6kh3\n3d6\n2d8 + 2";

/**
 * @param {string} hash
 * @returns {State}
 */
export function fromAddress(hash) {
  // In a link that someone typed, a plus sign is part of the roll and no space.
  const fields = new URLSearchParams(hash.slice(1).replaceAll("+", "%2B"));
  return {
    text: fields.has("roll") ? fields.getAll("roll").join("\n") : EXAMPLE,
    dialect: fields.get("dialect")?.toLowerCase() || "neutral",
    view: fields.get("view")?.toLowerCase() || "exactly",
    exact: fields.get("exact") === "1",
  };
}

/** @param {State} state */
export function toAddress({ text, dialect, view, exact }) {
  const fields = new URLSearchParams({ roll: text });
  if (dialect !== "neutral") fields.set("dialect", dialect);
  if (view !== "exactly") fields.set("view", view);
  if (exact) fields.set("exact", "1");
  return `#${fields.toString().replaceAll("+", "%20")}`;
}
