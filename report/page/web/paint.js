// Draws the map: the cables and switches once for each camera, and marks and labels on top in every frame.
import { paintCables } from "./cables.js";
import { hostGrey, ink, markColours, noValue } from "./colours.js";
import { clamp } from "./dom.js";
import { Labels } from "./labels.js";
import { paintNames } from "./names.js";
import { circle, dot, stroke } from "./pen.js";

/** @typedef {import("./geometry.js").Geometry} Geometry */

/**
 * One strand for all cables between two switches, in the colour of their hottest direction.
 * @param {import("./fabric.js").Fabric} fabric @param {Metric} metric @param {Scale} scale
 * @param {boolean} bundles @returns {Scene}
 */
export function makeScene(fabric, metric, scale, bundles) {
  /** @type {Map<number, Strand>} */
  const pairs = new Map();
  /** @type {Scene} */
  const scene = { bands: new Map(), inGroups: [], hosts: new Map(), bundles };
  for (const direction of metric.onHosts ? fabric.directions : fabric.innerDirections) {
    const cable = fabric.cable(direction);
    const inner = fabric.joinsSwitches(cable);
    const value = metric.values[direction];
    const heat = value === null ? -1 : scale.heat(value);
    const pair = Math.min(cable.a, cable.b) * fabric.nodes.length + Math.max(cable.a, cable.b);
    const rival = inner ? pairs.get(pair) : scene.hosts.get(cable);
    if (rival && rival.heat >= heat) continue;
    const strand = { cable, heat, colour: value === null ? noValue : scale.colour(value) };
    if (inner) pairs.set(pair, strand);
    else scene.hosts.set(cable, strand);
  }
  for (const strand of [...pairs.values()].sort((a, b) => a.heat - b.heat)) {
    const [a, b] = [fabric.nodes[strand.cable.a], fabric.nodes[strand.cable.b]];
    const tiers = [a.tier || 0, b.tier || 0];
    const band = Math.abs(tiers[0] - tiers[1]) === 1 ? Math.min(...tiers) : -1;
    const inGroup = fabric.view.shape === "groups" && a.cluster === b.cluster;
    const strands = inGroup ? scene.inGroups : scene.bands.get(band);
    if (strands) strands.push(strand);
    else scene.bands.set(band, [strand]);
  }
  return scene;
}

/** @param {Pen} pen @param {Geometry} geometry @param {Scene} scene @param {number} node @param {Point} at */
function paintHosts(pen, geometry, scene, node, at) {
  const hanging = geometry.fabric.nodes[node].tier === 0;
  let inUse = "";
  pen.lineWidth = 0.7;
  (geometry.folded.get(node) || []).forEach((cable, turn) => {
    const strand = scene.hosts.get(cable);
    const colour = strand && strand.heat >= 0 ? strand.colour : hostGrey;
    if (colour !== inUse) pen.fillStyle = pen.strokeStyle = inUse = colour;
    const host = geometry.hostAt(node, turn);
    if (!hanging && turn < geometry.hostsInArc) stroke(pen, [at, host]);
    dot(pen, host, geometry.hostRadius);
  });
}

/**
 * Hollow without hosts. With its hosts folded in, it takes the colour of the hottest.
 * @param {Pen} pen @param {Geometry} geometry @param {Scene} scene @param {number} node @param {Point} at
 */
function paintSwitch(pen, geometry, scene, node, at) {
  const { absent, unmanaged } = geometry.fabric.nodes[node];
  const cables = geometry.folded.get(node) || [];
  let fill = { colour: unmanaged ? hostGrey : ink, heat: -1 };
  for (const cable of geometry.showsHosts(node) ? [] : cables) {
    const strand = scene.hosts.get(cable);
    if (strand && strand.heat > fill.heat) fill = strand;
  }
  const small = geometry.switchRadius < 2.4;
  pen.fillStyle = absent || (!cables.length && !small && !unmanaged) ? "#fff" : fill.colour;
  pen.strokeStyle = absent ? markColours.missing : ink;
  pen.lineWidth = absent ? 2 : clamp(geometry.switchRadius / 4, 0.8, 1.5);
  circle(pen, at, geometry.switchRadius);
  pen.fill();
  if (!small || absent) pen.stroke();
}

/**
 * Returns whether some cables are crowded enough for bundles.
 * @param {Pen} pen @param {Geometry} geometry @param {Scene} scene
 */
