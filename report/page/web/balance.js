// A routing's highest load beside its lower bound, among all hosts and among the compute nodes.
import { card, counted, note, number } from "./dom.js";
import { sortableTable } from "./table.js";

/** @param {Balance} balance */
function scope({ losesRoutes }) {
  return losesRoutes ? " for the routes that arrive" : "";
}

/**
 * None if no route takes a cable between switches.
 * @param {Balance} balance
 * @returns {Tile[]}
 */
export function balanceTiles(balance) {
  const { maxLoad, maxRateLoad, bound, gap, gapText, losesRoutes } = balance;
  if (!maxLoad) return [];
  /** @type {Tile[]} */
  const tiles = [
    {
      label: "Balance",
      value: gap ? `${gapText} over bound` : "Optimal",
      detail: `max load ${number(maxLoad)}, bound ${number(bound)}${scope(balance)}`,
      standing: gap || losesRoutes || maxRateLoad !== null ? "neutral" : "good",
    },
  ];
  if (maxRateLoad !== null) {
    const detail = "routes at the fastest rate; the other figures count all cables alike";
    tiles.push({ label: "Max load by rate", value: number(maxRateLoad), detail, standing: "neutral" });
  }
  return tiles;
}

/** @param {Balance} balance */
export function boundSentence(balance) {
  if (!balance.maxLoad) return "No route takes a cable between switches.";
  return `No tables get below ${number(balance.bound)}${scope(balance)}. That is set by ${balance.cut}.`;
}

/** @param {Balance[]} balances */
export function balanceColumns(balances) {
  const byRate = balances.some(({ maxRateLoad }) => maxRateLoad !== null) ? ["Max load by rate"] : [];
  return ["Stretch", "Max load", "Bound", "Gap", ...byRate, "Bisection bandwidth"];
}

/** @param {Balance} balance @returns {Cell[]} */
export function balanceCells({ stretch, maxLoad, maxRateLoad, bound, gap, gapText, ebb }) {
  return [
    stretch,
    maxLoad,
    bound,
    maxLoad ? { value: gap, content: gapText } : "",
    ...(maxRateLoad === null ? [] : [maxRateLoad]),
    ebb === null ? "" : { value: ebb, content: `${(100 * ebb).toFixed(1)}%` },
  ];
}

/**
 * None unless compute nodes were named.
 * @param {View} view
 */
export function computeNodeCards({ routings }) {
  const measured = routings.flatMap(({ name, computeBalance: balance }) => (balance ? [{ name, balance }] : []));
  if (!measured.length) return [];
  const rows = measured.map(({ name, balance }) => ({
    cells: [name, balance.unreachable, ...balanceCells(balance)],
  }));
  const made = card(
    `Among ${counted(measured[0].balance.hosts, "compute node")} alone`,
    sortableTable(["Routing", "Unreachable", ...balanceColumns([measured[0].balance])], rows),
    ...[...new Set(measured.map(({ balance }) => boundSentence(balance)))].map(note),
  );
  made.id = "compute-nodes";
  return [made];
}
