// The legend of the map, whose check boxes turn bundles and marks off.
import { hostGrey, ink, key, markColours, noValue } from "./colours.js";
import { element } from "./dom.js";

/** @type {Partial<Record<Difference["kind"], number[]>>} */
const dashesOf = { missing: [7, 5], undecided: [3, 3] };

/** @param {Difference} cable @returns {Mark} */
export function markOf(cable) {
  return { cable, colour: markColours[cable.kind], dashes: dashesOf[cable.kind] };
}

/** @param {Difference[]} marked @param {Routing | undefined} routing @returns {(Key & {shape: string})[]} */
export function markKeys(marked, routing) {
  const kinds = [...new Set(marked.map(({ kind }) => kind))];
  const loop = { colour: markColours.loop, text: "credit loop", shape: "line arrow" };
  return [
    ...kinds.map((kind) => ({
      colour: markColours[kind],
      text: `${kind} link`,
      dashes: dashesOf[kind],
      shape: kind === "missing" ? "line dashed" : kind === "undecided" ? "line dotted" : "line",
    })),
    ...(routing && routing.creditLoop.length ? [loop] : []),
  ];
}

export class Legend {
  /** @param {() => void} onChange */
  constructor(onChange) {
    this.bundles = element("input", { id: "bundles", type: "checkbox", checked: true, onchange: onChange });
    this.marks = element("input", { type: "checkbox", checked: true, onchange: onChange });
    this.bundlesKey = element(
      "label",
      { className: "key", hidden: true },
      this.bundles,
      "bundles, coloured by their hottest cable",
    );
    this.colours = element("span", { className: "keys" });
    this.marksKey = element("span", { className: "keys" });
    this.marksLabel = element("label", { className: "keys" }, this.marks, this.marksKey);
    this.element = element("div", { id: "legend" }, this.colours, this.bundlesKey, this.marksLabel);
  }

  /** @param {import("./explorer.js").Explorer} explorer @param {boolean} hasGaps Some cables have no value. */
  update({ fabric, metric, scale, marked, routing }, hasGaps) {
    this.colours.replaceChildren(
      element("b", {}, metric.name),
      scale.legend,
      hasGaps ? key(noValue, "no value") : "",
      key(ink, "switch", "dot"),
      fabric.nodes.some((node) => node.unmanaged) ? key(hostGrey, "unmanaged switch", "dot") : "",
      key(hostGrey, "host", "speck"),
      fabric.view.cables.some((cable) => cable.wraps) ? "lines that leave an edge wrap around" : "",
    );
    const keys = markKeys(marked, routing);
    this.marksKey.replaceChildren(...keys.map(({ colour, text, shape }) => key(colour, text, shape)));
    this.marksLabel.hidden = !keys.length;
  }
}
