// The map's canvas and its gestures. While one lasts, the last full drawing is moved as a picture, so that a
// frame costs the same on any fabric; the scene is drawn again when the pointer rests.
import { button, element, number } from "./dom.js";
import { Geometry } from "./geometry.js";
import { paintMarks, paintScene } from "./paint.js";

const restMs = 180;

/** @param {HTMLCanvasElement} canvas */
function cleared(canvas) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, canvas.width / devicePixelRatio, canvas.height / devicePixelRatio);
  return pen;
}

export class FabricMap {
  /**
   * @param {import("./fabric.js").Fabric} fabric @param {(end: End | undefined) => void} onPick
   * @param {(crowded: boolean) => void} onDrawn Hears whether some cables are crowded enough for bundles.
   */
  constructor(fabric, onPick, onDrawn) {
    this.onDrawn = onDrawn;
    this.geometry = new Geometry(fabric);
    this.picture = element("canvas", { id: "picture" });
    this.overlay = element("canvas", { id: "map", tabIndex: 0, ariaLabel: "Map of the fabric" });
    this.tip = element("div", { className: "tip", hidden: true });
    this.buttons = element(
      "div",
      { className: "zoom" },
      button("+", "Zoom in", () => this.zoomStep(1)),
      button("−", "Zoom out", () => this.zoomStep(-1)),
      button("Fit", "Show the whole fabric", () => this.fit()),
    );
    this.element = element("div", { className: "map" }, this.picture, this.overlay, this.tip);
    this.captions = element("div", { className: "captions", hidden: !this.geometry.tiered });
    /** @type {Scene} */
    this.scene = { bands: new Map(), inGroups: [], hosts: new Map(), bundles: true };
    /** @type {Mark[]} */
    this.marks = [];
    /** @type {End[]} */
    this.named = [];
    /** @type {Point} */
    this.size = [0, 0];
    this.pictureCamera = this.geometry.camera;
    this.timer = 0;
    this.listen(onPick);
    new ResizeObserver(() => this.resize()).observe(this.element);
  }

  /** @returns {Point} */
  get middle() {
    return [this.size[0] / 2, this.size[1] / 2];
  }

