import { element, number } from "./dom.js";

/**
 * A field that lists matches as one types. Arrow keys move in the list and Enter takes the marked one.
 * @param {import("./fabric.js").Fabric} fabric @param {Endpoint[]} among
 * @param {Partial<HTMLInputElement>} properties @param {(endpoint: Endpoint) => void} onPick
 */
export function searchBox(fabric, among, properties, onPick) {
  const most = 10;
  const input = element("input", {
    type: "search",
    autocomplete: "off",
    spellcheck: false,
    ariaLabel: properties.placeholder,
    ...properties,
  });
  const list = element("ul", { hidden: true });
  /** @type {Endpoint[]} */
  let matches = [];
  let marked = 0;
  /** @param {Endpoint} endpoint */
  const pick = (endpoint) => {
    list.hidden = true;
    input.value = fabric.name(endpoint.node);
    onPick(endpoint);
  };
  const fill = () => {
    list.hidden = !input.value.trim();
    list.replaceChildren(
      ...matches
        .slice(0, most)
        .map((endpoint, i) =>
          element(
            "li",
            { className: i === marked ? "marked" : "", onmousedown: () => pick(endpoint) },
            fabric.name(endpoint.node),
            element("small", {}, fabric.address(endpoint)),
          ),
        ),
    );
    if (!matches.length) list.append(element("li", { className: "note" }, "No match"));
    if (matches.length > most)
      list.append(element("li", { className: "note" }, `and ${number(matches.length - most)} more`));
  };
  input.oninput = () => {
    [matches, marked] = [fabric.search(input.value, among), 0];
    fill();
  };
  input.onblur = () => {
    list.hidden = true;
  };
  input.onkeydown = (event) => {
    const shown = Math.min(matches.length, most);
    const step = { ArrowDown: 1, ArrowUp: shown - 1 }[event.key];
    if (shown && event.key === "Enter") pick(matches[marked]);
    if (!shown || step === undefined) return;
    event.preventDefault();
    marked = (marked + step) % shown;
    fill();
  };
  return { input, element: element("div", { className: "search" }, input, list) };
}
