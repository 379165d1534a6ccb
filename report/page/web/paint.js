// Draws the map: the cables and switches once for each camera, and marks and labels on top in every frame.
import { ink, markColours, noValue } from "./colours.js";
import { clamp } from "./dom.js";

/** @typedef {import("./geometry.js").Geometry} Geometry */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{cable: Cable, heat: number, colour: string}} Strand */
/** @typedef {{bundles: Strand[], hosts: Map<Cable, Strand>}} Scene */

const font = "11px system-ui, sans-serif";

/**
 * One strand for all cables between two switches, in the colour of their hottest direction; the hottest last.
 * @param {import("./fabric.js").Fabric} fabric @param {Metric} metric @param {Scale} scale
 * @returns {Scene}
 */
export function makeScene(fabric, metric, scale) {
  /** @type {Map<number, Strand>} */
  const bundles = new Map();
  /** @type {Map<Cable, Strand>} */
  const hosts = new Map();
  for (const direction of fabric.directions) {
    const cable = fabric.cable(direction);
    const inner = fabric.joinsSwitches(cable);
    const value = inner || metric.onHosts ? metric.values[direction] : null;
    const strand = {
      cable,
      heat: value === null ? -1 : scale.heat(value),
      colour: value === null ? noValue : scale.colour(value),
    };
    const pair = Math.min(cable.a, cable.b) * fabric.nodes.length + Math.max(cable.a, cable.b);
    const rival = inner ? bundles.get(pair) : hosts.get(cable);
    if (rival && rival.heat >= strand.heat) continue;
    if (inner) bundles.set(pair, strand);
    else hosts.set(cable, strand);
  }
  return { bundles: [...bundles.values()].sort((a, b) => a.heat - b.heat), hosts };
}

/** @param {Pen} pen @param {Point[]} curve @param {boolean | undefined} arched */
function stroke(pen, [from, control, to], arched) {
  pen.beginPath();
  pen.moveTo(...from);
  if (arched) pen.quadraticCurveTo(...control, ...to);
  else pen.lineTo(...to);
  pen.stroke();
}

/** @param {Pen} pen @param {Point} at @param {number} radius */
function circle(pen, at, radius) {
  pen.beginPath();
  pen.arc(...at, radius, 0, 2 * Math.PI);
}

/** @param {Pen} pen @param {Point} at @param {string} text @param {CanvasTextAlign} align */
function label(pen, at, text, align = "center") {
  Object.assign(pen, {
    font,
    textAlign: align,
    lineWidth: 3,
    lineJoin: "round",
    strokeStyle: "#fff",
    fillStyle: ink,
  });
  const shown = text.length > 32 ? `…${text.slice(-31)}` : text;
  pen.strokeText(shown, ...at);
  pen.fillText(shown, ...at);
}

/** @param {Pen} pen @param {Geometry} geometry @param {Scene} scene @param {Point} size */
function paintCables(pen, geometry, scene, size) {
  const visible = scene.bundles.flatMap((strand) => {
    const curve = geometry.curve(strand.cable);
    const hidden =
      !curve ||
      size.some(
        (length, axis) => curve.every((at) => at[axis] < 0) || curve.every((at) => at[axis] > length),
      );
    return hidden ? [] : [{ strand, curve }];
  });
  // Crowded cables are faint, the hot ones less so. Lines of one device pixel are by far the quickest to draw.
  const faintest = clamp(700 / visible.length, 0.07, 0.85);
  const hot = visible.filter(({ strand }) => strand.heat > 0.6).length;
  const boldest = Math.max(faintest, clamp(500 / hot, 0, 0.95));
  for (const { strand, curve } of visible) {
    const heat = Math.max(0, strand.heat);
    pen.lineWidth =
      visible.length > 1500
        ? 1 / devicePixelRatio
        : clamp(16 / Math.sqrt(visible.length), 0.9, 2.5) * (0.8 + 0.6 * heat);
    pen.globalAlpha = faintest + (boldest - faintest) * heat ** 3;
    pen.strokeStyle = strand.colour;
    stroke(pen, curve, strand.cable.arched);
  }
  pen.globalAlpha = 1;
}

/** @param {Pen} pen @param {Geometry} geometry @param {Scene} scene @param {number} node @param {Point} at */
function paintSwitch(pen, geometry, scene, node, at) {
  const { absent, tier } = geometry.fabric.nodes[node];
  /** @type {Cable[]} */
  const cables = geometry.folded.get(node) || [];
  const strands = cables.map((cable) => scene.hosts.get(cable) || { colour: noValue, heat: -1 });
  const unfolded = geometry.showsHosts(node);
  const radius = geometry.hostRadius;
  for (const [turn, strand] of unfolded ? strands.entries() : []) {
    const host = geometry.hostAt(node, turn);
    pen.fillStyle = pen.strokeStyle = strand.heat < 0 ? "#9aa5b1" : strand.colour;
    pen.lineWidth = 0.7;
    if (tier !== 0) stroke(pen, [at, at, host], false);
    if (radius < 2) {
      pen.fillRect(host[0] - radius, host[1] - radius, 2 * radius, 2 * radius);
    } else {
      circle(pen, host, radius);
      pen.fill();
    }
  }
  const hottest = strands.reduce((a, b) => (b.heat > a.heat ? b : a), { colour: ink, heat: -1 });
  const small = geometry.switchRadius < 2.4;
  pen.fillStyle = absent || (!cables.length && !small) ? "#fff" : unfolded ? ink : hottest.colour;
  pen.strokeStyle = absent ? markColours.missing : ink;
  pen.lineWidth = clamp(geometry.switchRadius / 4, 0.8, 1.5);
  circle(pen, at, geometry.switchRadius);
  pen.fill();
  if (!small || absent) pen.stroke();
}

