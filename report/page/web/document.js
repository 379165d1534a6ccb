// The command's text in full, with a card for each of its sections.
import { card, element } from "./dom.js";
import { plainTable, sortableTable } from "./table.js";

const rowsAtFirst = 25;

/** @param {Block} block @param {Picker} picker @returns {HTMLElement[]} */
function blockElements(block, picker) {
  const { kind, topic } = block;
  if (kind === "prose") return block.rows.map(({ cells, tone }) => element("p", { className: tone || "" }, cells[0]));
  if (kind === "verbatim") return [element("pre", {}, block.rows.map(({ cells }) => cells[0]).join("\n"))];
  const rows = block.rows
    .slice(kind === "table" ? 1 : 0)
    .map((row, index) => ({ cells: row.cells, tone: row.tone, pick: picker(block, row, index) }));
  const table =
    kind === "table"
      ? sortableTable(block.rows[0].cells, rows, rowsAtFirst)
      : plainTable(rows, kind === "facts" ? Infinity : rowsAtFirst);
  table.classList.add(kind === "facts" ? "facts" : "rows");
  if (topic) table.id = topic;
  return [table];
}

/**
 * What comes before the first heading gets `title`, and is left out if the verdict has all of it.
 * @param {Block[]} blocks @param {Picker} picker @param {string} title
 */
export function documentCards(blocks, picker = () => undefined, title = "") {
  /** @type {{title: string, blocks: Block[]}[]} */
  const sections = [{ title, blocks: [] }];
  for (const block of blocks) {
    if (block.kind === "heading") sections.push({ title: block.rows[0].cells[0], blocks: [] });
    else sections[sections.length - 1].blocks.push(block);
  }
  return sections
    .filter((section, i) => section.blocks.some(({ rows }) => i > 0 || rows.some(({ headline }) => !headline)))
    .map((section) => card(section.title, ...section.blocks.flatMap((block) => blockElements(block, picker))));
}
