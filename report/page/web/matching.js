// Which endpoints a text that was typed or pasted may mean.
import { collator } from "./dom.js";

/**
 * The hex digits of a GUID or a MAC address, or of a part of one, in any usual spelling. Else nothing.
 * @param {string} text In lower case.
 */
function digitsOf(text) {
  const groups = text.replace(/^(?:(?:mac|guid|hex-string)[ :-]*)?(?:0x)?/, "").split(/[:. -]+/);
  if (!groups.every((group) => /^[0-9a-f]*$/.test(group))) return "";
  const isUnpadded = groups.length === 6 && groups.every((group) => group.length <= 2);
  return groups.map((group) => (isUnpadded ? group.padStart(2, "0") : group)).join("");
}

/**
 * Those with that name or address come first, then those whose name or address holds the text, each kind in the
 * order of their names. A switch's port or a BMC is found only by its own name or address.
 * @param {import("./fabric.js").Fabric} fabric @param {string} text @param {Endpoint[]} among
 */
export function matchingEndpoints(fabric, text, among) {
  const query = text.trim().toLowerCase().replace(/^"(.*)"$/, "$1");
  if (!query) return [];
  const lid = Number(query.replace(/^lid\s*/, ""));
  const digits = /^\d+\.\d{1,3}\.[\d.]{0,7}$/.test(query) ? "" : digitsOf(query); // not of an IP address
  // Commands print an address among other words: `"leaf-3" (0x0002c90200000010) port 7`.
  const [quoted = ""] = /0x[0-9a-f]{16}|(?:[0-9a-f]{2}:){5}[0-9a-f]{2}/.exec(query) || [];
  const whole = [digits, digitsOf(quoted)].filter(Boolean).map((one) => one.padStart(16, "0"));
  const others = new Set(fabric.view.otherAddresses);
  /** @param {Endpoint} endpoint @param {string} label */
  const rank = (endpoint, label) => {
    const node = fabric.nodes[endpoint.node];
    const name = others.has(endpoint) ? "" : node.name.toLowerCase();
    const guids = [endpoint.guid, name ? node.guid : ""].filter(Boolean).map((guid) => guid.replace(/^0x|:/g, ""));
    if (label === query || (node.portNames && `${node.name} ${fabric.portLabel(endpoint)}`.toLowerCase() === query))
      return 1;
    if (name && (name === query || fabric.description(endpoint.node).toLowerCase() === query)) return 2;
    if (fabric.owns(endpoint, lid) || endpoint.ip === query) return 3;
    const own = guids.findIndex((guid) => whole.includes(guid.padStart(16, "0")));
    if (own >= 0 && (digits.length >= 4 || quoted)) return 4 + own;
    if (name.split(" ")[0] === query) return 6;
    if (name.includes(query) || (endpoint.ip && query.includes(".") && endpoint.ip.startsWith(query))) return 7;
    return digits.length >= 4 && guids.some((guid) => guid.includes(digits)) ? 8 : 0;
  };
  return among
    .map((endpoint) => {
      const label = fabric.endpointName(endpoint).toLowerCase();
      return { endpoint, label, rank: rank(endpoint, label) };
    })
    .filter((match) => match.rank > 0)
    .sort((a, b) => a.rank - b.rank || collator.compare(a.label, b.label))
    .map((match) => match.endpoint);
}
