// Colours that people with any common colour blindness can tell apart.
import { clamp, element, swatch } from "./dom.js";

export const ink = "#1c2733";
export const noValue = "#c3cad3";
export const hostGrey = "#9aa5b1";

/** Okabe and Ito's palette. */
export const palette = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#000000",
  "#7f7f7f",
];
/** Those that marks use come last. */
const classColours = [5, 6, 2, 0, 3, 7, 4, 1].map((i) => palette[i]);
export const markColours = {
  route: "#0072b2",
  loop: "#d55e00",
  missing: "#d55e00",
  wrong: "#b0307c",
  undecided: "#e69f00",
  degraded: "#e69f00",
  weak: "#000000",
};

/** Viridis from light to dark, less its palest end, so that high values stand out on white. */
const stops = [
  [200, 224, 32],
  [94, 201, 98],
  [33, 165, 133],
  [42, 120, 142],
  [62, 74, 137],
  [68, 1, 84],
];
const steps = 64;
const ramp = Array.from({ length: steps }, (_, step) => {
  const at = (step / (steps - 1)) * (stops.length - 1);
  const low = Math.min(Math.floor(at), stops.length - 2);
  return `rgb(${stops[low].map((part, i) => Math.round(part + (stops[low + 1][i] - part) * (at - low)))})`;
});

/** @param {number} heat From 0 to 1. */
function rampColour(heat) {
  return ramp[Math.round(clamp(heat, 0, 1) * (steps - 1))];
}

/** @param {string} colour @param {string} text @param {string} shape */
export function key(colour, text, shape = "line") {
  return element("span", { className: "key" }, swatch(colour, shape), text);
}

/**
 * The commonest class is the quietest.
 * @param {Map<number, string>} classes @param {number[]} values
 */
function classScale(classes, values) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) || 0) + 1);
  const order = [...counts].sort((a, b) => b[1] - a[1]).map(([value]) => value);
  /** @param {number} value */
  const colour = (value) => classColours[Math.max(0, order.indexOf(value)) % classColours.length];
  const keys = [...order]
    .sort((a, b) => a - b)
    .map((value) => ({ colour: colour(value), text: classes.get(value) || "" }));
  /** @param {number} value */
  const heat = (value) => (value === order[0] ? 0.3 : 1);
  const legend = element("span", { className: "keys" }, ...keys.map((one) => key(one.colour, one.text)));
  return { heat, colour, legend, keys };
}

/**
 * Linear, or logarithmic where a few values dwarf the rest, as error counts do. Values that differ little get
 * only the middle of the ramp, so that an even load looks even.
 * @param {Metric} metric @param {number[]} values
 * @returns {Scale}
 */
export function makeScale(metric, values) {
  if (metric.classes) return classScale(metric.classes, values);
  if (!values.length) return { heat: () => 0, colour: () => noValue, legend: element("span"), keys: [] };
  const sorted = Float64Array.from(values).sort();
  const [lowest, highest] = [sorted[0], sorted[sorted.length - 1]];
  const [least, most] = metric.range || [lowest, highest];
  const floor = (sorted.find((value) => value > 0) || 1) / 2;
  const logarithmic =
    !metric.range && least >= 0 && most > 200 * floor && most > 50 * sorted[Math.floor(sorted.length * 0.75)];
  const span = Math.max(most - least, most / 2) || 1;
  const start = most ? least - 0.4 * (span - (most - least)) : least;
  /** @param {number} value */
  const heat = (value) =>
    logarithmic ? Math.log1p((value - least) / floor) / Math.log1p(span / floor) : (value - start) / span;
  const shades = ramp.slice(ramp.indexOf(rampColour(heat(lowest))), ramp.indexOf(rampColour(heat(highest))) + 1);
  const bar = element("span", { className: "ramp" });
  bar.style.background = `linear-gradient(to right, ${shades[0]}, ${shades})`;
  const legend = element("span", { className: "key" }, metric.format(lowest), bar, metric.format(highest));
  if (lowest === highest) legend.replaceChildren(key(shades[0], `${metric.format(highest)} on all`));
  if (logarithmic) legend.append(" (log scale)");
  /** @param {number} value */
  const colour = (value) => rampColour(heat(value));
  // Values that occur, spread evenly over the colours.
  const samples = [0, 0.25, 0.5, 0.75].map((share) =>
    Number(sorted.find((value) => heat(value) >= heat(lowest) + share * (heat(highest) - heat(lowest)))),
  );
  const keys = [...new Set([...samples, highest])].map((at) => ({ colour: colour(at), text: metric.format(at) }));
  return { heat, colour, legend, keys };
}
