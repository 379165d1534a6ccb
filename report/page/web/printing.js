// What changes for paper: tables get all their rows and fit its width, and canvases give way to SVG.

/** In CSS pixels, within the margins that page.css sets on A4, which is narrower than Letter. */
const paperWidth = 690;

/** @typedef {(paperWidth: number) => () => void} Preparation It returns what undoes it. */

/** @type {WeakMap<Element, Preparation>} */
const preparations = new WeakMap();

/** @param {HTMLElement} made @param {Preparation} prepare */
export function onPaper(made, prepare) {
  made.dataset.paper = "";
  preparations.set(made, prepare);
}

export function listenForPrinting() {
  /** @type {(() => void)[]} */
  let undoings = [];
  const restore = () => undoings.splice(0).forEach((undo) => undo());
  addEventListener("beforeprint", () => {
    restore();
    undoings = Array.from(document.querySelectorAll("[data-paper]")).flatMap((made) => {
      const prepare = preparations.get(made);
      return prepare ? [prepare(paperWidth)] : [];
    });
  });
  addEventListener("afterprint", restore);
}
