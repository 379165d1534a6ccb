// The two fields of a route. Each holds either the name of its host, or other text and no host.
import { element } from "./dom.js";
import { SearchBox } from "./search.js";

export class RouteFields {
  /** @param {import("./fabric.js").Fabric} fabric @param {() => void} onChange */
  constructor(fabric, onChange) {
    /** @type {(Endpoint | undefined)[]} */
    this.ends = [undefined, undefined];
    this.onChange = onChange;
    this.boxes = ["from", "to"].map((id, end) => {
      const box = new SearchBox(fabric, fabric.hosts, { id, placeholder: `${id} host` }, (host) => this.set(end, host));
      box.input.addEventListener("input", () => this.set(end, undefined));
      box.input.addEventListener("blur", () => {
        if (!this.ends[end]) box.takeMarked();
        box.input.setAttribute("aria-invalid", String(!this.ends[end] && box.input.value !== ""));
      });
      return box;
    });
    this.element = element("div", { className: "route" }, "Route", ...this.boxes.map((box) => box.element));
  }

  /** @param {number} end 0 for the source, 1 for the destination. @param {Endpoint | undefined} host */
  set(end, host) {
    this.ends[end] = host;
    if (host) this.boxes[end].show(host);
    this.boxes[end].input.removeAttribute("aria-invalid");
    this.onChange();
  }
}
