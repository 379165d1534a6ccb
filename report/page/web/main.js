// Shows one sheet at a time.
import { computeNodeCards } from "./balance.js";
import { byId, card, element, setOptions } from "./dom.js";
import { Explorer } from "./explorer.js";
import { Fabric } from "./fabric.js";
import { findingsCard } from "./findings.js";
import { destroyCharts, histogramCards, plotCard } from "./plots.js";
import { sortableTable } from "./table.js";
import { figuresCard, routingsCard, tileElements, viewTiles } from "./verdict.js";

/** @param {Sheet} sheet @param {View} view @param {HTMLElement} verdict */
function viewSections(sheet, view, verdict) {
  const fabric = new Fabric(view);
  const figures = element("div", { id: "figures" });
  const explorer = new Explorer(fabric, (routing) => {
    verdict.replaceChildren(...tileElements([...sheet.tiles, ...viewTiles(view, routing)]));
    figures.replaceChildren(routing ? figuresCard(routing) : "");
  });
  const several = view.routings.length > 0 && view.routings.length + view.failures.length > 1;
  return [
    several ? routingsCard(view, (index) => explorer.setRouting(index)) : "",
    ...computeNodeCards(view),
    explorer.element,
    view.findings ? findingsCard(explorer, view.findings) : "",
    element("div", { className: "histograms" }, ...histogramCards(fabric)),
    explorer.links,
    figures,
  ];
}

/** @param {Sheet} sheet */
function show(sheet) {
  destroyCharts();
  document.title = `${sheet.title} – Weft`;
  byId("title").textContent = sheet.title;
  byId("subtitle").textContent = sheet.subtitle;
  const verdict = element("div", { id: "verdict" }, ...tileElements(sheet.tiles));
  byId("sheet-body").replaceChildren(
    verdict,
    element("div", { className: "cards" }, ...sheet.plots.map(plotCard)),
    ...(sheet.view ? viewSections(sheet, sheet.view, verdict) : []),
    ...sheet.tables.map(({ title, columns, rows }) =>
      card(
        title,
        sortableTable(
          columns,
          rows.map((cells) => ({ cells })),
          25,
        ),
      ),
    ),
  );
}

/** @type {{sheets: Sheet[]}} */
const { sheets } = JSON.parse(byId("data").textContent || "");
const menu = /** @type {HTMLSelectElement} */ (byId("sheet"));
setOptions(
  menu,
  sheets.map(({ title }) => title),
);
byId("sheet-choice").hidden = sheets.length < 2;
menu.onchange = () => show(sheets[menu.selectedIndex]);
show(sheets[0]);
