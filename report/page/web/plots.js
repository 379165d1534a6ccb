// The plots of a sheet.
import { axis, chartCard } from "./charts.js";
import { ink, noValue, palette } from "./colours.js";
import { Labels } from "./labels.js";
import { circle, stroke } from "./pen.js";

/** @type {import("chart.js").PointStyle[]} */
const pointStyles = ["circle", "rect", "triangle", "rectRot"];

/** @param {Plot["series"][0]} series @param {number} index */
function colourOf(series, index) {
  return series.muted ? noValue : palette[index % palette.length];
}

/**
 * Draws each point's confidence interval. No plotted figure can be negative, so neither can its interval.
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
        for (const { x, y, margin } of series.points) {
          if (y === null || !margin) continue;
          const at = scales.x.getPixelForValue(x);
          const ends = [y + margin, Math.max(0, y - margin)].map((end) => scales.y.getPixelForValue(end));
          stroke(pen, ends.map((end) => [at, end]));
          for (const end of ends) stroke(pen, [[at - 4, end], [at + 4, end]]);
        }
      });
    },
  };
}

/**
 * Rings the points that have a caption. One without a value is a cross on the axis.
 * @param {Plot} plot @returns {import("chart.js").Plugin<"scatter">}
 */
function captions(plot) {
  return {
    id: "captions",
    afterDatasetsDraw(chart) {
      const { ctx: pen, scales } = chart;
      pen.save();
      const labels = new Labels(pen, [chart.width, scales.y.bottom]);
      const points = plot.series.flatMap((series, i) =>
        (chart.isDatasetVisible(i) ? series.points : []).map(({ x, y, caption }) => ({
          at: /** @type {Point} */ ([scales.x.getPixelForValue(x), scales.y.getPixelForValue(y || 0)]),
          cross: y === null ? colourOf(series, i) : "",
          text: caption && series.joined && plot.series.length > 1 ? `${series.name}: ${caption}` : caption,
        })),
      );
      for (const { at, text } of points) labels.spare(at, text ? 10 : 6);
      for (const { at, cross, text } of points.filter((point) => point.text)) {
        const [x, y] = at;
        Object.assign(pen, { strokeStyle: cross || ink, lineWidth: 2 });
        if (cross) {
          for (const side of [-6, 6]) stroke(pen, [[x - 6, y - side], [x + 6, y + side]]);
        } else {
          circle(pen, at, 10);
          pen.stroke();
        }
        labels.near(at, 11, text, true);
      }
      pen.restore();
    },
  };
}

/** @param {Plot} plot @returns {import("./charts.js").Configuration} */
function configuration(plot) {
  const datasets = plot.series.map((series, i) => ({
    label: series.name,
    data: series.points,
    showLine: series.joined,
    segment: {}, // has lines drawn by calls of the pen, and not as a Path2D, which SVG could not read
    borderWidth: 2,
    borderColor: colourOf(series, i),
    backgroundColor: colourOf(series, i),
    pointStyle: pointStyles[i % pointStyles.length],
    pointRadius: series.joined || series.muted ? 3.5 : 5.5,
  }));
  const points = plot.series.flatMap((series) => series.points);
  const highest = points.reduce((most, { y, margin }) => Math.max(most, Number(y) + margin), 0);
  const across = points.map(({ x }) => x);
  /** @param {import("chart.js").TooltipItem<"scatter">} item */
  const label = ({ datasetIndex, dataIndex }) =>
    `${plot.series[datasetIndex].name}: ${plot.series[datasetIndex].points[dataIndex].label}`;
  const range = { suggestedMin: Math.min(...across), suggestedMax: Math.max(...across) };
  return {
    type: "scatter",
    data: { datasets },
    plugins: [errorBars(plot), captions(plot)],
    options: {
      layout: { padding: { right: 12 } },
      scales: {
        x: { ...axis(plot.xLabel), ...range, ticks: { maxRotation: 0, maxTicksLimit: 7 } },
        y: { ...axis(plot.yLabel), min: 0, suggestedMax: 1.03 * highest },
      },
      plugins: {
        legend: { display: datasets.length > 1, labels: { usePointStyle: true, boxHeight: 7 } },
        tooltip: { callbacks: { label } },
      },
    },
  };
}

/** @param {Plot} plot */
export function plotCard(plot) {
  const data = () => [
    ["series", plot.xLabel, plot.yLabel, "margin", "label", "note"],
    ...plot.series.flatMap(({ name, points }) =>
      points.map(({ x, y, margin, label, caption }) => [name, x, y, y === null ? null : margin, label, caption]),
    ),
  ];
  const made = chartCard(plot, 380, () => configuration(plot), data);
  made.classList.add("plot");
  return made;
}
