// Draws the cables between switches. Crowded ones are faint, and where the cables between two tiers would fill
// the space, those from one cluster of switches to another become one line with a fan at each end.
import { noValue } from "./colours.js";
import { clamp } from "./dom.js";
import { circle, stroke } from "./pen.js";

/** @typedef {import("./geometry.js").Geometry} Geometry */
/** @typedef {{strand: Strand, curve: Point[], length: number}} Line */

/** The layers of ink from which cables are bundled. */
const mostCover = 1.8;
/** The share of the way between two tiers that a fan takes. */
const fanShare = 0.15;

/**
 * Those in sight, with the length that is.
 * @param {Geometry} geometry @param {Strand[]} strands @param {Point} size @returns {Line[]}
 */
function visibleLines(geometry, strands, [width, height]) {
  const lines = [];
  for (const strand of strands) {
    const curve = geometry.curve(strand.cable);
    if (!curve) continue;
    const left = Math.min(curve[0][0], curve[1][0], curve[2][0]);
    const right = Math.max(curve[0][0], curve[1][0], curve[2][0]);
    const top = Math.min(curve[0][1], curve[1][1], curve[2][1]);
    const bottom = Math.max(curve[0][1], curve[1][1], curve[2][1]);
    if (right < 0 || left > width || bottom < 0 || top > height) continue;
    const share = Math.min(
      (Math.min(right, width) - Math.max(left, 0) + 1) / (right - left + 1),
      (Math.min(bottom, height) - Math.max(top, 0) + 1) / (bottom - top + 1),
    );
    lines.push({ strand, curve, length: share * Math.hypot(right - left, bottom - top) });
  }
  return lines;
}

/**
 * How many times over thin lines would cover an area.
 * @param {{length: number}[]} lines @param {number} area
 */
function coverOf(lines, area) {
  return lines.reduce((sum, { length }) => sum + length, 0) / area;
}

/**
 * Returns what sets the pen for a strand. Hot ones stay bold for as long as they are few.
 * @param {Pen} pen @param {{strand: Strand, length: number}[]} lines @param {number} area
 */
function inkFor(pen, lines, area) {
  const cover = coverOf(lines, area);
  const faintest = clamp(0.36 / cover, 0.06, 0.9);
  const hot = lines.filter(({ strand }) => strand.heat > 0.6);
  const boldest = clamp(0.12 / coverOf(hot, area), faintest, 1);
  const width = clamp(0.45 / Math.sqrt(cover), 1, 2.4);
  let inUse = "";
  /** @param {Strand} strand */
  return ({ heat, colour }) => {
    const weight = clamp((heat - 0.3) / 0.6, 0, 1) ** 2;
    if (colour !== inUse) pen.strokeStyle = inUse = colour;
    pen.globalAlpha = faintest + (boldest - faintest) * weight;
    // Lines of one device pixel are by far the quickest to draw.
    pen.lineWidth = lines.length > 1000 && boldest * weight < 0.7 ? 1 / devicePixelRatio : width * (1 + 0.4 * weight);
  };
}

/** @param {Pen} pen @param {Geometry} geometry @param {Line[]} lines @param {number} area */
function paintSingly(pen, geometry, lines, area) {
  const dip = inkFor(
    pen,
    lines.filter(({ strand }) => !strand.cable.wraps),
    area,
  );
  for (const { strand, curve } of lines) {
    dip(strand);
    if (strand.cable.wraps) geometry.stubs(curve).forEach((stub) => stroke(pen, stub));
    else stroke(pen, curve, strand.cable.arched);
  }
}

/**
 * The trunks between clusters and the twigs of their fans, each with its hottest strand, the hottest last.
 * @param {Geometry} geometry @param {Line[]} lines Between two neighbouring tiers, the hottest last.
 */
function bundled(geometry, lines) {
  /** @type {Map<number, Line>[]} */
  const [trunks, twigs] = [new Map(), new Map()];
  const { nodes } = geometry.fabric;
  /** @param {Line} line @param {0 | 2} end @returns {Point} */
  const neck = ({ strand: { cable }, curve }, end) => [
    geometry.clusterX(end ? cable.b : cable.a),
    curve[end][1] + fanShare * (curve[2 - end][1] - curve[end][1]),
  ];
  /** @param {number} node @param {Line} line @param {0 | 2} end */
  const addTwig = (node, line, end) => {
    if (!twigs.has(node))
      twigs.set(node, { ...line, curve: [line.curve[end], neck(line, end)], length: fanShare * geometry.tierGap });
  };
  for (const line of [...lines].reverse()) {
    const { a, b } = line.strand.cable;
    const from = Number(nodes[a].cluster);
    const to = Number(nodes[b].cluster);
    const pair = Math.min(from, to) * nodes.length + Math.max(from, to);
    if (!trunks.has(pair)) trunks.set(pair, { ...line, curve: [neck(line, 0), neck(line, 2)] });
    addTwig(a, line, 0);
    addTwig(b, line, 2);
  }
  return [trunks, twigs].map((parts) => [...parts.values()].sort((x, y) => x.strand.heat - y.strand.heat));
}

/** @param {Pen} pen @param {Line[]} lines @param {number} area */
function paintSweeps(pen, lines, area) {
  const dip = inkFor(pen, lines, area);
  for (const { strand, curve } of lines) {
    const [[x0, y0], [x1, y1]] = curve;
    dip(strand);
    pen.beginPath();
    pen.moveTo(x0, y0);
    pen.bezierCurveTo(x0, y0 + 0.3 * (y1 - y0), x1, y1 - 0.3 * (y1 - y0), x1, y1);
    pen.stroke();
  }
}

/**
 * Each on a disc that hides the cables between groups.
 * @param {Pen} pen @param {Geometry} geometry @param {Scene} scene @param {Point} size
 */
function paintGroups(pen, geometry, scene, size) {
  const { x, y, scaleX: scale } = geometry.camera;
  Object.assign(pen, { globalAlpha: 0.75, fillStyle: "#f4f6f8", strokeStyle: noValue, lineWidth: 1 });
  let area = 0;
  for (const group of geometry.clusters) {
    circle(pen, [x + group.x * scale, y - group.y * scale], (group.radius + 0.4) * scale);
    pen.fill();
    pen.stroke();
    area += Math.PI * (group.radius * scale) ** 2;
  }
  paintSingly(pen, geometry, visibleLines(geometry, scene.inGroups, size), 2 * area);
}

/**
 * Returns whether some cables are crowded enough for bundles.
 * @param {Pen} pen @param {Geometry} geometry @param {Scene} scene @param {Point} size
 */
export function paintCables(pen, geometry, scene, size) {
  const area = geometry.bandArea(size);
  let crowded = false;
  for (const [band, strands] of scene.bands) {
    const lines = visibleLines(geometry, strands, size);
    const [trunks, twigs] = band >= 0 && coverOf(lines, area) > mostCover ? bundled(geometry, lines) : [];
    const worthwhile = Boolean(trunks) && 3 * trunks.length < lines.length;
    crowded = crowded || worthwhile;
    if (worthwhile && scene.bundles) {
      paintSweeps(pen, trunks, area / 2); // trunks crowd into the middle
      paintSweeps(pen, twigs, area);
    } else {
      paintSingly(pen, geometry, lines, geometry.isRound ? area / 2 : area);
    }
  }
  if (scene.inGroups.length) paintGroups(pen, geometry, scene, size);
  pen.globalAlpha = 1;
  return crowded;
}