  /** @param {(end: End | undefined) => void} onPick */
  listen(onPick) {
    const { overlay } = this;
    /** @param {MouseEvent} event @returns {Point} */
    const pointOf = (event) => [event.offsetX, event.offsetY];
    /** @type {Point | undefined} */
    let held;
    let dragged = false;
    overlay.onpointerdown = (event) => {
      overlay.setPointerCapture(event.pointerId);
      [held, dragged] = [pointOf(event), false];
    };
    overlay.onpointermove = (event) => {
      const at = pointOf(event);
      if (!held) return this.hover(at);
      if (!dragged && Math.hypot(at[0] - held[0], at[1] - held[1]) < 4) return undefined;
      this.pan(at[0] - held[0], at[1] - held[1]);
      [held, dragged] = [at, true];
      return undefined;
    };
    overlay.onpointerup = (event) => {
      if (held && !dragged) onPick(this.geometry.pick(pointOf(event)));
      held = undefined;
    };
    overlay.onpointerleave = () => {
      this.tip.hidden = true;
    };
    overlay.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), pointOf(event));
      },
      { passive: false },
    );
    overlay.onkeydown = (event) => {
      const step = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[
        event.key
      ];
      if (!step) return;
      event.preventDefault();
      this.pan(step[0], step[1]);
    };
  }

  /** @param {Point} at */
  hover(at) {
    const found = this.geometry.pick(at);
    this.tip.hidden = !found;
    this.overlay.style.cursor = found ? "pointer" : "";
    if (!found) return;
    this.tip.textContent = this.geometry.fabric.name(found.node);
    this.tip.style.left = `${Math.min(at[0] + 14, this.size[0] - this.tip.offsetWidth)}px`;
    this.tip.style.top = `${at[1] + 14}px`;
  }

  resize() {
    const { clientWidth, clientHeight } = this.element;
    if (!clientWidth || (clientWidth === this.size[0] && clientHeight === this.size[1])) return;
    this.size = [clientWidth, clientHeight];
    for (const canvas of [this.picture, this.overlay]) {
      Object.assign(canvas, {
        width: clientWidth * devicePixelRatio,
        height: clientHeight * devicePixelRatio,
      });
    }
    this.fit();
  }

  fit() {
    this.geometry.fit(...this.size);
    if (this.geometry.tiered) this.writeCaptions();
    this.redraw();
  }

  /** Says beside each tier how many it holds. */
  writeCaptions() {
    const { geometry } = this;
    const { nodes, hosts, view } = geometry.fabric;
    const roles = view.network === "InfiniBand" && geometry.topTier ? ["leaf", "spine", "core"] : [];
    /** @param {number} count @param {string} noun @param {number} y */
    const add = (count, noun, y) => {
      const plural = noun.replace(/f$/, "ve").replace(/ch$/, "che") + "s";
      const made = element("p", {}, element("b", {}, number(count)), count === 1 ? noun : plural);
      made.style.top = `${y}px`;
      this.captions.append(made);
    };
    this.captions.replaceChildren();
    for (let tier = 0; tier <= geometry.topTier; ++tier) {
      const row = geometry.placed.filter((node) => nodes[node].tier === tier);
      if (!row.length) continue;
      const [, y] = geometry.switchAt(row[0]) || [0, 0];
      add(row.filter((node) => !nodes[node].absent).length, roles[tier] || "switch", y);
      if (tier === 0) add(new Set(hosts.map((host) => (host.lid ? host : host.node))).size, "host", y + 38);
    }
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.geometry.pan(dx, dy);
    this.follow();
  }

  /** @param {number} factor @param {Point} about */
  zoom(factor, about) {
    this.geometry.zoom(factor, about);
    this.follow();
  }

  /** @param {number} steps Inwards, about what is named or else about the middle. */
  zoomStep(steps) {
    const [first] = this.named;
    this.zoom(1.6 ** steps, (first && this.geometry.portAt(first.node, first.port)) || this.middle);
  }

  /**
   * For a file or for paper: the map as it is, or all of it at another size.
   * @param {Pen} pen @param {Point} [size]
   */
  copyTo(pen, size) {
    const geometry = size ? new Geometry(this.geometry.fabric) : this.geometry;
    if (size) geometry.fit(...size);
    paintScene(pen, geometry, this.scene);
    Object.assign(pen, { fillStyle: "#fff", globalAlpha: 0.7 });
    if (this.named.length) pen.fillRect(0, 0, ...geometry.size);
    pen.globalAlpha = 1;
    paintMarks(pen, geometry, this.marks, this.named);
  }

  /**
   * Brings a port into sight, with room for names.
   * @param {End} end
   */
  reveal(end) {
    const at = this.geometry.portAt(end.node, end.port);
    if (
      !at ||
      (this.geometry.pitch >= 18 && this.size.every((length, axis) => at[axis] > 0 && at[axis] < length))
    )
      return;
    this.geometry.zoom(Math.max(1, 18 / this.geometry.pitch), at);
    this.geometry.pan(this.middle[0] - at[0], this.middle[1] - at[1]);
    this.redraw();
  }

  follow() {
    const [now, then] = [this.geometry.camera, this.pictureCamera];
    const [across, up] = [now.scaleX / then.scaleX, now.scaleY / then.scaleY];
    this.picture.style.transform = `matrix(${across},0,0,${up},${now.x - then.x * across},${now.y - then.y * up})`;
    this.tip.hidden = true;
    this.redrawMarks();
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.redraw(), restMs);
  }

  redraw() {
    clearTimeout(this.timer);
    if (!this.size[0]) return;
    this.onDrawn(paintScene(cleared(this.picture), this.geometry, this.scene));
    this.pictureCamera = this.geometry.camera;
    this.picture.style.transform = "";
    this.redrawMarks();
  }

  redrawMarks() {
    paintMarks(cleared(this.overlay), this.geometry, this.marks, this.named);
  }

  /** @param {Scene} scene */
  setScene(scene) {
    this.scene = scene;
    this.redraw();
  }

  /**
   * The rest of the map fades while some ports are named.
   * @param {Mark[]} marks @param {End[]} named
   */
  setMarks(marks, named) {
    [this.marks, this.named] = [marks, named];
    this.picture.classList.toggle("faded", named.length > 0);
    this.redrawMarks();
  }
}
