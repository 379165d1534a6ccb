// Writes the switches' names where there is room for them all.

/** @typedef {import("./geometry.js").Geometry} Geometry */
/** @typedef {import("./labels.js").Labels} Labels */
/** @typedef {{node: number, at: Point, name: string}} Named */

/** @param {Labels} labels @param {Named[]} switches */
function widest(labels, switches) {
  return switches.reduce((most, { name }) => Math.max(most, labels.width(name)), 0);
}

/**
 * Level, in two staggered lines, or upright. A leaf's goes below its hosts, and one between tiers beside it.
 * @param {Labels} labels @param {Geometry} geometry @param {number} tier @param {Named[]} row From left to right.
 */
function paintRow(labels, geometry, tier, row) {
  const room = row.slice(1).reduce((least, { at }, i) => Math.min(least, at[0] - row[i].at[0]), Infinity);
  if (room < 17) return;
  const width = widest(labels, row) + 8;
  const gap = geometry.switchRadius + 6;
  const fitsRight = row.every(({ at }) => at[0] + gap + width < geometry.size[0]);
  const fitsBeside = width + 2 * gap <= room && (fitsRight || row.every(({ at }) => at[0] > gap + width));
  row.forEach(({ at: [x, y], name }, i) => {
    if (tier > 0 && tier < geometry.topTier && fitsBeside) {
      labels.write([fitsRight ? x + gap : x - gap, y + 4], name, fitsRight ? "left" : "right");
    } else if (width <= 2 * room) {
      const stagger = width > room && i % 2 ? 14 : 0;
      labels.write([x, tier ? y - gap - stagger : y + geometry.hostsDepth + 14 + stagger], name);
    } else if (tier === 0 && y + geometry.hostsDepth + width < geometry.size[1]) {
      labels.write([x + 4, y + geometry.hostsDepth + 4], name, "right", true);
    } else if (room >= 22 && width < 0.7 * geometry.tierGap) {
      const downward = tier > 0 && tier === geometry.topTier;
      labels.write([x + 4, downward ? y + gap : y - gap], name, downward ? "right" : "left", true);
    }
  });
}

/** @param {Labels} labels @param {Geometry} geometry @param {{node: number, at: Point}[]} visible */
export function paintNames(labels, geometry, visible) {
  const { fabric } = geometry;
  const named = visible.map((one) => ({ ...one, name: fabric.mapName(one.node) })).filter(({ name }) => name);
  if (geometry.tiered) {
    for (let tier = 0; tier <= geometry.topTier; ++tier) {
      const row = named.filter(({ node }) => fabric.nodes[node].tier === tier);
      paintRow(
        labels,
        geometry,
        tier,
        row.sort((a, b) => a.at[0] - b.at[0]),
      );
    }
  } else if (geometry.pitch >= 48 && geometry.camera.scaleX >= widest(labels, named) + 24) {
    const gap = geometry.switchRadius + 5;
    for (const { node, at, name } of named) {
      const bearing = geometry.hostBearing(node);
      const [dx, dy] = [-Math.sin(bearing), Math.cos(bearing)];
      const reach = Math.abs(dx) < 0.3 && geometry.isRound ? gap + 22 : gap + 5;
      const align = Math.abs(dx) < 0.3 ? "center" : dx > 0 ? "left" : "right";
      labels.write([at[0] + gap * dx, at[1] + reach * dy + 4], name, align);
    }
  }
}
