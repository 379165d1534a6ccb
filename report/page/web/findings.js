// The table of a diagnosis. A row shows its finding on the map.
import { card, note } from "./dom.js";
import { sortableTable } from "./table.js";

/** @param {import("./explorer.js").Explorer} explorer @param {Finding[]} findings */
export function findingsCard(explorer, findings) {
  const rows = findings.map((finding, i) => ({
    cells: [i + 1, finding.kind, finding.text, finding.gain],
    pick: () => explorer.showFinding(finding),
  }));
  const content = rows.length
    ? sortableTable(["Rank", "Kind", "Finding", "Once mended"], rows, 10)
    : note("The diagnosis found nothing.");
  return Object.assign(card("Findings", content), { id: "findings" });
}
