// Writes labels so that none covers another. One that finds no room is left out.
import { ink } from "./colours.js";

const height = 13;

/** @param {string} text */
function shortened(text) {
  return text.length > 40 ? `…${text.slice(-39)}` : text;
}

export class Labels {
  /** @param {Pen} pen @param {Point} size */
  constructor(pen, size) {
    this.pen = pen;
    this.size = size;
    /**
     * The left, top, right and bottom of each label so far.
     * @type {number[][]}
     */
    this.boxes = [];
    pen.font = "12px system-ui, sans-serif";
  }

  /** @param {string} text */
  width(text) {
    return this.pen.measureText(shortened(text)).width;
  }

  /**
   * Keeps labels off a point.
   * @param {Point} at @param {number} radius
   */
  spare([x, y], radius) {
    this.boxes.push([x - radius, y - radius, x + radius, y + radius]);
  }

  /**
   * Returns whether there was room. An upright label reads upwards.
   * @param {Point} at On the baseline. @param {string} text @param {CanvasTextAlign} align
   */
  write([x, y], text, align = "center", upright = false) {
    const { pen } = this;
    const width = this.width(text);
    const before = align === "left" ? 0 : align === "center" ? width / 2 : width;
    const box = upright
      ? [x + 3 - height, y + before - width, x + 3, y + before]
      : [x - before - 1, y + 3 - height, x - before + width + 1, y + 3];
    const [left, top, right, bottom] = box;
    if (this.boxes.some((other) => left < other[2] && other[0] < right && top < other[3] && other[1] < bottom))
      return false;
    this.boxes.push(box);
    pen.save();
    pen.translate(x, y);
    if (upright) pen.rotate(-Math.PI / 2);
    Object.assign(pen, { textAlign: align, textBaseline: "alphabetic", lineWidth: 3.5, lineJoin: "round" });
    Object.assign(pen, { strokeStyle: "#fff", fillStyle: ink });
    pen.strokeText(shortened(text), 0, 0);
    pen.fillText(shortened(text), 0, 0);
    pen.restore();
    return true;
  }

  /**
   * Above or below a ring, as near as there is room, and within the picture.
   * @param {Point} at @param {number} radius @param {string} text
   */
  near([x, y], radius, text, belowFirst = false) {
    if (x < 0 || x > this.size[0]) return;
    const half = this.width(text) / 2 + 2;
    const across = Math.max(half, Math.min(this.size[0] - half, x));
    for (let gap = radius; gap < radius + 6 * height; gap += height + 1) {
      const sides = [y - gap - 5, y + gap + height].filter((down) => down > height && down < this.size[1]);
      if ((belowFirst ? sides.reverse() : sides).some((down) => this.write([across, down], text))) return;
    }
  }
}
