// Where things are on the screen. Tiers zoom and pan only sideways, so that all of them stay in sight.
import { clamp } from "./dom.js";

/** @typedef {{x: number, y: number, scaleX: number, scaleY: number}} Camera */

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
     * @type {Map<string, {at: number, turn: number}>}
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
    this.isRound = false;
    this.centre = [0, 0];
  }

  /** @param {Cable} cable @param {number} node @param {number} port @param {number} at */
  seat(cable, node, port, at) {
    const { kind } = this.fabric.nodes[node];
    const cables = this.folded.get(at);
    if (!cables || kind === "switch" || kind === "aggregation" || this.seats.has(`${node}/${port}`)) return;
    this.seats.set(`${node}/${port}`, { at, turn: cables.push(cable) - 1 });
  }

  /** @param {number} width @param {number} height */
  fit(width, height) {
    const places = this.placed.map((node) => this.fabric.nodes[node].place || [0, 0]);
    const [[left, right], [bottom, top]] = [0, 1].map((axis) =>
      places.reduce(
        ([least, most], place) => [Math.min(least, place[axis]), Math.max(most, place[axis])],
        places.length ? [Infinity, -Infinity] : [0, 0],
      ),
    );
    const [side, above, below] = this.tiered ? [24, 44, 96] : [50, 36, 24];
    const scaleX = (width - 2 * side) / (right - left + 1);
    const scaleY = (height - above - below) / (top - bottom + (this.tiered ? 0 : 0.7) || 1);
    const even = Math.min(scaleX, scaleY);
    // A grid may be stretched to fill the map, but a circle must stay round.
    this.isRound =
      this.fabric.view.shape !== "grid" || new Set(places.map(([, y]) => y)).size * 2 >= places.length;
    this.centre = [(left + right) / 2, (top + bottom) / 2];
    const stretch = this.isRound ? 1 : Math.min(scaleX / even, 1.6);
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

  get switchRadius() {
    return clamp(this.pitch * (this.tiered ? 0.4 : 0.17), this.tiered ? 1.5 : 2.4, 9);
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
    const [x, y] = this.fabric.nodes[node].place || [0, 0];
    return this.isRound ? Math.atan2(x - this.centre[0], y - this.centre[1]) : 1.25 * Math.PI;
  }

  get hostRadius() {
    return clamp(this.pitch * (this.tiered ? 0.1 : 0.04), 0.9, 3.5);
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

  /**
   * Below a leaf in rows, else in a ring.
   * @param {number} at @param {number} turn @returns {Point}
   */
  hostAt(at, turn) {
    const [x, y] = this.switchAt(at) || [0, 0];
    const count = (this.folded.get(at) || []).length;
    if (this.fabric.nodes[at].tier === 0) {
      const step = 2.6 * this.hostRadius;
      const columns = clamp(Math.floor((0.75 * this.pitch) / step), 1, Math.min(count, 6));
      const rowStep = Math.min(step, 66 / Math.ceil(this.mostHosts / columns));
      return [
        x + ((turn % columns) - (columns - 1) / 2) * step,
        y + this.switchRadius + 9 + Math.floor(turn / columns) * rowStep,
      ];
    }
    const reach = clamp(this.pitch * 0.3, 10, 34 + count / 2);
    const angle = this.hostBearing(at) + (turn - (count - 1) / 2) * Math.min(0.55, (2 * Math.PI) / count);
    return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
  }

  /** @param {number} node @param {number} port */
  portAt(node, port) {
    if (this.fabric.nodes[node].place) return this.switchAt(node);
    const seat = this.seats.get(`${node}/${port}`);
    return seat && this.hostAt(seat.at, seat.turn);
  }

  /**
   * The ends and the control point of a cable's curve.
   * @param {Cable} cable @returns {Point[] | undefined}
   */
  curve(cable) {
    const [from, to] = [this.portAt(cable.a, cable.aPort), this.portAt(cable.b, cable.bPort)];
    if (!from || !to) return undefined;
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const depth = cable.arched ? Math.min(0.09, Math.max(36, this.pitch) / Math.hypot(dx, dy)) : 0;
    const bend = dx > 0 || (dx === 0 && dy > 0) ? depth : -depth;
    return [from, [from[0] + dx / 2 + bend * dy, from[1] + dy / 2 - bend * dx], to];
  }

  /**
   * The switch or unfolded host nearest a point.
   * @param {Point} point
   */
  pick([x, y]) {
    /** @type {{node: number, port: number} | undefined} */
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
