// Plots, drawn by Chart.js.
import { boundSentence } from "./balance.js";
import { ink, makeScale, noValue, palette } from "./colours.js";
import { card, element, note, number } from "./dom.js";
import { routingMetric } from "./metrics.js";
import { circle, label } from "./pen.js";

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.locale = "en-US";
Chart.defaults.font.size = 13;
Chart.defaults.color = "#4a5866";
Chart.defaults.borderColor = "#e9edf1";
Chart.defaults.font.family = "system-ui, sans-serif";

/** @type {import("chart.js").PointStyle[]} */
const pointStyles = ["circle", "rect", "triangle", "rectRot", "rectRounded"];

/** @param {Plot["series"][0]} series @param {number} index */
function colourOf(series, index) {
  return series.muted ? noValue : palette[index % palette.length];
}

export function destroyCharts() {
  for (const chart of Object.values(Chart.instances)) chart.destroy();
}

/**
 * Draws after the next frame, so that the verdict and the map do not wait for it.
 * @param {string} title @param {string} text @param {(canvas: HTMLCanvasElement) => void} draw
 */
function chartCard(title, text, draw) {
  const canvas = element("canvas", { ariaLabel: title });
  requestAnimationFrame(() => setTimeout(() => canvas.isConnected && draw(canvas)));
  return card(title, element("div", { className: "chart" }, canvas), note(text));
}

/** @param {string} text */
function axis(text) {
  return { title: { display: true, text } };
}

/**
 * Draws each point's confidence interval.
 * @param {Plot} plot @returns {import("chart.js").Plugin<"scatter">}
 */
function errorBars(plot) {
  return {
    id: "errorBars",
    beforeDatasetsDraw(chart) {
      const { ctx: pen, scales } = chart;
      plot.series.forEach((series, i) => {
        if (!chart.isDatasetVisible(i)) return;
        Object.assign(pen, { strokeStyle: colourOf(series, i), lineWidth: 1 });
        for (const { x, y, margin } of series.points.filter((point) => point.margin > 0)) {
          const [at, top, bottom] = [
            scales.x.getPixelForValue(x),
            ...[y + margin, y - margin].map((end) => scales.y.getPixelForValue(end)),
          ];
          pen.stroke(new Path2D(`M${at - 4} ${top}h8M${at} ${top}V${bottom}M${at - 4} ${bottom}h8`));
        }
      });
    },
  };
}

/**
 * Rings the points that have a caption.
 * @param {Plot} plot @returns {import("chart.js").Plugin<"scatter">}
 */
function captions(plot) {
  return {
    id: "captions",
    afterDatasetsDraw({ ctx: pen, scales }) {
      for (const { x, y, caption } of plot.series.flatMap((series) => series.points)) {
        if (!caption) continue;
        /** @type {Point} */
        const at = [scales.x.getPixelForValue(x), scales.y.getPixelForValue(y)];
        const side = at[0] > (scales.x.left + scales.x.right) / 2 ? -1 : 1;
        pen.save();
        Object.assign(pen, { strokeStyle: ink, lineWidth: 1.5 });
        circle(pen, at, 10);
        pen.stroke();
        label(pen, [at[0] + 14 * side, at[1] + 14], caption, side > 0 ? "left" : "right");
        pen.restore();
      }
    },
  };
}

/** @param {Plot} plot */
export function plotCard(plot) {
  const datasets = plot.series.map((series, i) => ({
    label: series.name,
    data: series.points,
    showLine: series.joined,
    borderWidth: 2,
    borderColor: colourOf(series, i),
    backgroundColor: colourOf(series, i),
    pointStyle: pointStyles[i % pointStyles.length],
    pointRadius: series.joined || series.muted ? 3.5 : 5.5,
  }));
  const highest = plot.series
    .flatMap((series) => series.points)
    .reduce((most, { y, margin }) => Math.max(most, y + margin), 0);
  /** @param {import("chart.js").TooltipItem<"scatter">} item */
  const describe = (item) => {
    const series = plot.series[item.datasetIndex];
    const point = series.points[item.dataIndex];
    const margin = point.margin ? ` ± ${number(point.margin)}` : "";
    return `${point.label || series.name}: ${number(point.x)}, ${number(point.y)}${margin}`;
  };
  const made = chartCard(
    plot.title,
    plot.note,
    (canvas) =>
      new Chart(canvas, {
        type: "scatter",
        data: { datasets },
        plugins: [errorBars(plot), captions(plot)],
        options: {
          scales: {
            x: { ...axis(plot.xLabel), ticks: { maxRotation: 0, maxTicksLimit: 7 } },
            y: { ...axis(plot.yLabel), beginAtZero: true, suggestedMax: 1.03 * highest },
          },
          plugins: {
            legend: { display: datasets.length > 1, labels: { usePointStyle: true, boxHeight: 7 } },
            tooltip: { callbacks: { label: describe } },
          },
        },
      }),
  );
  made.classList.add("plot");
  return made;
}

/**
 * A histogram for each routing, all on the same axes.
 * @param {import("./fabric.js").Fabric} fabric
 */
export function histogramCards(fabric) {
  const { routings } = fabric.view;
  const inner = fabric.innerDirections;
  if (!inner.length || !routings.length) return [];
  const most = Math.max(1, ...routings.map((routing) => routing.balance.maxLoad));
  const power = 10 ** Math.max(0, Math.floor(Math.log10(most / 40)));
  const width = power * ([1, 2, 5].find((step) => most / (step * power) <= 40) || 10);
  const starts = Array.from({ length: Math.floor(most / width) + 1 }, (_, bin) => bin * width);
  const counts = routings.map(({ routes }) => {
    const bins = starts.map(() => 0);
    for (const direction of inner) bins[Math.floor(routes[direction] / width)] += 1;
    return bins;
  });
  /** @param {{dataIndex: number}[]} items */
  const title = ([{ dataIndex }]) =>
    `${number(starts[dataIndex])} to ${number(starts[dataIndex] + width - 1)} routes`;
  const scale = makeScale(routingMetric(fabric, routings[0], "routes"), [0]);
  return routings.map(({ name, balance }, i) => {
    const text = `Max ${number(balance.maxLoad)}. ${boundSentence(balance)}`;
    const backgroundColor = starts.map((start) => scale.colour(start + (width - 1) / 2));
    return chartCard(
      `Route load: ${name}`,
      text,
      (canvas) =>
        new Chart(canvas, {
          type: "bar",
          data: {
            labels: starts.map(number),
            datasets: [{ data: counts[i], backgroundColor, categoryPercentage: 1 }],
          },
          options: {
            scales: {
              x: {
                ...axis("Routes on a cable, one way"),
                grid: { display: false },
                ticks: { maxRotation: 0, maxTicksLimit: 7, autoSkipPadding: 16 },
              },
              y: {
                ...axis("Cable directions"),
                suggestedMax: Math.max(...counts.flat()),
                ticks: { precision: 0 },
              },
            },
            plugins: { legend: { display: false }, tooltip: { callbacks: { title } } },
          },
        }),
    );
  });
}
