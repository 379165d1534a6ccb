// What the panel beside the map says about a node or a route.
import { counted, element, note } from "./dom.js";
import { metricCell } from "./links.js";
import { sortableTable } from "./table.js";

/** @typedef {import("./explorer.js").Explorer} Explorer */

/** @param {Explorer} explorer @param {Endpoint} host */
function routeButtons(explorer, host) {
  return element(
    "p",
    {},
    ...["Route from here", "Route to here"].map((text, end) =>
      element("button", { onclick: () => explorer.setRouteEnd(end, host) }, text),
    ),
  );
}

/** @param {Explorer} explorer @param {{node: number, port: number}} end */
export function nodePanel(explorer, { node, port }) {
  const { fabric, metric } = explorer;
  const { name, guid, kind, ports, absent, madeUp, unmanaged } = fabric.nodes[node];
  const ethernet = fabric.view.network === "Ethernet";
  const endpoint = fabric.endpointAt(node, port);
  const rows = [...fabric.exits[node]]
    .sort((a, b) => a[0] - b[0])
    .map(([at, direction]) => {
      const peer = fabric.receiver(direction);
      const values = metric.classes
        ? []
        : [metricCell(explorer, direction), metricCell(explorer, direction ^ 1)];
      return {
        cells: [fabric.portLabel({ node, port: at }), fabric.portName(peer), fabric.cable(direction).rate, ...values],
        pick: () => explorer.showNode(peer),
      };
    });
  const facts = [
    unmanaged ? "unmanaged switch" : ethernet && kind === "adapter" ? "host" : kind,
    guid && `${ethernet ? "MAC" : "GUID"} ${guid}`,
    endpoint && fabric.address(endpoint),
  ];
  return [
    element("h3", {}, name || guid),
    note(facts.filter(Boolean).join(", ")),
    note(
      absent || madeUp
        ? `${absent ? "Expected" : "Reported"}, but not in the fabric.`
        : `${rows.length} of ${counted(ports, "port")} cabled` +
            (metric.classes ? "" : `; out and in: ${metric.name}`),
    ),
    endpoint && explorer.routing && fabric.isHost(endpoint) ? routeButtons(explorer, endpoint) : "",
    sortableTable(["Port", "Peer", "Rate", ...(metric.classes ? [] : ["Out", "In"])], rows, ports),
  ];
}

/** @param {Explorer} explorer @param {Endpoint[]} ends @param {{hops: number[], fault: string}} route */
export function routePanel(explorer, [from, to], { hops, fault }) {
  const { fabric } = explorer;
  const rows = hops.map((direction, i) => ({
    cells: [i + 1, fabric.portName(fabric.sender(direction)), metricCell(explorer, direction)],
    pick: () => explorer.showNode(fabric.sender(direction)),
  }));
  return [
    element("h3", {}, `${fabric.name(from.node)} → ${fabric.name(to.node)}`),
    element(
      "p",
      { id: "arrival", className: fault ? "fault" : "note" },
      fault
        ? `Does not arrive: ${fault}.`
        : `Arrives at LID ${to.lid} over ${counted(hops.length, "cable")}.`,
    ),
    sortableTable(["Hop", "Leaves by", explorer.metric.name], rows, rows.length),
  ];
}