/** @param {Pen} pen @param {Geometry} geometry @param {number} node @param {Point} at */
function paintName(pen, geometry, node, [x, y]) {
  const name = geometry.fabric.shortName(node);
  const gap = geometry.switchRadius + 5;
  if (!geometry.tiered) {
    if (geometry.pitch < 70) return;
    const bearing = geometry.hostBearing(node);
    const [dx, dy] = [-Math.sin(bearing), Math.cos(bearing)];
    label(
      pen,
      [x + gap * dx, y + (gap + 6) * dy + 4],
      name,
      Math.abs(dx) < 0.3 ? "center" : dx > 0 ? "left" : "right",
    );
  } else if (geometry.pitch >= 6.5 * Math.min(name.length, 32) + 4) {
    label(pen, [x, y - gap], name);
  } else if (geometry.pitch >= 16) {
    const downward = y < 150;
    pen.save();
    pen.translate(x + 4, downward ? y + gap : y - gap);
    pen.rotate(-Math.PI / 2);
    label(pen, [0, 0], name, downward ? "right" : "left");
    pen.restore();
  }
}

/** @param {Pen} pen @param {Geometry} geometry @param {Scene} scene @param {Point} size */
export function paintScene(pen, geometry, scene, size) {
  paintCables(pen, geometry, scene, size);
  const visible = geometry.placed
    .map((node) => ({ node, at: geometry.switchAt(node) || /** @type {Point} */ ([0, 0]) }))
    .filter(({ at }) => size.every((length, axis) => at[axis] > -80 && at[axis] < length + 80));
  for (const { node, at } of visible) paintSwitch(pen, geometry, scene, node, at);
  for (const { node, at } of visible) paintName(pen, geometry, node, at);
}

/** @param {Pen} pen @param {Point[]} curve */
function paintArrow(pen, [from, control, to]) {
  if (Math.hypot(to[0] - from[0], to[1] - from[1]) < 24) return;
  pen.save();
  pen.translate((from[0] + 2 * control[0] + to[0]) / 4, (from[1] + 2 * control[1] + to[1]) / 4);
  pen.rotate(Math.atan2(to[1] - from[1], to[0] - from[0]));
  pen.fill(new Path2D("M9 0L-7 7.5L-4 0L-7 -7.5Z"));
  pen.restore();
}

/**
 * @param {Pen} pen @param {Geometry} geometry @param {Mark[]} marks
 * @param {{node: number, port: number}[]} named Ports to ring and name.
 */
export function paintMarks(pen, geometry, marks, named) {
  for (const mark of marks) {
    const curve = geometry.curve(mark.cable);
    if (!curve) continue;
    if (mark.arrow === "ba") curve.reverse();
    Object.assign(pen, { strokeStyle: "#fff", lineWidth: 5.5, fillStyle: mark.colour });
    if (!mark.thin) stroke(pen, curve, mark.cable.arched);
    Object.assign(pen, { strokeStyle: mark.colour, lineWidth: mark.thin ? 1.6 : 3 });
    pen.setLineDash(mark.dashed ? [7, 5] : []);
    stroke(pen, curve, mark.cable.arched);
    pen.setLineDash([]);
    if (mark.arrow) paintArrow(pen, curve);
    pen.fillStyle = ink;
    for (const [node, at] of new Map([
      [mark.cable.a, 0],
      [mark.cable.b, 2],
    ])) {
      circle(pen, curve[mark.arrow === "ba" ? 2 - at : at], geometry.radiusOf(node));
      pen.fill();
    }
  }
  for (const { node, port } of named) {
    const at = geometry.portAt(node, port);
    if (!at) continue;
    const isSwitch = geometry.fabric.nodes[node].kind === "switch";
    const radius = geometry.radiusOf(node) + 2.5;
    Object.assign(pen, { strokeStyle: ink, fillStyle: "#fff", lineWidth: 2 });
    circle(pen, at, radius);
    pen.fill();
    pen.stroke();
    const align = at[0] < 60 ? "left" : at[0] > pen.canvas.clientWidth - 60 ? "right" : "center";
    label(pen, [at[0], at[1] + (isSwitch ? -radius - 5 : radius + 13)], geometry.fabric.name(node), align);
  }
}
