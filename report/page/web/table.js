import { element, number } from "./dom.js";

const collator = new Intl.Collator("en", { numeric: true });

/** @param {Cell} cell */
function sortKey(cell) {
  return typeof cell === "object" ? cell.value : cell;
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

/** @param {Row} row @param {boolean[]} numeric */
function rowElement(row, numeric) {
  const cells = row.cells.map((cell, i) =>
    element(
      "td",
      { className: numeric[i] ? "number" : "" },
      typeof cell === "object" ? cell.content : typeof cell === "number" ? number(cell) : cell,
    ),
  );
  return element("tr", row.pick ? { onclick: row.pick, className: "pickable" } : {}, ...cells);
}

/**
 * A table that sorts by the heading that is clicked, and shows `limit` more of its rows on request.
 * @param {string[]} columns @param {Row[]} rows @param {number} limit
 */
export function sortableTable(columns, rows, limit = 12) {
  const numeric = columns.map((_, i) => rows.some((row) => typeof row.cells[i] !== "string"));
  const body = element("tbody");
  const more = element("button", { className: "more" });
  let shown = limit;
  const fill = () => {
    body.replaceChildren(...rows.slice(0, shown).map((row) => rowElement(row, numeric)));
    more.hidden = rows.length <= shown;
    more.textContent = `Show more (${number(rows.length)} in all)`;
  };
  more.onclick = () => {
    shown += 100;
    fill();
  };
  const headings = columns.map((column, i) =>
    element(
      "th",
      {
        className: numeric[i] ? "number" : "",
        onclick: () => {
          const descending = headings[i].ariaSort ? headings[i].ariaSort === "ascending" : numeric[i];
          for (const heading of headings) heading.ariaSort = null;
          headings[i].ariaSort = descending ? "descending" : "ascending";
          rows.sort((a, b) => compare(a.cells[i], b.cells[i]) * (descending ? -1 : 1));
          fill();
        },
      },
      element("button", {}, column),
    ),
  );
  fill();
  return element(
    "div",
    { className: "table" },
    element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body),
    more,
  );
}
