// Maps and plots away from the screen: as SVG, for a file or for paper, and their data as CSV.
import { ink } from "./colours.js";
import { button, element } from "./dom.js";
import { onPaper } from "./printing.js";
import { SvgPen, svgElement } from "./svg.js";

/**
 * @typedef {object} Figure
 * @property {string[]} title What it shows, and then of which fabric, engine and pattern.
 * @property {Point} size
 * @property {(pen: Pen) => void} draw
 * @property {Key[]} keys
 */

const lineHeight = 20;

/** @param {SvgPen} pen @param {string} text @param {number} width */
function wrapped(pen, text, width) {
  const lines = [""];
  for (const word of text.split(/(?<=[ ,])/)) {
    if (pen.measureText(lines[lines.length - 1] + word).width > width) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines.filter(Boolean);
}

/**
 * Returns where the last line ends.
 * @param {SvgPen} pen @param {Key[]} keys @param {number} top @param {number} width
 */
function drawKeys(pen, keys, top, width) {
  let [x, y] = [12, top + lineHeight];
  for (const { colour, text, dashes = [] } of keys) {
    const length = 44 + pen.measureText(text).width;
    if (x > 12 && x + length > width) [x, y] = [12, y + lineHeight];
    Object.assign(pen, { strokeStyle: colour, lineWidth: 4, dashes });
    pen.beginPath();
    pen.moveTo(x, y - 4);
    pen.lineTo(x + 22, y - 4);
    pen.stroke();
    pen.fillText(text, x + 27, y);
    x += length;
  }
  return keys.length ? y + 10 : top;
}

/** @param {Figure} figure */
function svgOf({ title, size, draw, keys }) {
  const [width, height] = size;
  const [picture, frame] = [new SvgPen(size), new SvgPen(size)];
  draw(/** @type {Pen} */ (/** @type {unknown} */ (picture)));
  let top = 4;
  title.forEach((text, i) => {
    Object.assign(frame, { fillStyle: ink, font: `${i ? 13 : 16}px system-ui, sans-serif` });
    for (const line of wrapped(frame, text, width - 24)) frame.fillText(line, 12, (top += lineHeight));
  });
  const bottom = drawKeys(frame, keys, top + 8 + height, width);
  const clipped = svgElement("svg", { y: top + 8, width, height });
  clipped.append(picture.group);
  const font = { "font-family": "system-ui, sans-serif" };
  const svg = svgElement("svg", { viewBox: `0 0 ${width} ${bottom}`, width, height: bottom, ...font });
  const paper = svgElement("rect", { width, height: bottom, fill: "#fff" });
  svg.append(svgElement("title", {}, title.join(": ")), paper, clipped, frame.group);
  return svg;
}

/**
 * Text that a spreadsheet would take for a formula gets an apostrophe, as in Weft's other CSV files.
 * @param {string | number | null} cell
 */
function csvCell(cell) {
  if (typeof cell !== "string") return cell === null ? "" : String(cell);
  const text = cell.replace(/^(?=[=+\-@\t\r])/, "'");
  return /[,;"\t\r\n]|^#/.test(text) ? `"${text.replace(/"/g, '""')}"` : text;
}

/** @param {Figure} figure @param {string} extension @param {string} content */
function save({ title }, extension, content) {
  const name = title.join(" ").replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80).replace(/-$/, "");
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * Returns the buttons that save a figure, and has `holder` show it on paper.
 * @param {HTMLElement} holder @param {(forPaper: boolean) => Figure} figure
 * @param {() => (string | number | null)[][]} data With its headings.
 */
export function offerFigure(holder, figure, data) {
  onPaper(holder, () => {
    const made = element("div", { className: "paper" }, svgOf(figure(true)));
    holder.prepend(made);
    return () => made.remove();
  });
  const svg = () => new XMLSerializer().serializeToString(svgOf(figure(false)));
  const csv = () => data().map((row) => `${row.map(csvCell).join(",")}\n`);
  return element(
    "div",
    { className: "save" },
    button("SVG", "Save the picture", () => save(figure(false), "svg", svg())),
    button("CSV", "Save its data", () => save(figure(false), "csv", csv().join(""))),
  );
}
