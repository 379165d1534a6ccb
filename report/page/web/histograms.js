// A histogram of the route loads for each routing, all on the same axes and in the map's colours.
import { axis, chartCard } from "./charts.js";
import { makeScale } from "./colours.js";
import { number } from "./dom.js";
import { routingMetric } from "./metrics.js";

const mostBins = 40;

/** @param {import("./fabric.js").Fabric} fabric */
export function histogramCards(fabric) {
  const { routings } = fabric.view;
  const metrics = routings.map((routing) => routingMetric(fabric, routing, "routes"));
  const [, most = 0] = (metrics[0] && metrics[0].range) || [];
  if (!most) return [];
  const power = 10 ** Math.max(0, Math.floor(Math.log10(most / mostBins)));
  const width = power * ([1, 2, 5].find((step) => most / (step * power) <= mostBins) || 10);
  const starts = Array.from({ length: Math.floor(most / width) + 1 }, (_, bin) => bin * width);
  const counts = routings.map(({ routes }) => {
    const bins = starts.map(() => 0);
    for (const direction of fabric.innerDirections) bins[Math.floor(routes[direction] / width)] += 1;
    return bins;
  });
  /** @param {{dataIndex: number}[]} items */
  const title = ([{ dataIndex }]) => `${number(starts[dataIndex])} to ${number(starts[dataIndex] + width - 1)} routes`;
  const scale = makeScale(metrics[0], [0]);
  const backgroundColor = starts.map((start) => scale.colour(start + (width - 1) / 2));
  /** @param {number[]} data */
  const configuration = (data) => ({
    type: "bar",
    data: { labels: starts.map(number), datasets: [{ data, backgroundColor, categoryPercentage: 1 }] },
    options: {
      scales: {
        x: {
          ...axis("Routes on a cable, one way"),
          grid: { display: false },
          ticks: { maxRotation: 0, maxTicksLimit: 7, autoSkipPadding: 16 },
        },
        y: { ...axis("Cable directions"), suggestedMax: Math.max(...counts.flat()), ticks: { precision: 0 } },
      },
      plugins: { legend: { display: false }, tooltip: { callbacks: { title } } },
    },
  });
  return routings.map(({ name }, i) =>
    chartCard(
      { title: `Route load: ${name}`, subject: `${fabric.title}, ${metrics[i].source}`, note: "" },
      220,
      () => configuration(counts[i]),
      () => [
        ["least routes", "most routes", "cable directions"],
        ...starts.map((start, bin) => [start, start + width - 1, counts[i][bin]]),
      ],
    ),
  );
}
