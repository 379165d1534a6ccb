// The map with its controls, and what follows from the chosen routing, metric and selection.
import { hostGrey, ink, key, makeScale, markColours, noValue } from "./colours.js";
import { element, note, setOptions } from "./dom.js";
import { linkCards } from "./links.js";
import { FabricMap } from "./map.js";
import { measuredDirections, metricsOf } from "./metrics.js";
import { makeScene } from "./paint.js";
import { nodePanel, routePanel } from "./panels.js";
import { searchBox } from "./search.js";

/** @typedef {{node: number, port: number}} End */

/** @type {Partial<Record<Difference["kind"], {style: string, dashes: number[]}>>} */
const brokenLines = {
  missing: { style: "dashed", dashes: [7, 5] },
  undecided: { style: "dotted", dashes: [3, 3] },
};

/** @param {Difference} cable @returns {Mark} */
function markOf(cable) {
  return { cable, colour: markColours[cable.kind], ...brokenLines[cable.kind] };
}

export class Explorer {
  /** @param {import("./fabric.js").Fabric} fabric @param {(routing: Routing | undefined) => void} onRouting */
  constructor(fabric, onRouting) {
    const { view } = fabric;
    this.fabric = fabric;
    this.onRouting = onRouting;
    this.marked = [...view.differences, ...(view.findings || []).flatMap(({ marks }) => marks)];
    /** @type {Routing | undefined} */
    this.routing = view.routings[0];
    this.metrics = metricsOf(fabric, this.routing);
    this.metric = this.metrics[0];
    this.scale = makeScale(this.metric, []);
    /** @type {(Endpoint | undefined)[]} */
    this.routeEnds = [undefined, undefined];
    /**
     * Shows the selection again after a change.
     * @type {() => unknown}
     */
    this.reselect = () => this.clear();

    this.bundlesBox = element("input", { id: "bundles", type: "checkbox", checked: true });
    this.bundlesBox.onchange = () => this.recolour();
    this.bundlesKey = element(
      "label",
      { className: "key", hidden: true },
      this.bundlesBox,
      "bundles, coloured by their hottest cable",
    );
    /** @param {End | undefined} end */
    const onPick = (end) => (end ? this.showNode(end) : this.clear());
    this.map = new FabricMap(fabric, onPick, (crowded) => (this.bundlesKey.hidden = !crowded));
    this.routingMenu = element("select", {
      id: "routing",
      onchange: () => this.setRouting(this.routingMenu.selectedIndex),
    });
    this.metricMenu = element("select", { id: "metric", onchange: () => this.recolour() });
    setOptions(
      this.routingMenu,
      view.routings.map(({ name }) => name),
    );
    setOptions(
      this.metricMenu,
      this.metrics.map(({ name }) => name),
    );
    this.faultsBox = element("input", { type: "checkbox", checked: true, onchange: () => this.reselect() });
    this.endBoxes = ["from", "to"].map((id, end) =>
      searchBox(fabric, fabric.hosts, { id, placeholder: `${id} host` }, (host) =>
        this.setRouteEnd(end, host),
      ),
    );
    const search = searchBox(
      fabric,
      view.endpoints,
      { id: "search", placeholder: `Search name, ${view.network === "Ethernet" ? "MAC or IP" : "GUID or LID"}` },
      (end) => this.showNode(end, true),
    );
    this.panel = element("aside", { id: "panel", hidden: true });
    this.legend = element("div", { id: "legend" });
    this.links = element("div", { className: "cards" });
    this.element = element(
      "section",
      { className: "card explorer" },
      element(
        "div",
        { className: "controls" },
        search.element,
        element("label", { hidden: !this.routing }, "Routing", this.routingMenu),
        element("label", {}, "Colour by", this.metricMenu),
        element(
          "div",
          { className: "route", hidden: !this.routing },
          "Route",
          ...this.endBoxes.map((box) => box.element),
        ),
      ),
      element("div", { className: "stage" }, this.map.captions, this.map.element, this.panel),
      element("div", { className: "footer" }, this.legend, this.map.buttons),
    );
    this.setRouting(0);
  }

  /** @param {number} index */
  setRouting(index) {
    this.routingMenu.selectedIndex = index;
    const routing = this.fabric.view.routings[index];
    if (routing !== this.routing) this.metrics = metricsOf(this.fabric, routing);
    this.routing = routing;
    this.onRouting(this.routing);
    this.recolour();
  }

