// Where things are on the screen. Tiers zoom and pan only sideways, so that all of them stay in sight.
import { clamp } from "./dom.js";

/** @typedef {{x: number, y: number, scaleX: number, scaleY: number}} Camera */

/** @param {number} node @param {number} port */
function portKey(node, port) {
  return 4096 * node + port;
}

export class Geometry {
  /** @param {import("./fabric.js").Fabric} fabric */
  constructor(fabric) {
    this.fabric = fabric;
    this.tiered = fabric.view.shape === "tiers";
    this.placed = fabric.nodes.flatMap((node, i) => (node.place ? [i] : []));
    /**
     * The cables to each switch's hosts.
     * @type {Map<number, Cable[]>}
     */
    this.folded = new Map(this.placed.map((node) => [node, []]));
    /**
     * A host port's switch, and its turn there.
     * @type {Map<number, {at: number, turn: number}>}
     */
    this.seats = new Map();
    for (const cable of [...fabric.view.cables, ...fabric.view.differences]) {
      this.seat(cable, cable.a, cable.aPort, cable.b);
      this.seat(cable, cable.b, cable.bPort, cable.a);
    }
    this.mostHosts = [...this.folded.values()].reduce((most, cables) => Math.max(most, cables.length), 0);
    /** @type {Camera} */
    this.camera = { x: 0, y: 0, scaleX: 1, scaleY: 1 };
    this.fitScale = 1;
    /** @type {Point} */
    this.size = [0, 0];
    this.isRound = !this.tiered && fabric.view.shape !== "grid";
    this.hostsInArc = this.isRound ? 8 : 4;
    const places = this.placed.map((node) => this.placeOf(node));
    /** The least and the most x, then y. */
    this.bounds = [0, 1].map((axis) =>
      places.reduce(
        ([least, most], place) => [Math.min(least, place[axis]), Math.max(most, place[axis])],
        places.length ? [Infinity, -Infinity] : [0, 0],
      ),
    );
    /** About the pixels that the longest name of a leaf takes. */
    this.leafNameWidth = this.placed
      .filter((node) => fabric.nodes[node].tier === 0)
      .reduce((most, node) => Math.max(most, 8 + 7.5 * Math.min(32, fabric.mapName(node).length)), 0);
    this.topTier = fabric.nodes.reduce((top, { tier }) => Math.max(top, tier || 0), 0);
    /** @type {Point[][]} */
    const members = [];
    for (const node of this.placed) {
      const { cluster } = fabric.nodes[node];
      if (cluster === undefined) continue;
      members[cluster] = members[cluster] || [];
      members[cluster].push(this.placeOf(node));
    }
    this.clusters = members.map((all) => {
      const [x, y] = [0, 1].map((axis) => all.reduce((sum, place) => sum + place[axis], 0) / all.length);
      return { x, y, radius: Math.hypot(all[0][0] - x, all[0][1] - y) };
    });
  }

  /** @param {number} node @returns {Point} */
  placeOf(node) {
    return this.fabric.nodes[node].place || [0, 0];
  }

  /** @param {Cable} cable @param {number} node @param {number} port @param {number} at */
  seat(cable, node, port, at) {
    const { kind } = this.fabric.nodes[node];
    const cables = this.folded.get(at);
    if (!cables || kind === "switch" || kind === "aggregation" || this.seats.has(portKey(node, port))) return;
    this.seats.set(portKey(node, port), { at, turn: cables.push(cable) - 1 });
  }

  /** @param {number} width @param {number} height */
  fit(width, height) {
    this.size = [width, height];
    const [[left, right], [bottom, top]] = this.bounds;
    const hanging = clamp(56 + 1.5 * this.mostHosts, 64, 96);
    const scaleX = (width - (this.tiered ? 24 : 80)) / (right - left + 1);
    const upright = scaleX >= 17 && this.leafNameWidth > 2 * scaleX && this.leafNameWidth < height / 3;
    const [above, below] = this.tiered ? [46, hanging + (upright ? this.leafNameWidth - 20 : 0)] : [30, 30];
    const scaleY = (height - above - below) / (top - bottom + (this.tiered ? 0 : 0.6) || 1);
    const even = Math.min(scaleX, scaleY);
    const stretch = ["circle", "groups"].includes(this.fabric.view.shape) ? 1 : Math.min(scaleX / even, 2.4);
    const scale = this.tiered ? { scaleX, scaleY } : { scaleX: even * stretch, scaleY: even };
    this.fitScale = scale.scaleX;
    this.camera = {
      x: width / 2 - ((left + right) / 2) * scale.scaleX,
      y: (height + above - below) / 2 + ((top + bottom) / 2) * scale.scaleY,
      ...scale,
    };
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.camera = { ...this.camera, x: this.camera.x + dx, y: this.camera.y + (this.tiered ? 0 : dy) };
  }

