// The map with its controls, and what follows from the chosen routing, metric and selection.
import { hostGrey, makeScale, markColours } from "./colours.js";
import { button, element, note, setOptions } from "./dom.js";
import { offerFigure } from "./figures.js";
import { Legend, markKeys, markOf } from "./legend.js";
import { cableData, linkCards } from "./links.js";
import { FabricMap } from "./map.js";
import { measuredDirections, metricsOf } from "./metrics.js";
import { makeScene } from "./paint.js";
import { nodePanel, routePanel } from "./panels.js";
import { RouteFields } from "./route.js";
import { SearchBox } from "./search.js";

/** @type {Point} */
const sizeOnPaper = [900, 560];

export class Explorer {
  /** @param {import("./fabric.js").Fabric} fabric @param {(routing: Routing, picker: Picker) => void} onRouting */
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
    /** @type {Choice | undefined} */
    this.choice = undefined;
    /**
     * What had the focus before the panel took it.
     * @type {Element | null}
     */
    this.opener = null;
    /** @type {Picker} */
    this.picker = (block, row, index) => this.actionFor(block, row, index);

    this.legend = new Legend(() => this.recolour());
    this.map = new FabricMap(
      fabric,
      (end) => this.show(end && { node: end }),
      (crowded) => (this.legend.bundlesKey.hidden = !crowded),
    );
    this.routingMenu = element("select", { id: "routing" });
    this.routingMenu.onchange = () => this.setRouting(this.routingMenu.selectedIndex);
    this.metricMenu = element("select", { id: "metric", onchange: () => this.recolour() });
    setOptions(this.routingMenu, view.routings.map(({ name }) => name));
    setOptions(this.metricMenu, this.metrics.map(({ name }) => name));
    this.route = new RouteFields(fabric, () => this.followRouteFields());
    this.panel = element("aside", { id: "panel", hidden: true, tabIndex: -1 });
    this.links = element("div", { className: "cards" });
    this.element = element(
      "section",
      { className: "card explorer" },
      this.controls(),
      element("div", { className: "stage" }, this.map.captions, this.map.element, this.panel),
    );
    const save = offerFigure(this.element, (forPaper) => this.figure(forPaper), () => cableData(this));
    this.element.append(element("div", { className: "footer" }, this.legend.element, save, this.map.buttons));
    document.onkeydown = (event) => this.onKey(event);
    this.setRouting(0);
  }

  controls() {
    const { view } = this.fabric;
    const search = new SearchBox(
      this.fabric,
      [...view.endpoints, ...(view.otherAddresses || [])],
      { id: "search", placeholder: `Search name, ${view.network === "Ethernet" ? "MAC or IP" : "GUID or LID"}` },
      (end) => {
        this.select({ node: end });
        this.map.reveal(end);
      },
    );
    this.route.element.hidden = !this.routing;
    return element(
      "div",
      { className: "controls" },
      search.element,
      element("label", { hidden: !this.routing }, "Routing", this.routingMenu),
      element("label", {}, "Colour by", this.metricMenu),
      this.route.element,
    );
  }

  /** @param {KeyboardEvent} event */
  onKey({ key, target, ctrlKey, metaKey, altKey }) {
    if (ctrlKey || metaKey || altKey || !this.element.isConnected) return;
    if (key === "Escape") this.close();
    if (target instanceof Element && target.matches("input[type=search], select")) return;
    const steps = { "+": 1, "=": 1, "-": -1, "−": -1 }[key];
    if (steps) this.map.zoomStep(steps);
    if (key === "0") this.map.fit();
  }

  /** @param {Block} block @param {BlockRow} row @param {number} index */
  actionFor({ topic }, { cells, at }, index) {
    const { fabric } = this;
    const { routings, findings } = fabric.view;
    if (topic === "findings" && findings) return () => this.select({ finding: findings[index], cells });
    const routing = topic === "routings" ? routings.findIndex(({ name }) => name === cells[0]) : -1;
    if (routing >= 0) return () => this.setRouting(routing);
    if (!at) return undefined;
    return () => {
      const direction = fabric.exits[at.node].get(at.port);
      if (direction === undefined) this.select({ node: at });
      else this.select({ cable: fabric.cable(direction), ends: [at, fabric.receiver(direction)] });
    };
  }

  /** @param {boolean} forPaper @returns {import("./figures.js").Figure} */
  figure(forPaper) {
    const { fabric, metric, map, routing } = this;
    const source = metric.source || (routing && `routed by ${routing.name}`);
    return {
      title: [metric.name, source ? `${fabric.title}, ${source}` : fabric.title],
      size: forPaper ? sizeOnPaper : map.size,
      draw: (pen) => map.copyTo(pen, forPaper ? sizeOnPaper : undefined),
      keys: [...this.scale.keys, ...markKeys(this.marked, routing)],
    };
  }

  /** @param {number} index */
  setRouting(index) {
    this.routingMenu.selectedIndex = index;
    const routing = this.fabric.view.routings[index];
    if (routing !== this.routing) this.metrics = metricsOf(this.fabric, routing);
    this.routing = routing;
    if (routing) this.onRouting(routing, this.picker);
    this.recolour();
  }

  recolour() {
    const { fabric } = this;
    const metric = this.metrics[this.metricMenu.selectedIndex];
    const measured = measuredDirections(fabric, metric);
    this.metric = metric;
    this.scale = makeScale(metric, measured.map((direction) => Number(metric.values[direction])));
    this.map.setScene(makeScene(fabric, metric, this.scale, this.legend.bundles.checked));
    this.legend.update(this, metric.onHosts && measured.length < fabric.directions.length);
    this.links.replaceChildren(...linkCards(this));
    this.show(this.choice);
  }

  followRouteFields() {
    const [from, to] = this.route.ends;
    if (from && to) {
      this.map.fit();
      this.show({ route: [from, to] });
    } else if (this.choice && "route" in this.choice) {
      this.show(undefined);
    }
  }

  /**
   * Shows what was picked in a table or a list, and moves the focus to the panel.
   * @param {Choice} choice
   */
  select(choice) {
    if (!this.panel.contains(document.activeElement)) this.opener = document.activeElement;
    if (!("node" in choice)) this.map.fit();
    this.show(choice);
    this.element.scrollIntoView({ block: "nearest" });
    const row = this.panel.querySelector("[aria-current]");
    (row instanceof HTMLElement ? row : this.panel).focus();
  }

  close() {
    const hadFocus = this.panel.contains(document.activeElement);
    const { opener } = this;
    this.show(undefined);
    if (hadFocus) (opener instanceof HTMLElement && opener.isConnected ? opener : this.map.overlay).focus();
  }

  /** @param {Choice | undefined} choice */
  show(choice) {
    this.choice = choice;
    if (!choice) {
      this.present([], this.faultMarks(), []);
    } else if ("node" in choice) {
      const { node } = choice;
      this.present(nodePanel(this, node, node.port > 0), this.cableMarks(node.node), [node]);
    } else if ("cable" in choice) {
      const { cable, ends } = choice;
      this.present(nodePanel(this, ends[0], true), [{ cable, colour: markColours.route }], ends);
    } else if ("finding" in choice) {
      this.showFinding(choice.finding, choice.cells);
    } else {
      this.showRoute(choice.route);
    }
  }

  /** @param {(Node | string)[]} content @param {Mark[]} marks @param {End[]} named */
  present(content, marks, named) {
    const close = Object.assign(button("×", "Close (Escape)", () => this.close()), { className: "close" });
    this.panel.hidden = !content.length;
    this.panel.replaceChildren(close, ...content);
    this.map.resize();
    this.map.setMarks(marks, named);
    const row = this.panel.querySelector("[aria-current]");
    const below = row ? row.getBoundingClientRect().bottom - this.panel.getBoundingClientRect().bottom : 0;
    if (below > 0) this.panel.scrollTop += below + this.panel.clientHeight / 2;
  }

  /** @param {number} direction @param {string} colour @returns {Mark} */
  arrow(direction, colour) {
    return { cable: this.fabric.cable(direction), colour, arrow: direction % 2 ? "ba" : "ab" };
  }

  /** @returns {Mark[]} */
  faultMarks() {
    if (!this.legend.marks.checked) return [];
    const loop = this.routing ? this.routing.creditLoop : [];
    return [...this.marked.map(markOf), ...loop.map((direction) => this.arrow(direction, markColours.loop))];
  }

  /** @param {number} node @returns {Mark[]} */
  cableMarks(node) {
    return [...this.fabric.exits[node].values()].map((direction) => {
      const cable = this.fabric.cable(direction);
      const value = this.metric.onHosts || this.fabric.joinsSwitches(cable) ? this.metric.values[direction] : null;
      return { cable, colour: value === null ? hostGrey : this.scale.colour(value), thin: true };
    });
  }

  /** @param {Finding} finding @param {string[]} cells Of its row. */
  showFinding({ nodes, marks }, [, kind, text, gain]) {
    const mostNamed = 8;
    this.present(
      [element("h3", {}, kind), element("p", {}, text), gain ? note(`Mended: ${gain}`) : ""],
      marks.map(markOf),
      nodes.slice(0, mostNamed).map((node) => ({ node, port: [...this.fabric.exits[node].keys()][0] || 0 })),
    );
  }

  /** @param {Endpoint[]} ends */
  async showRoute([from, to]) {
    const { fabric, routing, choice } = this;
    if (!routing || !routing.tables) {
      this.present([note("These tables are too large for a page. Use weft trace.")], [], []);
      return;
    }
    const route = await fabric.trace(routing, from, to);
    if (this.choice !== choice || this.routing !== routing) return;
    const colour = route.fault ? markColours.loop : markColours.route;
    this.present(
      routePanel(this, [from, to], route),
      route.hops.map((direction) => this.arrow(direction, colour)),
      [from, ...route.hops.map((direction) => fabric.receiver(direction))],
    );
  }
}