export function paintScene(pen, geometry, scene) {
  const crowded = paintCables(pen, geometry, scene, geometry.size);
  for (const { node, at } of geometry.switchesInSight()) {
    if (geometry.showsHosts(node)) paintHosts(pen, geometry, scene, node, at);
    paintSwitch(pen, geometry, scene, node, at);
  }
  return crowded;
}

/** @param {Pen} pen @param {Point[]} curve */
function paintArrow(pen, [from, control, to]) {
  if (Math.hypot(to[0] - from[0], to[1] - from[1]) < 40) return;
  pen.save();
  pen.translate((from[0] + 2 * control[0] + to[0]) / 4, (from[1] + 2 * control[1] + to[1]) / 4);
  pen.rotate(Math.atan2(to[1] - from[1], to[0] - from[0]));
  pen.beginPath();
  for (const [x, y] of [[9, 0], [-7, 7.5], [-4, 0], [-7, -7.5]]) pen.lineTo(x, y);
  pen.fill();
  pen.restore();
}

/**
 * A host on a marked cable takes the mark's colour, since the cable may be too short to see.
 * @param {Pen} pen @param {Geometry} geometry @param {number} node @param {Point} at @param {Mark} mark
 */
function paintEnd(pen, geometry, node, at, mark) {
  const { kind, absent, unmanaged } = geometry.fabric.nodes[node];
  if (kind !== "switch") {
    pen.fillStyle = mark.colour;
    dot(pen, at, mark.thin ? geometry.hostRadius : Math.max(2.2, geometry.hostRadius + 0.8));
    return;
  }
  if (unmanaged) return;
  Object.assign(pen, { fillStyle: absent ? "#fff" : ink, strokeStyle: markColours.missing, lineWidth: 2 });
  circle(pen, at, geometry.switchRadius);
  pen.fill();
  if (absent) pen.stroke();
}

/**
 * The named ports take their room first. The other switches' names then fade with the rest of the map.
 * @param {Pen} pen @param {Geometry} geometry @param {End[]} named
 */
function paintLabels(pen, geometry, named) {
  const { fabric } = geometry;
  const labels = new Labels(pen, geometry.size);
  const rings = named.flatMap(({ node, port }) => {
    const at = geometry.portAt(node, port);
    return at ? [{ node, at, radius: geometry.radiusOf(node) + 2.5 }] : [];
  });
  Object.assign(pen, { strokeStyle: ink, fillStyle: "#fff", lineWidth: 2 });
  for (const { at, radius } of rings) {
    circle(pen, at, radius);
    pen.fill();
    pen.stroke();
    labels.spare(at, radius);
  }
  for (const { node, at, radius } of rings)
    labels.near(at, radius, fabric.name(node), fabric.nodes[node].kind !== "switch");
  pen.globalAlpha = named.length ? 0.4 : 1;
  const others = geometry.switchesInSight().filter(({ node }) => !named.some((end) => end.node === node));
  paintNames(labels, geometry, others);
  pen.globalAlpha = 1;
}

/**
 * @param {Pen} pen @param {Geometry} geometry @param {Mark[]} marks
 * @param {End[]} named Ports to ring and name.
 */
export function paintMarks(pen, geometry, marks, named) {
  const drawn = marks.flatMap((mark) => {
    const curve = geometry.curve(mark.cable);
    return curve ? [{ mark, curve }] : [];
  });
  for (const { mark, curve } of drawn) {
    if (!mark.arrow && geometry.hangs(mark.cable)) continue;
    const thin = mark.thin || marks.length > 150;
    Object.assign(pen, { strokeStyle: "#fff", lineWidth: 5.5, fillStyle: mark.colour });
    if (!thin) stroke(pen, curve, mark.cable.arched);
    Object.assign(pen, { strokeStyle: mark.colour, lineWidth: thin ? 1.6 : 3 });
    pen.setLineDash(mark.dashes || []);
    stroke(pen, curve, mark.cable.arched);
    pen.setLineDash([]);
    if (mark.arrow) paintArrow(pen, mark.arrow === "ba" ? [...curve].reverse() : curve);
  }
  for (const { mark, curve } of drawn) {
    paintEnd(pen, geometry, mark.cable.a, curve[0], mark);
    paintEnd(pen, geometry, mark.cable.b, curve[2], mark);
  }
  paintLabels(pen, geometry, named);
}