  recolour() {
    const { fabric } = this;
    const metric = this.metrics[this.metricMenu.selectedIndex];
    const measured = measuredDirections(fabric, metric);
    this.metric = metric;
    this.scale = makeScale(
      metric,
      measured.map((direction) => Number(metric.values[direction])),
    );
    this.map.setScene(makeScene(fabric, metric, this.scale, this.bundlesBox.checked));
    this.legend.replaceChildren(
      element("b", {}, metric.name),
      this.scale.legend,
      metric.onHosts && measured.length < fabric.directions.length ? key(noValue, "no value") : "",
      key(ink, "switch", "dot"),
      fabric.nodes.some((node) => node.unmanaged) ? key(hostGrey, "unmanaged switch", "dot") : "",
      key(hostGrey, "host", "speck"),
      fabric.view.cables.some((cable) => cable.wraps) ? "lines that leave an edge wrap around" : "",
      this.bundlesKey,
      ...this.faultKeys(),
    );
    this.links.replaceChildren(...linkCards(this));
    this.reselect();
  }

  faultKeys() {
    const kinds = new Set(this.marked.map(({ kind }) => kind));
    const keys = [...kinds].map((kind) => {
      const { style = "" } = brokenLines[kind] || {};
      return key(markColours[kind], `${kind} link`, `line ${style}`);
    });
    if (this.routing && this.routing.creditLoops.length)
      keys.push(key(markColours.loop, "credit loop", "line arrow"));
    return keys.length ? [element("label", { className: "keys" }, this.faultsBox, ...keys)] : [];
  }

  /** @param {number} direction @param {string} colour @returns {Mark} */
  arrow(direction, colour) {
    return { cable: this.fabric.cable(direction), colour, arrow: direction % 2 ? "ba" : "ab" };
  }

  /** @returns {Mark[]} */
  faultMarks() {
    if (!this.faultsBox.checked) return [];
    const [first] = this.routing ? this.routing.creditLoops : [];
    const loop = first ? first.steps : [];
    return [...this.marked.map(markOf), ...loop.map(({ direction }) => this.arrow(direction, markColours.loop))];
  }

  /** @param {(Node | string)[]} content */
  setPanel(content) {
    this.panel.hidden = !content.length;
    this.panel.replaceChildren(
      element("button", { className: "close", title: "Close", onclick: () => this.clear() }, "×"),
      ...content,
    );
    this.map.resize();
  }

  clear() {
    this.reselect = () => this.clear();
    this.setPanel([]);
    this.map.setMarks(this.faultMarks(), []);
  }

  /** @param {End} end @param {boolean} reveal */
  showNode(end, reveal = false) {
    this.reselect = () => this.showNode(end);
    this.setPanel(nodePanel(this, end));
    const marks = [...this.fabric.exits[end.node].values()].map((direction) => {
      const cable = this.fabric.cable(direction);
      const value =
        this.metric.onHosts || this.fabric.joinsSwitches(cable) ? this.metric.values[direction] : null;
      return { cable, colour: value === null ? hostGrey : this.scale.colour(value), thin: true };
    });
    this.map.setMarks(marks, [end]);
    if (!reveal) return;
    this.map.reveal(end);
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {Cable} cable @param {End[]} ends */
  showCable(cable, ends) {
    this.showNode(ends[0]);
    this.reselect = () => this.showNode(ends[0]);
    this.map.fit();
    this.map.setMarks([{ cable, colour: markColours.route }], ends);
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {Finding} finding */
  showFinding(finding) {
    const { kind, text, gain, nodes, marks } = finding;
    const mostNamed = 8;
    this.reselect = () => this.showFinding(finding);
    this.setPanel([element("h3", {}, kind), element("p", {}, text), gain ? note(`Once mended: ${gain}`) : ""]);
    this.map.fit();
    this.map.setMarks(
      marks.map(markOf),
      nodes.slice(0, mostNamed).map((node) => ({ node, port: [...this.fabric.exits[node].keys()][0] || 0 })),
    );
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} end 0 for the source, 1 for the destination. @param {Endpoint} host */
  setRouteEnd(end, host) {
    this.routeEnds[end] = host;
    this.endBoxes[end].input.value = this.fabric.name(host.node);
    if (this.routeEnds[1 - end]) this.map.fit();
    return this.showRoute();
  }

  async showRoute() {
    const [from, to] = this.routeEnds;
    const { fabric, routing } = this;
    if (!from || !to || !routing) return;
    const selection = () => this.showRoute();
    this.reselect = selection;
    if (!routing.tables) {
      this.setPanel([note("These tables are too large for a page. Use weft trace.")]);
      return;
    }
    const route = await fabric.trace(routing, from, to);
    if (this.reselect !== selection) return;
    this.setPanel(routePanel(this, [from, to], route));
    const colour = route.fault ? markColours.loop : markColours.route;
    this.map.setMarks(
      route.hops.map((direction) => this.arrow(direction, colour)),
      [from, ...route.hops.map((direction) => fabric.receiver(direction))],
    );
  }
}
