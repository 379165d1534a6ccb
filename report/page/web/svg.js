// A pen that has the part of a canvas's interface that the map and Chart.js use, and that draws SVG.

/** @param {string} tag @param {Record<string, string | number | undefined>} attributes @param {string} text */
export function svgElement(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) made.setAttribute(name, String(value));
  }
  made.textContent = text.replace(/[^\t\n -\ufffd\u{10000}-\u{10ffff}]/gu, "?"); // which XML cannot hold
  return made;
}

/** @param {number[]} values */
function spaced(...values) {
  return values.map((value) => Math.round(100 * value) / 100).join(" ");
}

const ruler = /** @type {Pen} */ (document.createElement("canvas").getContext("2d"));

export class SvgPen {
  /** @param {Point} size */
  constructor([width, height]) {
    this.canvas = { width, height, getContext: () => this };
    this.group = svgElement("g", {});
    this.path = "";
    /** @type {Partial<SvgPen>[]} */
    this.saved = [];
    this.fillStyle = this.strokeStyle = "#000";
    this.lineWidth = this.globalAlpha = 1;
    this.font = "10px sans-serif";
    this.textAlign = "start";
    this.textBaseline = "alphabetic";
    this.transform = "";
    /** @type {number[]} */
    this.dashes = [];
  }

  save() {
    this.saved.push({ ...this });
  }

  restore() {
    Object.assign(this, this.saved.pop(), { path: this.path });
  }

  /** @param {number} x @param {number} y */
  translate(x, y) {
    this.transform += `translate(${spaced(x, y)})`;
  }

  /** @param {number} angle */
  rotate(angle) {
    this.transform += `rotate(${spaced((180 * angle) / Math.PI)})`;
  }

  /** Its users only ever set the identity. */
  setTransform() {
    this.transform = "";
  }

  resetTransform() {
    this.transform = "";
  }

  /** Its users only ever clear all. */
  clearRect() {
    this.group.replaceChildren();
  }

  /** Charts clip to their axes, which hold all their data here. */
  clip() {}

  /** @param {number[]} dashes */
  setLineDash(dashes) {
    this.dashes = dashes;
  }

  beginPath() {
    this.path = "";
  }

  closePath() {
    this.path += this.path && "Z";
  }

  /** @param {Point} point */
  moveTo(...point) {
    this.path += `M${spaced(...point)}`;
  }

  /** @param {Point} point */
  lineTo(...point) {
    this.path += `${this.path ? "L" : "M"}${spaced(...point)}`;
  }

  /** @param {number[]} points */
  quadraticCurveTo(...points) {
    this.path += `Q${spaced(...points)}`;
  }

  /** @param {number[]} points */
  bezierCurveTo(...points) {
    this.path += `C${spaced(...points)}`;
  }

  /**
   * Clockwise and in two halves, since one SVG arc cannot close a circle.
   * @param {number} x @param {number} y @param {number} radius @param {number} from @param {number} to
   */
  arc(x, y, radius, from, to) {
    this.lineTo(x + radius * Math.cos(from), y + radius * Math.sin(from));
    for (const angle of [(from + to) / 2, to])
      this.path += `A${spaced(radius, radius, 0, 0, 1, x + radius * Math.cos(angle), y + radius * Math.sin(angle))}`;
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  rect(x, y, width, height) {
    this.path += `M${spaced(x, y)}h${spaced(width)}v${spaced(height)}h${spaced(-width)}Z`;
  }

  /** @param {[number, number, number, number]} box */
  fillRect(...box) {
    this.beginPath();
    this.rect(...box);
    this.fill();
  }

  fill() {
    if (this.path) this.add("path", { d: this.path, fill: this.fillStyle });
  }

  stroke() {
    if (this.path) this.add("path", { d: this.path, ...this.outline() });
  }

  /** @param {string} text */
  measureText(text) {
    ruler.font = this.font;
    return ruler.measureText(text);
  }

  /** @param {string} text @param {number} x @param {number} y */
  fillText(text, x, y) {
    this.add("text", { ...this.lettering(x, y), fill: this.fillStyle }, String(text));
  }

  /** @param {string} text @param {number} x @param {number} y */
  strokeText(text, x, y) {
    this.add("text", { ...this.lettering(x, y), ...this.outline(), "stroke-linejoin": "round" }, String(text));
  }

  outline() {
    const dashes = { "stroke-dasharray": spaced(...this.dashes) || undefined };
    return { fill: "none", stroke: this.strokeStyle, "stroke-width": spaced(this.lineWidth), ...dashes };
  }

  /** @param {number} x @param {number} y */
  lettering(x, y) {
    const size = Number((/([\d.]+)px/.exec(this.font) || [0, 10])[1]);
    const drop = { middle: 0.33, top: 0.8, bottom: -0.2 }[this.textBaseline] || 0;
    const anchor = { center: "middle", right: "end", end: "end" }[this.textAlign];
    return { x: spaced(x), y: spaced(y + drop * size), "font-size": size, "text-anchor": anchor };
  }

  /** @param {string} tag @param {Record<string, string | number | undefined>} attributes */
  add(tag, attributes, text = "") {
    const opacity = this.globalAlpha < 1 ? spaced(this.globalAlpha) : undefined;
    this.group.append(svgElement(tag, { ...attributes, opacity, transform: this.transform || undefined }, text));
  }
}
