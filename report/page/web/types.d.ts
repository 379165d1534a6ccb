// The page's data, as the sources in report/page write it. Nodes, cables and endpoints go by their index.
// Cable n is direction 2n from its end a, and direction 2n + 1 from its end b.

declare const Chart: typeof import("chart.js").Chart;
declare const DecompressionStream: new (format: string) => TransformStream<Uint8Array, Uint8Array>;

type Point = [number, number];
type Standing = "neutral" | "good" | "doubtful" | "bad";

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
  /** Only on a cable that is slower than its like. */
  usualGbps?: number;
}

interface Difference extends Cable {
  kind: "missing" | "wrong" | "undecided" | "degraded" | "weak";
  expectedRate?: string;
}

interface Finding {
  kind: string;
  text: string;
  /** In words; empty if it was not measured. */
  gain: string;
  nodes: number[];
  marks: Difference[];
}

interface Endpoint { node: number; port: number; guid: string; lid?: number; lids?: number; ip?: string }

interface Figures {
  damaged_tables: number;
  starved_lanes: number;
  unknown_sls: number;
  lossy_routes: number;
  lossy_routes_hosts: number;
  max_even_split_load: number;
  host_pairs: number;
  unreachable: number;
  unreachable_other: number;
  forwarding_loops: number;
  deadlock_free_hosts_connections: boolean;
  multicast_groups: number;
  lanes: number;
  lanes_hosts: number;
  ebb: number;
  ebb_margin: number;
  bisections: number;
}

interface Balance {
  hosts: number;
  unreachable: number;
  /** The tables lose routes that cables could carry. The loads and the bound leave those out. */
  losesRoutes: boolean;
  stretch: number;
  maxLoad: number;
  /** Null where all cables have one rate. */
  maxRateLoad: number | null;
  bound: number;
  gap: number;
  gapText: string;
  /** What sets the bound. */
  cut: string;
  ebb: number | null;
}

/** Without a source, `lid` is that of a multicast group. */
interface LoopStep { direction: number; lane: number; level: number; source: number | null; lid: number }

interface Routing {
  name: string;
  figures: Figures;
  /** The label, value and help of each. */
  figureRows: string[][];
  balance: Balance;
  computeBalance: Balance | null;
  seconds: number | null;
  assumesOneLane: boolean;
  forwarding: string;
  /** "yes", "NO", or the traffic under which it holds. */
  deadlockFree: string;
  /** The map shows the first. */
  creditLoops: { title: string; steps: LoopStep[] }[];
  faults: { node: number; kind: string; lids: number }[];
  routes: number[];
  destinations: number[];
  /** Base64 of a zlib stream with a row for each host and a column for each switch; empty if left out. */
  tables: string;
}

interface Counters {
  rows: number;
  matched: number;
  unmatched: number;
  metrics: { name: string; unit: string; errors: boolean; values: (number | null)[] }[];
}

interface View {
  network: "InfiniBand" | "Ethernet";
  shape: "tiers" | "grid" | "circle" | "groups" | "spectral";
  nodes: FabricNode[];
  switches: number[];
  endpoints: Endpoint[];
  cables: Cable[];
  rates: Record<string, number>;
  compared: boolean;
  differences: Difference[];
  /** The worst first. Absent without a diagnosis. */
  findings?: Finding[];
  routings: Routing[];
  failures: { name: string; reason: string }[];
  discoveries: { name: string; missing: number; wrong: number; undecided: number }[];
  counters: Counters | null;
}

interface Tile { label: string; value: string; detail: string; standing: Standing }
interface PlotPoint { x: number; y: number; margin: number; label: string; caption: string }

interface Plot {
  title: string;
  xLabel: string;
  yLabel: string;
  note: string;
  series: { name: string; joined: boolean; muted: boolean; points: PlotPoint[] }[];
}

interface Sheet {
  title: string;
  subtitle: string;
  tiles: Tile[];
  view: View | null;
  plots: Plot[];
  tables: { title: string; columns: string[]; rows: (string | number)[][] }[];
}

// What the script makes of it.

/** A table cell: text, a number, or content that sorts by `value`. */
type Cell = string | number | { value: number; content: string | Node };
interface Row { cells: Cell[]; pick?: () => void }

/** What colours the cables. */
interface Metric {
  name: string;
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

/** A cable drawn over the others. */
interface Mark { cable: Cable; colour: string; dashes?: number[]; thin?: boolean; arrow?: "ab" | "ba" }
