// The tables below the map.
import { card, element, note, number, swatch } from "./dom.js";
import { counterFormat, measuredDirections } from "./metrics.js";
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
    pick: () => explorer.showCable(cable, ends),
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
  const made = card(
    metric.classes ? "Slowest links" : "Hottest links",
    sortableTable(["From", "To", "Rate", metric.name], rows, 8),
  );
  return Object.assign(made, { id: "hottest" });
}

/** @param {Explorer} explorer */
function degradedCard(explorer) {
  const { view, directions } = explorer.fabric;
  const problems = {
    missing: "missing",
    wrong: view.compared ? "not expected" : "wrong",
    undecided: "undecided",
    degraded: "slower than the expected ",
    weak: "weak",
  };
  const rows = view.differences.map((cable) =>
    cableRow(explorer, cable, [cable.rate, problems[cable.kind] + (cable.expectedRate || "")]),
  );
  const listed = new Set(
    view.differences.flatMap(({ kind, a, aPort, b, bPort }) =>
      kind === "degraded" ? [`${a}/${aPort}`, `${b}/${bPort}`] : [],
    ),
  );
  for (const cable of view.cables) {
    if (!cable.usualGbps || listed.has(`${cable.a}/${cable.aPort}`)) continue;
    rows.push(
      cableRow(explorer, cable, [
        cable.rate,
        `${number(view.rates[cable.rate])} of the usual ${number(cable.usualGbps)} Gbit/s`,
      ]),
    );
  }
  for (const { name, unit, errors, values } of view.counters ? view.counters.metrics : []) {
    const erring = directions.filter((direction) => errors && Number(values[direction]) > 0);
    for (const direction of erring.sort((a, b) => Number(values[b]) - Number(values[a]))) {
      const cable = explorer.fabric.cable(direction);
      rows.push(
        cableRow(
          explorer,
          cable,
          [cable.rate, `${name} ${counterFormat(unit)(Number(values[direction]))}`],
          direction % 2 === 1,
        ),
      );
    }
  }
  const [title, none] =
    view.network === "Ethernet"
      ? ["Faults of discovery", "Every link was found, and no other."]
      : ["Degraded links", "No link is slower than its like or counts errors."];
  const content = rows.length ? sortableTable(["From", "To", "Rate", "Problem"], rows, 8) : note(none);
  return Object.assign(card(title, content), { id: "degraded" });
}

/** @param {Explorer} explorer @param {Routing} routing */
function faultCards(explorer, { creditLoops, faults }) {
  const { fabric } = explorer;
  /** @param {LoopStep} step */
  const holder = ({ source, lid }) => {
    if (source === null) return `multicast group 0x${lid.toString(16)}`;
    const owner = fabric.view.endpoints.find((endpoint) => fabric.owns(endpoint, lid));
    return `${fabric.name(fabric.view.endpoints[source].node)} → ${owner ? fabric.name(owner.node) : lid}`;
  };
  const cards = creditLoops.map(({ title, steps }) => {
    const rows = steps.map((step) => {
      const cells = [step.lane, step.level, holder(step)];
      return cableRow(explorer, fabric.cable(step.direction), cells, step.direction % 2 === 1);
    });
    return card(title, sortableTable(["From", "To", "Lane", "SL", "Held by"], rows, 8));
  });
  if (faults.length) {
    const rows = faults.map(({ node, kind, lids }) => ({
      cells: [fabric.name(node), kind.replace("_", " "), lids],
      pick: () => explorer.showNode({ node, port: 0 }, true),
    }));
    cards.push(card("Faults in the tables", sortableTable(["Node", "Fault", "LIDs"], rows, 8)));
  }
  return cards;
}

/** @param {Explorer} explorer */
export function linkCards(explorer) {
  return [
    ...(explorer.fabric.view.network === "Ethernet" ? [] : [hottestCard(explorer)]),
    degradedCard(explorer),
    ...(explorer.routing ? faultCards(explorer, explorer.routing) : []),
  ];
}