  /** @param {number} wanted @param {Point} about */
  zoom(wanted, [x, y]) {
    const old = this.camera;
    const factor =
      clamp(old.scaleX * wanted, this.fitScale / 2, Math.max(400, 2 * this.fitScale)) / old.scaleX;
    const upward = this.tiered ? 1 : factor;
    this.camera = {
      x: x + (old.x - x) * factor,
      y: y + (old.y - y) * upward,
      scaleX: old.scaleX * factor,
      scaleY: old.scaleY * upward,
    };
  }

  /** Pixels between neighbouring switches. */
  get pitch() {
    return this.tiered ? this.camera.scaleX : this.camera.scaleY;
  }

  /** Pixels between neighbouring tiers. */
  get tierGap() {
    return ((this.bounds[1][1] - this.bounds[1][0]) * this.camera.scaleY) / (this.topTier || 1);
  }

  /**
   * The square pixels in sight over which the cables between two tiers spread, or else all cables.
   * @param {Point} size
   */
  bandArea([width, height]) {
    const [across, up] = this.bounds.map(([least, most]) => most - least + 1);
    const depth = this.tiered ? Math.max(this.tierGap, 40) : Math.min(height, up * this.camera.scaleY);
    return Math.min(width, across * this.camera.scaleX) * depth;
  }

  /**
   * The middle of a switch's cluster.
   * @param {number} node
   */
  clusterX(node) {
    return this.camera.x + this.clusters[Number(this.fabric.nodes[node].cluster)].x * this.camera.scaleX;
  }

  get switchRadius() {
    return clamp(this.pitch * (this.tiered ? 0.4 : 0.14), this.tiered ? 1.5 : 2.4, 9);
  }

  /** @param {number} node */
  radiusOf(node) {
    return this.fabric.nodes[node].kind === "switch" ? this.switchRadius : this.hostRadius;
  }

  /**
   * Where a switch's hosts fan out, clockwise from straight up: outwards on a circle, else between the cables.
   * @param {number} node
   */
  hostBearing(node) {
    if (!this.isRound) return (this.tiered ? 1.5 : 1.25) * Math.PI;
    const [x, y] = this.placeOf(node);
    const [middleX, middleY] = this.bounds.map(([least, most]) => (least + most) / 2);
    const centre = this.clusters[Number(this.fabric.nodes[node].cluster)] || { x: middleX, y: middleY };
    return Math.atan2(x - centre.x, y - centre.y);
  }

  get hostRadius() {
    return clamp(this.pitch * (this.tiered ? 0.1 : 0.036), 0.9, 3.5);
  }

  /**
   * Whether there is room to unfold this switch's hosts.
   * @param {number} node
   */
  showsHosts(node) {
    return this.pitch >= 48 || this.fabric.nodes[node].tier === 0;
  }

  /** @param {number} node @returns {Point | undefined} */
  switchAt(node) {
    const { place } = this.fabric.nodes[node];
    const { x, y, scaleX, scaleY } = this.camera;
    return place && [x + place[0] * scaleX, y - place[1] * scaleY];
  }

  switchesInSight() {
    return this.placed
      .map((node) => ({ node, at: this.switchAt(node) || /** @type {Point} */ ([0, 0]) }))
      .filter(({ at }) => this.size.every((length, axis) => at[axis] > -80 && at[axis] < length + 80));
  }

