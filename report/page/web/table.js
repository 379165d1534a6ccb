// Tables. They show their first rows, more on request, and all on paper.
import { collator, element, number, signs } from "./dom.js";
import { onPaper } from "./printing.js";

/** A figure as the commands write it, such as "1,234", "~120", "+0.5%" or "0.78 +/- 0.01". */
const figure = /^[~<]?([+-]?\d[\d,]*(?:\.\d+)?)%?(?: \+\/- [\d,.]+)?(?: \([\d.]+%?\))?$/;

/** A cell of at most so many characters stays on one line. */
const shortText = 20;

/** @param {Cell} cell */
function sortKey(cell = "") {
  if (typeof cell !== "string") return typeof cell === "object" ? cell.value : cell;
  const found = figure.exec(cell);
  return found ? Number(found[1].replace(/,/g, "")) : cell;
}

/**
 * Numbers come before text.
 * @param {Cell} a @param {Cell} b
 */
function compare(a, b) {
  const [x, y] = [sortKey(a), sortKey(b)];
  if (typeof x === "number") return typeof y === "number" ? x - y : 1;
  return typeof y === "number" ? -1 : collator.compare(x, y);
}

/** @param {Row[]} rows @param {number} column */
function holdsNumbers(rows, column) {
  const keys = rows.map(({ cells }) => sortKey(cells[column])).filter((key) => key !== "" && key !== "-");
  return keys.length > 0 && keys.every((key) => typeof key === "number");
}

/**
 * Enter or Space picks a row, and the arrow keys go to its neighbours.
 * @param {HTMLElement} made @param {() => void} pick
 */
function makePickable(made, pick) {
  made.classList.add("pickable");
  made.tabIndex = 0;
  made.onclick = pick;
  made.onkeydown = (event) => {
    const next = { ArrowDown: made.nextElementSibling, ArrowUp: made.previousElementSibling }[event.key];
    if (next instanceof HTMLElement) next.focus();
    else if (event.key === "Enter" || event.key === " ") pick();
    else return;
    event.preventDefault();
  };
}

/** @param {Row} row @param {boolean[]} numeric */
function rowElement(row, numeric) {
  const cells = numeric.map((isNumeric, i) => {
    const cell = row.cells[i] === undefined ? "" : row.cells[i];
    const content = typeof cell === "object" ? cell.content : typeof cell === "number" ? number(cell) : cell;
    const length = typeof content === "string" && content.length > shortText ? "long" : "short";
    return element("td", { className: isNumeric ? "number" : length }, content);
  });
  const made = element("tr", { className: row.tone || "" }, ...cells);
  if (row.tone) cells[0].dataset.sign = signs[row.tone];
  if (row.marked) made.setAttribute("aria-current", "true");
  if (row.pick) makePickable(made, row.pick);
  return made;
}

/** @param {Row[]} rows @param {boolean[]} numeric @param {number} limit @param {...Node} head */
function growingTable(rows, numeric, limit, ...head) {
  const body = element("tbody");
  const more = element("button", { className: "more" }, `Show more (${number(rows.length)} in all)`);
  /** @param {number} count */
  const showRows = (count) => {
    while (body.rows.length > count) body.deleteRow(-1);
    for (const row of rows.slice(body.rows.length, count)) body.append(rowElement(row, numeric));
    more.hidden = rows.length <= count;
  };
  let shown = limit;
  more.onclick = () => {
    showRows(shown + 100);
    body.rows[shown].focus();
    shown += 100;
  };
  const refill = () => {
    body.replaceChildren();
    showRows(shown);
  };
  refill();
  const table = element("table", {}, ...head, body);
  const made = element("div", { className: "table" }, table, more);
  onPaper(made, (paperWidth) => {
    showRows(rows.length);
    table.className = "compact";
    table.style.width = "min-content";
    table.style.cssText = `zoom: ${Math.min(1, paperWidth / table.offsetWidth)}`;
    return () => {
      table.className = table.style.cssText = "";
      showRows(shown);
    };
  });
  return { made, refill };
}

/**
 * A table without headings.
 * @param {Row[]} rows @param {number} limit
 */
export function plainTable(rows, limit) {
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  return growingTable(rows, Array(width).fill(false), limit).made;
}

/**
 * A table that sorts by the heading that is picked.
 * @param {string[]} columns @param {Row[]} rows @param {number} limit
 */
export function sortableTable(columns, rows, limit = 12) {
  const numeric = columns.map((_, i) => holdsNumbers(rows, i));
  const headings = columns.map((column, i) =>
    element("th", { className: numeric[i] ? "number" : "" }, column && element("button", {}, column)),
  );
  const { made, refill } = growingTable(rows, numeric, limit, element("thead", {}, element("tr", {}, ...headings)));
  headings.forEach((heading, i) => {
    heading.onclick = () => {
      const order = heading.getAttribute("aria-sort");
      const descending = order ? order === "ascending" : numeric[i];
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
      rows.sort((a, b) => compare(a.cells[i], b.cells[i]) * (descending ? -1 : 1));
      refill();
    };
  });
  return made;
}
