// A card with a chart of Chart.js, which also draws it for files and for paper.
import { card, element, note } from "./dom.js";
import { offerFigure } from "./figures.js";

/** @typedef {import("chart.js").ChartConfiguration<any, any>} Configuration */

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.locale = "en-US";
Chart.defaults.font.size = 13;
Chart.defaults.color = "#4a5866";
Chart.defaults.borderColor = "#e9edf1";
Chart.defaults.font.family = "system-ui, sans-serif";

export function destroyCharts() {
  for (const chart of Object.values(Chart.instances)) chart.destroy();
}

/** @param {string} text */
export function axis(text) {
  return { title: { display: true, text } };
}

/** @param {Pen} pen @param {Configuration} configuration */
function drawOnce(pen, configuration) {
  const options = { ...configuration.options, responsive: false, devicePixelRatio: 1, events: [] };
  const platform = Reflect.get(Chart, "BasicPlatform"); // which asks nothing of a canvas but its pen
  const chart = new Chart(pen.canvas, Object.assign({ platform }, configuration, { options }));
  pen.clearRect = () => {}; // or the chart would wipe its picture as it goes
  chart.destroy();
}

/**
 * @param {{title: string, subject: string, note: string}} about @param {number} height Of the saved picture.
 * @param {() => Configuration} configure @param {() => (string | number | null)[][]} data
 */
export function chartCard({ title, subject, note: text }, height, configure, data) {
  const canvas = element("canvas", { ariaLabel: title });
  // After the next frame, so that the verdict and the map do not wait for it.
  requestAnimationFrame(() => setTimeout(() => canvas.isConnected && new Chart(canvas, configure())));
  const made = card(title, element("div", { className: "chart" }, canvas), note(text));
  made.classList.add("figure");
  /** @returns {import("./figures.js").Figure} */
  const figure = () => ({
    title: [title, subject],
    size: [800, height],
    draw: (pen) => drawOnce(pen, configure()),
    keys: [],
  });
  made.append(offerFigure(made, figure, data));
  return made;
}
