// What the panel beside the map says about a node or a route.
import { counted, element, note } from "./dom.js";
import { metricCell } from "./links.js";
import { sortableTable } from "./table.js";

/** @typedef {import("./explorer.js").Explorer} Explorer */

/** @param {Explorer} explorer @param {Endpoint} host */
function routeButtons({ route }, host) {
  /** @param {number} end */
  const choose = (end) => {
    route.set(end, host);
    route.boxes[route.ends[1 - end] ? end : 1 - end].input.focus();
  };
  return element(
    "p",
    {},
    ...["Route from here", "Route to here"].map((text, end) => element("button", { onclick: () => choose(end) }, text)),
  );
}

/** @param {import("./fabric.js").Fabric} fabric @param {End} end */
function nodeNotes(fabric, { node, port }) {
  const { guid, kind, unmanaged, router } = fabric.nodes[node];
  const ethernet = fabric.view.network === "Ethernet";
  const endpoint = fabric.endpointAt(node, port);
  const facts = [
    unmanaged ? "unmanaged switch" : router ? "router" : ethernet && kind === "adapter" ? "host" : kind,
    guid && `${ethernet ? "MAC" : "GUID"} ${guid}`,
    endpoint && fabric.address(endpoint),
  ];
  const others = [...(ethernet ? fabric.view.endpoints : []), ...(fabric.view.otherAddresses || [])]
    .filter((other) => other.node === node && (other.bmc || other.port === port) && other.guid && other.guid !== guid)
    .map((other) => [`${other.bmc ? "BMC" : fabric.portLabel(other)}: MAC ${other.guid}`, other.ip]);
  return [facts, ...others].map((parts) => note(parts.filter(Boolean).join(", ")));
}

/** @param {Explorer} explorer @param {End} end @param {boolean} marksPort */
export function nodePanel(explorer, { node, port }, marksPort) {
  const { fabric, metric } = explorer;
  const { name, guid, ports, absent, madeUp } = fabric.nodes[node];
  const endpoint = fabric.endpointAt(node, port);
  const rows = [...fabric.exits[node]]
    .sort((a, b) => a[0] - b[0])
    .map(([at, direction]) => {
      const peer = fabric.receiver(direction);
      const values = metric.classes ? [] : [metricCell(explorer, direction), metricCell(explorer, direction ^ 1)];
      return {
        cells: [fabric.portLabel({ node, port: at }), fabric.portName(peer), fabric.cable(direction).rate, ...values],
        marked: marksPort && at === port,
        pick: () => explorer.select({ node: peer }),
      };
    });
  return [
    element("h3", {}, name || guid),
    ...nodeNotes(fabric, { node, port }),
    note(
      absent || madeUp
        ? `${absent ? "Expected" : "Reported"}, but not in the fabric.`
        : `${rows.length} of ${counted(ports, "port")} cabled${metric.classes ? "" : `; out and in: ${metric.name}`}`,
    ),
    endpoint && explorer.routing && fabric.isHost(endpoint) ? routeButtons(explorer, endpoint) : "",
    sortableTable(["Port", "Peer", "Rate", ...(metric.classes ? [] : ["Out", "In"])], rows, Infinity),
  ];
}

/** @param {Explorer} explorer @param {Endpoint[]} ends @param {{hops: number[], fault: string}} route */
export function routePanel(explorer, [from, to], { hops, fault }) {
  const { fabric, routing } = explorer;
  const rows = hops.map((direction, i) => ({
    cells: [i + 1, fabric.portName(fabric.sender(direction)), metricCell(explorer, direction)],
    pick: () => explorer.select({ node: fabric.sender(direction) }),
  }));
  return [
    element("h3", {}, `${fabric.endpointName(from)} → ${fabric.endpointName(to)}`),
    element(
      "p",
      { id: "arrival", className: fault ? "fault" : "note" },
      fault ? `Does not arrive: ${fault}.` : `Arrives at ${fabric.address(to)} over ${counted(hops.length, "cable")}.`,
    ),
    note(routing && routing.grouped ? "These are the static ports. Packets may take others of their groups." : ""),
    sortableTable(["Hop", "Leaves by", explorer.metric.name], rows, Infinity),
  ];
}
