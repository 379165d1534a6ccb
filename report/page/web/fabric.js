// Look-ups in a view: ports, names and routes.

const noRoute = 255;

export class Fabric {
  /** @param {View} view @param {string} title */
  constructor(view, title) {
    this.title = title;
    this.view = view;
    this.nodes = view.nodes;
    /** @type {Map<number, number>[] | undefined} */
    this.knownExits = undefined;
    this.directions = Array.from({ length: 2 * view.cables.length }, (_, direction) => direction);
    this.innerDirections = this.directions.filter((direction) => this.joinsSwitches(this.cable(direction)));
    this.hosts = view.endpoints.filter((endpoint) => this.isHost(endpoint));
    this.columns = new Map(view.switches.map((node, column) => [node, column]));
    /** @type {Map<Routing, Promise<ArrayBuffer>>} */
    this.unpacked = new Map();
    const names = view.nodes.flatMap(({ kind }, node) =>
      kind === "switch" ? [this.description(node).split(" ")] : [],
    );
    this.sharedWords = (names[0] || []).findIndex((word, i) =>
      names.some((name) => name[i] !== word || i === name.length - 1),
    );
    /** @type {Map<string, number>} */
    this.namesakes = new Map();
    for (const description of view.nodes.map((_, node) => this.description(node)))
      this.namesakes.set(description, (this.namesakes.get(description) || 0) + 1);
  }

  /** For each node, the direction that leaves each cabled port. The first picture does not need them. */
  get exits() {
    if (this.knownExits) return this.knownExits;
    const exits = this.nodes.map(() => /** @type {Map<number, number>} */ (new Map()));
    this.view.cables.forEach((cable, i) => {
      exits[cable.a].set(cable.aPort, 2 * i);
      exits[cable.b].set(cable.bPort, 2 * i + 1);
    });
    this.knownExits = exits;
    return exits;
  }

  /** @param {Endpoint} endpoint */
  isHost(endpoint) {
    return this.nodes[endpoint.node].kind === "adapter";
  }

  /** @param {number} direction */
  cable(direction) {
    return this.view.cables[direction >> 1];
  }

  /** @param {number} direction */
  sender(direction) {
    const cable = this.cable(direction);
    return direction % 2 ? { node: cable.b, port: cable.bPort } : { node: cable.a, port: cable.aPort };
  }

  /** @param {number} direction */
  receiver(direction) {
    return this.sender(direction ^ 1);
  }

  /** @param {Cable} cable */
  joinsSwitches(cable) {
    return this.nodes[cable.a].kind === "switch" && this.nodes[cable.b].kind === "switch";
  }

  /**
   * Without the frame that a managed switch puts around its name.
   * @param {number} node
   */
  description(node) {
    const { name, guid } = this.nodes[node];
    return name.replace(/^MF0;(.+):[^/]*(\/[LS]\d+)?\/U1$/, "$1$2") || guid;
  }

  /** @param {number} node */
  hasNamesake(node) {
    return Number(this.namesakes.get(this.description(node))) > 1;
  }

  /**
   * With its GUID if other nodes have the same description.
   * @param {number} node
   */
  name(node) {
    const { guid } = this.nodes[node];
    return guid && this.hasNamesake(node) ? `${this.description(node)} (${guid})` : this.description(node);
  }

  /**
   * With its port if the node has several cables.
   * @param {Endpoint} endpoint
   */
  endpointName(endpoint) {
    if (endpoint.bmc) return `${this.name(endpoint.node)} BMC`;
    const isAlone = this.nodes[endpoint.node].kind !== "switch" && this.exits[endpoint.node].size < 2;
    return isAlone || !endpoint.port ? this.name(endpoint.node) : this.portName(endpoint);
  }

  /**
   * Without the words that every switch's name starts with, such as a director's model. Empty if several
   * switches have the name, which is then their maker's.
   * @param {number} node
   */
  mapName(node) {
    return this.hasNamesake(node) ? "" : this.description(node).split(" ").slice(this.sharedWords).join(" ");
  }

  /** @param {End} end */
  portLabel({ node, port }) {
    const { portNames } = this.nodes[node];
    return portNames ? portNames[port - 1] : port;
  }

  /** @param {End} end */
  portName(end) {
    return `${this.name(end.node)} [${this.portLabel(end)}]`;
  }

  /**
   * Its LID or IP address.
   * @param {Endpoint} endpoint
   */
  address({ lid, standIn, ip }) {
    return lid === undefined ? ip || "" : `LID ${lid}${standIn ? " (assigned by Weft)" : ""}`;
  }

  /** @param {Endpoint} endpoint @param {number} lid */
  owns({ lid: base = 0, lids = 0 }, lid) {
    return lid >= base && lid < base + lids;
  }

  /** @param {number} node @param {number} port */
  endpointAt(node, port) {
    return this.view.endpoints.find((at) => at.node === node && (at.port === port || at.port === 0));
  }

  /**
   * Every switch's port towards a host.
   * @param {Routing} routing @param {Endpoint} host
   */
  async entriesToward(routing, host) {
    let tables = this.unpacked.get(routing);
    if (!tables) {
      const text = atob(routing.tables);
      const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
      tables = new Response(
        new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
      ).arrayBuffer();
      this.unpacked.set(routing, tables);
    }
    return new Uint8Array(await tables, this.hosts.indexOf(host) * this.columns.size, this.columns.size);
  }

  /**
   * The directions that a packet takes, and why it does not arrive, if so.
   * @param {Routing} routing @param {Endpoint} from @param {Endpoint} to
   * @returns {Promise<{hops: number[], fault: string}>}
   */
  async trace(routing, from, to) {
    /** @type {number[]} */
    const hops = [];
    if (from === to) return { hops, fault: "" };
    const entries = await this.entriesToward(routing, to);
    const seen = new Set();
    let { node, port } = from;
    for (;;) {
      const direction = this.exits[node].get(port);
      if (direction === undefined) {
        const cause =
          port === noRoute ? "has no entry for it" : `sends it to port ${port}, which has no cable`;
        return { hops, fault: `${this.name(node)} ${cause}` };
      }
      hops.push(direction);
      const next = this.receiver(direction);
      if (next.node === to.node && next.port === to.port) return { hops, fault: "" };
      const column = this.columns.get(next.node);
      if (column === undefined) return { hops, fault: `it ends at ${this.portName(next)}` };
      if (seen.has(column)) return { hops, fault: `it comes back to ${this.name(next.node)}` };
      seen.add(column);
      [node, port] = [next.node, entries[column]];
    }
  }
}
