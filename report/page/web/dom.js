// Elements and numbers. Text enters the page only as text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A sign tells a tone as well as a colour does. */
export const signs = { good: "✓", doubtful: "!", bad: "✕" };

/** It sorts "node9" before "node10". */
export const collator = new Intl.Collator("en", { numeric: true });

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} text @param {string} title @param {() => void} onclick */
export function button(text, title, onclick) {
  return element("button", { title, onclick }, text);
}

/** @param {string} title @param {...(Node | string)} children */
export function card(title, ...children) {
  return element("section", { className: "card" }, title ? element("h2", {}, title) : "", ...children);
}

/** @param {string} text */
export function note(text) {
  return element("p", { className: "note" }, text);
}

/** @param {string} colour @param {string} className */
export function swatch(colour, className = "swatch") {
  const made = element("i", { className });
  made.style.color = colour;
  return made;
}

/** @param {HTMLSelectElement} select @param {string[]} names */
export function setOptions(select, names) {
  select.replaceChildren(...names.map((name) => new Option(name)));
}

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const precise = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** @param {number} value */
export function number(value) {
  return (Math.abs(value) >= 100 ? whole : precise).format(value);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * "1.25 GB".
 * @param {number} value @param {string} unit
 */
export function withPrefix(value, unit) {
  const power = Math.max(0, Math.min(6, Math.floor(Math.log10(Math.abs(value)) / 3)));
  return `${number(value / 1000 ** power)} ${" kMGTPE"[power].trim()}${unit}`;
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
