// The row of headline figures.
import { balanceCells, balanceColumns, balanceTiles } from "./balance.js";
import { card, counted, element, note, number } from "./dom.js";
import { sortableTable } from "./table.js";

/** @param {string} label @param {string} value @param {string} detail @param {Standing} standing @returns {Tile} */
function tile(label, value, detail, standing = "neutral") {
  return { label, value, detail, standing };
}

/** @param {Routing} routing */
function reachTile({ figures }) {
  const { host_pairs: pairs, unreachable, unreachable_other: others, damaged_tables: damaged } = figures;
  if (unreachable) {
    const share = Math.floor(1e4 * (1 - unreachable / pairs)) / 100;
    return tile(
      "Reachable",
      `${share}%`,
      `${number(unreachable)} of ${number(pairs)} host pairs are not`,
      "bad",
    );
  }
  if (figures.lossy_routes) {
    const detail = `some ports of groups lose ${counted(figures.lossy_routes, "route")}`;
    return tile("Reachable", "Not by every port", detail, figures.lossy_routes_hosts ? "bad" : "doubtful");
  }
  if (damaged)
    return tile("Reachable", "All hosts", `but ${counted(damaged, "damaged table")}`, "doubtful");
  return others
    ? tile("Reachable", "All hosts", `but not ${counted(others, "other pair")}`, "doubtful")
    : tile("Reachable", "100%", counted(pairs, "host pair"), "good");
}

/** @param {Routing} routing */
function deadlockTile({ figures, deadlockFree, creditLoops: [first] }) {
  const label = "Deadlock-free";
  const trees = figures.multicast_groups ? "multicast included" : "multicast not judged";
  if (deadlockFree === "yes" && figures.unknown_sls)
    return tile(label, "Unknown", `no path record for ${counted(figures.unknown_sls, "route")}`, "doubtful");
  if (deadlockFree === "yes") return tile(label, "Yes", `no credit loop; ${trees}`, "good");
  const cause = figures.forwarding_loops
    ? counted(figures.forwarding_loops, "forwarding loop")
    : first.title.replace("Credit loop", `credit loop of ${counted(first.steps.length, "cable")}`);
  const value = deadlockFree === "NO" ? "No" : deadlockFree[0].toUpperCase() + deadlockFree.slice(1);
  return tile(label, value, `${cause}; ${trees}`, figures.deadlock_free_hosts_connections ? "doubtful" : "bad");
}

/** @param {Routing} routing */
function routingTiles(routing) {
  const { figures, forwarding } = routing;
  const tiles = [
    reachTile(routing),
    deadlockTile(routing),
    figures.starved_lanes
      ? tile("Lanes", number(figures.lanes), `${figures.starved_lanes} without an arbitration weight`, "bad")
      : tile(
          "Lanes",
          number(figures.lanes),
          routing.assumesOneLane ? "on SL 0: no path levels given" : `${figures.lanes_hosts} for host routes`,
        ),
    ...balanceTiles(routing.balance),
  ];
  if (forwarding !== "static") {
    const load = number(Math.round(figures.max_even_split_load));
    const detail = `even-split load ${load}; the balance and the map show the static ports`;
    tiles.push(tile("Forwarding", forwarding[0].toUpperCase() + forwarding.slice(1), detail));
  }
  if (figures.bisections) {
    const ideal = forwarding === "adaptive" ? ", as an ideal split" : "";
    const detail = `± ${(100 * figures.ebb_margin).toFixed(2)}, of link rate${ideal}`;
    tiles.push(tile("Bisection bandwidth", `${(100 * figures.ebb).toFixed(1)}%`, detail));
  }
  return tiles;
}

/** @param {View} view @param {Routing | undefined} routing */
export function viewTiles(view, routing) {
  const tiles = routing
    ? routingTiles(routing)
    : view.failures.map(({ name, reason }) => tile(name, "Cannot route", reason, "bad"));
  for (const { name, missing, wrong, undecided } of view.discoveries) {
    const value = missing + wrong ? counted(missing + wrong, "fault") : undecided ? "Partial" : "Exact";
    const detail = `${number(missing)} missing, ${number(wrong)} wrong, ${number(undecided)} undecided`;
    tiles.push(
      tile(`${name} discovery`, value, detail, missing + wrong ? "bad" : undecided ? "doubtful" : "good"),
    );
  }
  const changes = view.differences.length;
  if (view.compared && (changes || !view.discoveries.length)) {
    tiles.push(
      tile(
        "Cabling",
        changes ? counted(changes, "difference") : "As expected",
        changes ? "from the expected fabric" : "no cable differs",
        changes ? "bad" : "good",
      ),
    );
  }
  if (view.findings) {
    const [worst] = view.findings;
    const detail = worst ? `the worst is ${worst.kind.replace(/_/g, " ")}` : "nothing to mend";
    tiles.push(tile("Diagnosis", counted(view.findings.length, "finding"), detail, worst ? "bad" : "good"));
  }
  if (view.counters) {
    const { matched, unmatched } = view.counters;
    tiles.push(
      tile(
        "Counters",
        counted(matched, "row"),
        `${number(unmatched)} more match no cable`,
        unmatched ? "doubtful" : "neutral",
      ),
    );
  }
  return tiles;
}

/**
 * A sign tells the standing as well as a colour.
 * @param {Tile[]} tiles
 */
export function tileElements(tiles) {
  const signs = { neutral: "", good: "✓ ", doubtful: "! ", bad: "✕ " };
  return tiles.map(({ label, value, detail, standing }) =>
    element(
      "div",
      { className: `tile ${standing}` },
      element("h2", {}, label),
      element("strong", {}, signs[standing] + value),
      element("span", {}, detail),
    ),
  );
}

/** @param {View} view @param {(index: number) => void} choose */
export function routingsCard(view, choose) {
  /** @type {Row[]} */
  const rows = view.routings.map((routing, i) => ({
    cells: [
      routing.forwarding === "static" ? routing.name : `${routing.name} (${routing.forwarding})`,
      routing.figures.unreachable,
      deadlockTile(routing).value,
      routing.figures.lanes,
      ...balanceCells(routing.balance),
      routing.seconds === null ? "" : routing.seconds,
    ],
    pick: () => choose(i),
  }));
  const balance = balanceColumns(view.routings.map((routing) => routing.balance));
  const columns = ["Routing", "Unreachable", "Deadlock-free", "Lanes", ...balance, "Seconds"];
  return card(
    "Routings",
    sortableTable(columns, rows),
    ...view.failures.map(({ name, reason }) => note(`${name}: ${reason}`)),
  );
}

/** @param {Routing} routing */
export function figuresCard({ name, figureRows }) {
  const rows = figureRows.map((cells) => ({ cells }));
  return card(`Figures of ${name}`, sortableTable(["Figure", "Value", "Meaning"], rows));
}
