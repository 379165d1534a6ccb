// What the cables can be coloured by.
import { number, withPrefix } from "./dom.js";

/** @param {string} unit @returns {(value: number) => string} */
export function counterFormat(unit) {
  if (unit === "B/s") return (value) => withPrefix(8 * value, "bit/s");
  return unit === "B" ? (value) => withPrefix(value, "B") : (value) => number(value) + unit;
}

/** @param {import("./fabric.js").Fabric} fabric @returns {Metric} */
function linkSpeed(fabric) {
  const rates = Object.entries(fabric.view.rates);
  /** @param {number} gbps */
  const format = (gbps) => {
    const names = rates.filter((rate) => rate[1] === gbps).map((rate) => rate[0]);
    return gbps ? `${names.join(", ")} (${number(gbps)} Gbit/s)` : "unknown";
  };
  const values = fabric.directions.map((direction) => fabric.view.rates[fabric.cable(direction).rate]);
  const classes = new Map(rates.map(([, gbps]) => [gbps, format(gbps)]));
  return { name: "Link speed", values, format, onHosts: true, classes };
}

/**
 * Counters come first, as whoever gave them wants to see them.
 * @param {import("./fabric.js").Fabric} fabric @param {Routing | undefined} routing
 * @returns {Metric[]}
 */
export function metricsOf(fabric, routing) {
  const { counters } = fabric.view;
  const metrics = (counters ? counters.metrics : []).map(({ name, unit, values }) => ({
    name,
    values,
    format: counterFormat(unit),
    onHosts: true,
  }));
  if (routing) {
    metrics.push(
      { name: "Route load", values: routing.routes, format: number, onHosts: false },
      { name: "Destinations", values: routing.destinations, format: number, onHosts: false },
    );
  }
  return [...metrics, linkSpeed(fabric)];
}

/**
 * The directions that a metric has a value for.
 * @param {import("./fabric.js").Fabric} fabric @param {Metric} metric
 */
export function measuredDirections(fabric, metric) {
  return fabric.directions.filter(
    (direction) =>
      metric.values[direction] !== null && (metric.onHosts || fabric.joinsSwitches(fabric.cable(direction))),
  );
}
