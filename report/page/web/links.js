// The map's cables as tables, and as data to save.
import { card, element, number, swatch } from "./dom.js";
import { measuredDirections } from "./metrics.js";
import { sortableTable } from "./table.js";

/** @typedef {import("./explorer.js").Explorer} Explorer */

/** @param {Explorer} explorer @param {number} direction @returns {Cell} */
export function metricCell({ fabric, metric, scale }, direction) {
  const value = metric.values[direction];
  if (value === null) return "";
  const coloured = metric.onHosts || fabric.joinsSwitches(fabric.cable(direction));
  return {
    value,
    get content() {
      return element(
        "span",
        {},
        metric.format(value),
        swatch(coloured ? scale.colour(value) : "transparent"),
      );
    },
  };
}

/** @param {Explorer} explorer @param {Cable} cable @param {Cell[]} cells @param {boolean} reversed @returns {Row} */
function cableRow(explorer, cable, cells, reversed = false) {
  const ends = [
    { node: cable.a, port: cable.aPort },
    { node: cable.b, port: cable.bPort },
  ];
  if (reversed) ends.reverse();
  return {
    cells: [...ends.map((end) => explorer.fabric.portName(end)), ...cells],
    pick: () => explorer.select({ cable, ends }),
  };
}

/** @param {Explorer} explorer */
function hottestCard(explorer) {
  const { fabric, metric } = explorer;
  const most = 1000;
  const sign = metric.classes ? -1 : 1;
  const measured = measuredDirections(fabric, metric);
  /** @param {number} direction */
  const rank = (direction) => sign * Number(metric.values[direction]);
  const cutOff = Float64Array.from(measured.map(rank)).sort()[Math.max(0, measured.length - most)];
  const rows = measured
    .filter((direction) => rank(direction) >= cutOff)
    .sort((a, b) => rank(b) - rank(a))
    .slice(0, most)
    .map((direction) => {
      const cable = fabric.cable(direction);
      return cableRow(explorer, cable, [cable.rate, metricCell(explorer, direction)], direction % 2 === 1);
    });
  if (!rows.length) return "";
  const share = measured.length > most ? `: ${number(most)} of ${number(measured.length)} cable directions` : "";
  const made = card(
    (metric.classes ? "Slowest links" : "Hottest links") + share,
    sortableTable(["From", "To", "Rate", metric.name], rows, 8),
  );
  return Object.assign(made, { id: "hottest" });
}

/** @param {Explorer} explorer */
function differencesCard(explorer) {
  const rows = explorer.fabric.view.differences.map((cable) => cableRow(explorer, cable, [cable.rate, cable.kind]));
  if (!rows.length) return "";
  const made = card("Cables marked on the map", sortableTable(["From", "To", "Rate", "Mark"], rows, 8));
  return Object.assign(made, { id: "marked" });
}

/** @param {Explorer} explorer */
export function linkCards(explorer) {
  const cards = [explorer.fabric.view.network === "Ethernet" ? "" : hottestCard(explorer), differencesCard(explorer)];
  return cards.filter(Boolean);
}

/**
 * A row for each direction of each cable, with every metric and its marks, and one for each marked cable that is not
 * there.
 * @param {Explorer} explorer
 */
export function cableData({ fabric, metrics, marked }) {
  /** @param {End} end */
  const cells = (end) => [fabric.nodes[end.node].name, fabric.nodes[end.node].guid, fabric.portLabel(end)];
  const ends = ["from", "to"].flatMap((end) => [`${end}_device`, `${end}_guid`, `${end}_port`]);
  /** @param {End} one @param {End} other */
  const keyOf = (one, other) => [one, other].map(({ node, port }) => `${node}/${port}`).sort().join(" ");
  /** @param {Difference} mark */
  const keyOfMark = ({ a, aPort, b, bPort }) => keyOf({ node: a, port: aPort }, { node: b, port: bPort });
  /** @param {number} direction */
  const keyOfCable = (direction) => keyOf(fabric.sender(direction), fabric.receiver(direction));
  const cabled = new Set(fabric.directions.map(keyOfCable));
  /** @type {Map<string, string[]>} */
  const marks = new Map();
  for (const mark of marked) marks.set(keyOfMark(mark), [...(marks.get(keyOfMark(mark)) ?? []), mark.kind]);
  return [
    [...ends, "rate", ...metrics.map(({ name, unit }) => (unit ? `${name} (${unit})` : name)), "mark"],
    ...fabric.directions.map((direction) => [
      ...cells(fabric.sender(direction)),
      ...cells(fabric.receiver(direction)),
      fabric.cable(direction).rate,
      ...metrics.map(({ values }) => values[direction]),
      (marks.get(keyOfCable(direction)) ?? []).join(" "),
    ]),
    ...marked.filter((mark) => !cabled.has(keyOfMark(mark))).map(({ a, aPort, b, bPort, rate, kind }) => [
      ...cells({ node: a, port: aPort }),
      ...cells({ node: b, port: bPort }),
      rate,
      ...metrics.map(() => null),
      kind,
    ]),
  ];
}
