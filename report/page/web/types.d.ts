// The page's data, as the sources in report/page write it. Nodes, cables and endpoints go by their index.
// Cable n is direction 2n from its end a, and direction 2n + 1 from its end b.

declare const Chart: typeof import("chart.js").Chart;
declare const DecompressionStream: new (format: string) => TransformStream<Uint8Array, Uint8Array>;

type Point = [number, number];
interface End { node: number; port: number }
type Tone = "good" | "doubtful" | "bad";

interface FabricNode {
  name: string;
  /** In Ethernet, the MAC address or nothing. */
  guid: string;
  kind: "switch" | "adapter" | "aggregation" | "router";
  ports: number;
  /** Expected, but not in the fabric. */
  absent?: boolean;
  place?: Point;
  tier?: number;
  cluster?: number;
  /** Ethernet only. Port 1 comes first. */
  portNames?: string[];
  unmanaged?: boolean;
  router?: boolean;
  /** Reported by discovery, but not in the network. */
  madeUp?: boolean;
}

interface Cable {
  a: number;
  aPort: number;
  b: number;
  bPort: number;
  rate: string;
  arched?: boolean;
  /** It closes a ring of a torus. */
  wraps?: boolean;
}

interface Difference extends Cable {
  kind: "missing" | "wrong" | "undecided" | "degraded" | "weak";
}

interface Finding { nodes: number[]; marks: Difference[] }

interface Endpoint extends End {
  guid: string;
  lid?: number;
  lids?: number;
  /** Weft assigned the LID, as the port had none that is valid. */
  standIn?: boolean;
  ip?: string;
  bmc?: boolean;
}

/** A part of what the command prints. A table's first row has its headings. */
interface Block {
  kind: "prose" | "verbatim" | "heading" | "facts" | "table" | "list";
  topic: "" | "routings" | "steps" | "findings";
  rows: BlockRow[];
}

/** A headline is part of the verdict. `at` is the port that the row is about, or with port 0 the node. */
interface BlockRow { cells: string[]; tone?: Tone; headline?: boolean; at?: End }

interface Routing {
  name: string;
  document: Block[];
  /** It has port groups, of which loads and routes show only the static port. */
  grouped: boolean;
  /** The directions of the first one. */
  creditLoop: number[];
  routes: number[];
  destinations: number[];
  /** Base64 of a zlib stream with a row for each host and a column for each switch; empty if left out. */
  tables: string;
}

interface View {
  network: "InfiniBand" | "Ethernet";
  shape: "tiers" | "grid" | "circle" | "groups" | "spectral";
  nodes: FabricNode[];
  switches: number[];
  endpoints: Endpoint[];
  /** Ethernet only: those of switch ports and BMCs. */
  otherAddresses?: Endpoint[];
  cables: Cable[];
  rates: Record<string, number>;
  differences: Difference[];
  /** The worst first. Absent without a diagnosis. */
  findings?: Finding[];
  routings: Routing[];
  counters: { name: string; unit: string; values: (number | null)[] }[];
}

interface PlotPoint { x: number; y: number | null; margin: number; label: string; caption: string }

interface Plot {
  title: string;
  subject: string;
  xLabel: string;
  yLabel: string;
  note: string;
  series: { name: string; joined: boolean; muted: boolean; points: PlotPoint[] }[];
}

interface Sheet {
  title: string;
  subtitle: string;
  failed: boolean;
  document: Block[];
  view: View | null;
  plots: Plot[];
}

interface Page { exitStatus: number | null; warnings: string[]; sheets: Sheet[] }

// What the script makes of it.

/** A table cell: text, a number, or content that sorts by `value`. */
type Cell = string | number | { value: number; content: string | Node };
interface Row { cells: Cell[]; tone?: Tone; marked?: boolean; pick?: () => void }

/** What picking a row of a document does, if anything. */
type Picker = (block: Block, row: BlockRow, index: number) => (() => void) | undefined;

/** An entry of a saved map's legend. */
interface Key { colour: string; text: string; dashes?: number[] }

/** What colours the cables. */
interface Metric {
  name: string;
  unit?: string;
  /** Where the values come from, for the title of a saved map. */
  source?: string;
  values: ArrayLike<number | null>;
  format: (value: number) => string;
  /** Whether the cables to hosts count. Their route loads say nothing about balance. */
  onHosts: boolean;
  /** The least and the most that colours must cover, so that they mean the same in every routing. */
  range?: number[];
  /** For a metric with few values, each with a colour and a name of its own. */
  classes?: Map<number, string>;
}

interface Scale {
  /** From 0 to 1; the higher, the more a cable stands out. */
  heat: (value: number) => number;
  colour: (value: number) => string;
  legend: HTMLElement;
  keys: Key[];
}

type Pen = CanvasRenderingContext2D;

/** All cables between two nodes. `heat` is -1 if they have no value. */
interface Strand { cable: Cable; heat: number; colour: string }

interface Scene {
  /** Between switches, the hottest last: under the lower tier if they join neighbouring tiers, else under -1. */
  bands: Map<number, Strand[]>;
  /** Those within a group, which are in no band. */
  inGroups: Strand[];
  hosts: Map<Cable, Strand>;
  bundles: boolean;
}

/** What the panel shows and the map marks. With a port, `node` has that port marked in the panel. */
type Choice =
  | { node: End }
  | { cable: Cable; ends: End[] }
  | { finding: Finding; cells: string[] }
  | { route: Endpoint[] };

/** A cable drawn over the others. */
interface Mark { cable: Cable; colour: string; dashes?: number[]; thin?: boolean; arrow?: "ab" | "ba" }