  /** How hosts are stacked below a leaf. */
  get hostRows() {
    const step = 2.6 * this.hostRadius;
    const columns = clamp(Math.floor((0.75 * this.pitch) / step), 1, Math.max(6, Math.ceil(this.mostHosts / 6)));
    const rows = Math.ceil(this.mostHosts / columns);
    return { step, columns, rows, rowStep: Math.min(step, 54 / rows) };
  }

  /** Pixels from a leaf to the end of its hosts. */
  get hostsDepth() {
    const { rows, rowStep } = this.hostRows;
    return this.switchRadius + 7 + rows * rowStep;
  }

  /**
   * Whether the cable's host hangs below the switch at its other end, where no line is drawn.
   * @param {Cable} cable
   */
  hangs({ a, aPort, b, bPort }) {
    const seat = this.seats.get(portKey(a, aPort)) || this.seats.get(portKey(b, bPort));
    return Boolean(seat && (seat.at === a || seat.at === b) && this.fabric.nodes[seat.at].tier === 0);
  }

  /**
   * Below a leaf in rows, else in arcs.
   * @param {number} at @param {number} turn @returns {Point}
   */
  hostAt(at, turn) {
    const [x, y] = this.switchAt(at) || [0, 0];
    const count = (this.folded.get(at) || []).length;
    if (this.fabric.nodes[at].tier === 0) {
      const { step, columns, rowStep } = this.hostRows;
      return [
        x + ((turn % columns) - (Math.min(columns, count) - 1) / 2) * step,
        y + this.switchRadius + 9 + Math.floor(turn / columns) * rowStep,
      ];
    }
    const arc = Math.floor(turn / this.hostsInArc);
    const inArc = Math.min(this.hostsInArc, count - arc * this.hostsInArc);
    const reach = clamp(this.pitch * 0.32, 10, 28) + 2.4 * this.hostRadius * arc;
    const angle = this.hostBearing(at) + ((turn % this.hostsInArc) - (inArc - 1) / 2) * 0.32;
    return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
  }

  /** @param {number} node @param {number} port */
  portAt(node, port) {
    if (this.fabric.nodes[node].place) return this.switchAt(node);
    const seat = this.seats.get(portKey(node, port));
    return seat && this.hostAt(seat.at, seat.turn);
  }

  /**
   * The ends and the control point of a cable's curve.
   * @param {Cable} cable @returns {Point[] | undefined}
   */
  curve(cable) {
    const from = this.portAt(cable.a, cable.aPort);
    const to = this.portAt(cable.b, cable.bPort);
    if (!from || !to) return undefined;
    const dx = to[0] - from[0];
    const dy = to[1] - from[1];
    const depth = cable.arched ? Math.min(0.09, Math.max(36, this.pitch) / Math.hypot(dx, dy)) : 0;
    const bend = dx > 0 || (dx === 0 && dy > 0) ? depth : -depth;
    return [from, [from[0] + dx / 2 + bend * dy, from[1] + dy / 2 - bend * dx], to];
  }

  /**
   * A cable that closes a ring of a torus leaves at one edge and comes back at the other.
   * @param {Point[]} curve @returns {Point[][]}
   */
  stubs([from, , to]) {
    const share = Math.max(9, 0.42 * this.pitch) / Math.hypot(to[0] - from[0], to[1] - from[1]);
    return [
      [from, to],
      [to, from],
    ].map(([at, far]) => [at, [at[0] + share * (at[0] - far[0]), at[1] + share * (at[1] - far[1])]]);
  }

  /**
   * The switch or unfolded host nearest a point.
   * @param {Point} point
   */
  pick([x, y]) {
    /** @type {End | undefined} */
    let found;
    let nearest = 14;
    /** @param {number} node @param {number} port */
    const consider = (node, port) => {
      const at = this.portAt(node, port);
      const distance = at ? Math.hypot(at[0] - x, at[1] - y) : Infinity;
      if (distance < nearest) [nearest, found] = [distance, { node, port }];
    };
    for (const [node, cables] of this.folded) {
      consider(node, 0);
      if (!this.showsHosts(node) || Math.abs((this.switchAt(node) || [0])[0] - x) > 70) continue;
      for (const cable of cables)
        consider(cable.a === node ? cable.b : cable.a, cable.a === node ? cable.bPort : cable.aPort);
    }
    return found;
  }
}
