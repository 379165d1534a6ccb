// The top of a page: the headlines of the command's text, word for word, and its warnings.
import { card, element, signs } from "./dom.js";
import { plainTable } from "./table.js";

/** @param {Tone | undefined} tone */
function sign(tone) {
  return tone ? `${signs[tone]} ` : "";
}

/**
 * A fact, with the first clause of its value in large type. A list of counts is one clause.
 * @param {BlockRow} row
 */
function tile({ cells: [label, value], tone }) {
  const end = value.search(/[;:] |, (?!\d)| \(| \+\/- |$/);
  const made = element(
    "div",
    { className: `tile ${tone || ""}` },
    element("h3", {}, label.trim().replace(/:$/, "")),
    element("strong", {}, sign(tone) + value.slice(0, end)),
    element("span", {}, value.slice(end).replace(/^[,;:]? /, "")),
  );
  made.style.flexGrow = String(4 + value.length - end); // room for the small print
  return made;
}

/**
 * Sentences come before facts, and those of failures first.
 * @param {Block[]} blocks
 */
export function verdictElements(blocks) {
  /** @param {boolean} facts */
  const headlines = (facts) =>
    blocks
      .filter(({ kind }) => (kind === "facts") === facts)
      .flatMap(({ rows }) => rows.filter(({ headline }) => headline));
  const sentences = headlines(false)
    .sort((a, b) => Number(b.tone === "bad") - Number(a.tone === "bad"))
    .map(({ cells, tone }) => element("p", { className: tone || "" }, sign(tone) + cells[0]));
  const tiles = headlines(true).map(tile);
  return [
    ...(sentences.length ? [element("div", { className: "card sentences" }, ...sentences)] : []),
    ...(tiles.length ? [element("div", { className: "tiles" }, ...tiles)] : []),
  ];
}

/** @param {string[]} warnings */
export function warningsCard(warnings) {
  const rows = warnings.map((warning) => ({ cells: [warning] }));
  return Object.assign(card(`${signs.doubtful} Warnings`, plainTable(rows, 4)), { id: "warnings" });
}
