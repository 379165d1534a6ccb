// A field that lists matches as one types. The arrow keys move in the list, and Enter takes the marked one.
import { element } from "./dom.js";
import { matchingEndpoints } from "./matching.js";

/** The list grows by so many as one gets near its end. */
const batch = 50;

export class SearchBox {
  /**
   * @param {import("./fabric.js").Fabric} fabric @param {Endpoint[]} among
   * @param {{id: string, placeholder: string}} properties @param {(endpoint: Endpoint) => void} onPick
   */
  constructor(fabric, among, { id, placeholder }, onPick) {
    this.fabric = fabric;
    this.onPick = onPick;
    /** @type {Endpoint[]} */
    this.matches = [];
    this.marked = 0;
    this.input = element("input", { id, placeholder, type: "search", autocomplete: "off", spellcheck: false });
    this.list = element("ul", { id: `${id}-matches`, tabIndex: -1 });
    this.count = element("p", { className: "note" });
    this.popup = element("div", { className: "matches" }, this.list, this.count);
    this.element = element("div", { className: "search" }, this.input, this.popup);
    const roles = { role: "combobox", "aria-label": placeholder, "aria-controls": this.list.id };
    for (const [name, value] of Object.entries(roles)) this.input.setAttribute(name, value);
    this.list.setAttribute("role", "listbox");
    this.setOpen(false);
    this.input.addEventListener("input", () => this.find(among));
    this.input.addEventListener("blur", () => this.setOpen(false));
    this.input.onkeydown = (event) => this.onKey(event);
    this.popup.onmousedown = (event) => event.preventDefault(); // the field keeps the focus
    this.list.onscroll = () => {
      if (this.list.scrollTop + 2 * this.list.clientHeight > this.list.scrollHeight)
        this.extend(this.list.children.length + batch);
    };
  }

  /** @param {boolean} open */
  setOpen(open) {
    this.popup.hidden = !open;
    this.input.setAttribute("aria-expanded", String(open));
  }

  /** @param {Endpoint[]} among */
  find(among) {
    const { length } = (this.matches = matchingEndpoints(this.fabric, this.input.value, among));
    this.count.textContent = length > 1 ? `${length.toLocaleString("en-US")} matches` : length ? "" : "No match";
    this.list.replaceChildren();
    this.setOpen(Boolean(this.input.value.trim()));
    this.mark(0);
  }

  /** @param {number} count */
  extend(count) {
    for (const endpoint of this.matches.slice(this.list.children.length, count)) {
      const item = element(
        "li",
        { id: `${this.list.id}-${this.list.children.length}`, onclick: () => this.pick(endpoint) },
        this.fabric.endpointName(endpoint),
        element("small", {}, this.fabric.address(endpoint) || endpoint.guid),
      );
      item.setAttribute("role", "option");
      this.list.append(item);
    }
  }

  /** @param {number} index */
  mark(index) {
    this.extend(index + batch);
    const [before, item] = [this.list.children[this.marked], this.list.children[index]];
    this.marked = index;
    if (before) before.removeAttribute("aria-selected");
    if (!item) return;
    item.setAttribute("aria-selected", "true");
    item.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", item.id);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { length } = this.matches;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    if (event.key === "Escape") {
      if (!this.popup.hidden) event.stopPropagation(); // the panel stays until the next one
      this.setOpen(false);
    } else if (event.key === "Enter") {
      this.takeMarked();
    } else if (step && length) {
      this.setOpen(true);
      this.mark((((this.marked + step) % length) + length) % length);
    } else {
      return;
    }
    event.preventDefault();
  }

  takeMarked() {
    if (this.matches.length) this.pick(this.matches[this.marked]);
  }

  /** @param {Endpoint} endpoint */
  pick(endpoint) {
    this.show(endpoint);
    this.onPick(endpoint);
  }

  /** @param {Endpoint} endpoint */
  show(endpoint) {
    this.input.value = this.fabric.endpointName(endpoint);
    this.matches = [endpoint];
    this.count.textContent = "";
    this.list.replaceChildren();
    this.setOpen(false);
    this.mark(0);
  }
}
