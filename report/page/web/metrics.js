// What the cables can be coloured by.
import { number, withPrefix } from "./dom.js";

/** @param {string} unit @returns {(value: number) => string} */
function counterFormat(unit) {
  if (unit === "B/s") return (value) => withPrefix(8 * value, "bit/s");
  return unit === "B" ? (value) => withPrefix(value, "B") : (value) => number(value) + unit;
}

/** @param {import("./fabric.js").Fabric} fabric @returns {Metric} */
function linkSpeed(fabric) {
  const rates = Object.entries(fabric.view.rates);
  /** @param {number} gbps */
  const format = (gbps) => {
    const names = rates.filter((rate) => rate[1] === gbps).map((rate) => rate[0]);
    if (fabric.view.network === "Ethernet") return names[0];
    return gbps ? `${names.join(", ")} (${number(gbps)} Gbit/s)` : "unknown";
  };
  const values = fabric.directions.map((direction) => fabric.view.rates[fabric.cable(direction).rate]);
  const classes = new Map(rates.map(([, gbps]) => [gbps, format(gbps)]));
  return { name: "Link speed", unit: "Gbit/s", values, format, onHosts: true, classes };
}

/**
 * @param {import("./fabric.js").Fabric} fabric @param {Routing} routing @param {"routes" | "destinations"} counts
 * @returns {Metric}
 */
export function routingMetric(fabric, routing, counts) {
  let [least, most] = [Infinity, 0];
  for (const { [counts]: values } of fabric.view.routings) {
    for (const direction of fabric.innerDirections) {
      least = Math.min(least, values[direction]);
      most = Math.max(most, values[direction]);
    }
  }
  const name = counts === "routes" ? "Route load" : "Destinations";
  const pattern = counts === "routes" ? "all host pairs" : "all LIDs";
  const source = `routed by ${routing.name}, ${pattern}${routing.grouped ? ", by static ports" : ""}`;
  return { name, source, values: routing[counts], format: number, onHosts: false, range: [least, most] };
}

/**
 * Counters come first, as whoever gave them wants to see them.
 * @param {import("./fabric.js").Fabric} fabric @param {Routing | undefined} routing
 * @returns {Metric[]}
 */
export function metricsOf(fabric, routing) {
  /** @type {Metric[]} */
  const metrics = fabric.view.counters.map(({ name, unit, values }) => ({
    name,
    unit,
    values,
    format: counterFormat(unit),
    onHosts: true,
  }));
  if (routing) metrics.push(routingMetric(fabric, routing, "routes"), routingMetric(fabric, routing, "destinations"));
  return [...metrics, linkSpeed(fabric)];
}

/**
 * The directions that a metric has a value for.
 * @param {import("./fabric.js").Fabric} fabric @param {Metric} metric
 */
export function measuredDirections(fabric, metric) {
  const directions = metric.onHosts ? fabric.directions : fabric.innerDirections;
  return directions.filter((direction) => metric.values[direction] !== null);
}
