// Shows one sheet at a time.
import { destroyCharts } from "./charts.js";
import { documentCards } from "./document.js";
import { byId, element, setOptions, signs } from "./dom.js";
import { Explorer } from "./explorer.js";
import { Fabric } from "./fabric.js";
import { histogramCards } from "./histograms.js";
import { plotCard } from "./plots.js";
import { listenForPrinting } from "./printing.js";
import { verdictElements, warningsCard } from "./verdict.js";

/** @type {Page} */
const page = JSON.parse(byId("data").textContent || "");

/**
 * The steps of a scenario and the table of a comparison come before the map, and all else after it.
 * @param {Sheet} sheet @param {View} view
 */
function mapSections(sheet, view) {
  const fabric = new Fabric(view, sheet.title);
  const verdict = element("section", { id: "routing-verdict", className: "verdict" });
  const details = element("div", { id: "routing-details", className: "stack" });
  const explorer = new Explorer(fabric, (routing, picker) => {
    verdict.replaceChildren(element("h2", {}, `Routing: ${routing.name}`), ...verdictElements(routing.document));
    details.replaceChildren(...documentCards(routing.document, picker, `Figures of ${routing.name}`));
  });
  const cards = documentCards(sheet.document, explorer.picker);
  const leading = cards.filter((made) => made.querySelector("#routings, #steps"));
  return [
    ...leading,
    verdict,
    explorer.element,
    ...cards.filter((made) => !leading.includes(made)),
    details,
    element("div", { className: "histograms" }, ...histogramCards(fabric)),
    explorer.links,
  ];
}

/** @param {Sheet} sheet */
function show(sheet) {
  destroyCharts();
  document.title = `${sheet.title} – Weft`;
  byId("title").textContent = sheet.title;
  byId("subtitle").textContent = sheet.subtitle;
  byId("sheet-body").replaceChildren(
    element("section", { id: "verdict", className: "verdict" }, ...verdictElements(sheet.document)),
    page.warnings.length ? warningsCard(page.warnings) : "",
    element("div", { className: "cards" }, ...sheet.plots.map(plotCard)),
    ...(sheet.view ? mapSections(sheet, sheet.view) : documentCards(sheet.document)),
  );
}

Object.assign(byId("status"), {
  textContent: page.exitStatus === null ? "" : `exit status ${page.exitStatus}`,
  className: page.exitStatus ? "bad" : "",
});
const menu = /** @type {HTMLSelectElement} */ (byId("sheet"));
setOptions(
  menu,
  page.sheets.map(({ title, failed }) => (failed ? `${signs.bad} ${title}` : title)),
);
byId("sheet-choice").hidden = page.sheets.length < 2;
menu.onchange = () => show(page.sheets[menu.selectedIndex]);
listenForPrinting();
show(page.sheets[0]);
