// The document that the page is drawn from: each kind's JSON report, under the name of its kind.
// A member with a comment is one that only the page has, and that ../html_*.c add.

type Loss =
  "imbalance" | "overhead" | "locks" | "memory" | "serial" | "task-count" | "sharing" | "kernel";
type Verdict = "independent" | "needs-clauses" | "dependent" | "not-checked";
type FigureKind =
  "speedup" | "measured" | "percent" | "fine_percent" | "error" | "duration" | "traffic";

interface Place {
  file?: string | null;
  line?: number | null;
}

interface Diagnosis extends Place {
  id: string;
  severity: "error" | "warning" | "note";
  message: string;
  help?: string;
  note?: string;
  source?: string;
  site?: string;
}

interface Run {
  command: string[];
  /** The command, quoted for a shell. */
  command_line: string;
  date: string | null;
  host: string | null;
  ending: string;
  exit_status?: number;
  signal?: number;
  processes: number;
}

interface Rank {
  rank: number;
  host: string | null;
  seconds: number;
  site_seconds?: number;
  cpu_seconds?: number;
  mpi_seconds: number | null;
  speedup?: number;
}

interface AnyReport {
  mpi?: { size: number; combined: boolean; slowest_rank?: number; ranks: Rank[] };
  report: string;
  diagnoses: Diagnosis[];
  run?: Run;
}

interface Gain {
  threads: number;
  speedup: number;
  low: number;
  high: number;
  extrapolated: boolean;
}

type Blocker =
  { kind: "dependent" | "loss"; site: number } | { kind: "serial"; share: number; ceiling: number };

/** The headline of the text report, and the dearest blockers. */
interface Answer {
  opening: string;
  threads: string;
  assurance: string | null;
  blockers: Blocker[];
  omitted_blockers: number;
}

interface Prediction extends Gain {
  schedule: string;
  limit: Loss | "none";
  losses: Record<Loss, number>;
  advice: string;
  left?: "slight" | "may-lose" | "partner";
  /** Lanes read "0:o5t995 1:o5t400l95": each thread's thousandths, by THREAD_STATES. */
  timeline?: { seconds: number; slices: number; lanes: string } | null;
}

interface Predicted<T> {
  predictions: T[];
  /** For the other schedules, with null for the best. With many sites, for one thread count. */
  alternatives?: { schedule: string | null; predictions: T[] }[];
}

interface Routine {
  name: string;
  total_share: number;
  self_share: number;
  sampled: boolean;
}

interface TaskTimes {
  tasks: number;
  seconds: number;
  longest_seconds: number;
  unit_seconds: number;
  /** Bars, in `unit_seconds`. */
  mean: number[];
  longest: number[];
  /** The indices of those that pass the top. */
  cut: number[];
}

interface WhatIf {
  iterations: number;
  time: number;
  no_site_overhead: boolean;
  no_task_overhead: boolean;
  no_lock_overhead: boolean;
  no_lock_contention: boolean;
}

interface Site extends Place, Predicted<Prediction> {
  name: string;
  function: string | null;
  inside: string[];
  instances: number;
  tasks: number;
  serial_seconds: number;
  share: number;
  lock_share: number;
  task_seconds: { mean: number; deviation: number; longest: number; assumed_equal: boolean };
  memory: { estimate: string; bytes_per_second?: number; reason?: string };
  what_if: WhatIf | null;
  contention: (Place & { function: string | null; reason: string; remedy: string })[];
  unannotated: { reason: string; remedy: string | null } | null;
  routines: Routine[];
  omitted_routines?: number;
  samples: number;
  sampling_refused?: string;
  /** The whole verdict. The dependence report then leaves this site out. */
  dependences?: CheckedSite;
  /** The checked directive, for each schedule. */
  directives?: { schedule: string; directive: string }[];
  /** Its source, from `line`. */
  excerpt?: { line: number; source?: string; cut?: boolean };
  /** That of its end, or 0. */
  last_line: number;
  /** Whether it has nested or explicit tasks. */
  suits_tasks: boolean;
  /** The task times of its typical instance. */
  iterations?: TaskTimes | null;
  ranks?: { count: number; least_seconds: number; most_seconds: number };
  /** Its index in the verify report. */
  verify_site?: number;
}

interface Suitability extends AnyReport {
  model: {
    runtime: string;
    schedule: string | null;
    focus_threads: number;
    machine: { name: string; date: string | null; cores: number; caveat: string | null };
  };
  program: Predicted<Gain & { answer: Answer }> & { seconds: number };
  sites: Site[];
}

interface MeasuredPoint {
  threads: number;
  measured: number;
  schedule?: string;
}

interface Measurement extends MeasuredPoint {
  seconds: number;
  predicted?: number;
  low?: number;
  high?: number;
  error?: number;
  /** Whether it lies in the predicted range. */
  in_range: boolean;
}

interface MeasuredSite extends Place {
  name: string;
  measurements: Measurement[];
}

interface Frame extends Place {
  function?: string | null;
}

interface Access extends Frame {
  iteration?: number;
  source?: string;
  stack?: Frame[];
}

interface Finding {
  kind: string;
  variable: string;
  count: number;
  distance?: number | null;
  first: Access;
  second: Access;
}

interface Variable {
  name: string;
  class: string;
  operator?: string;
  reason?: string;
  remedy?: string;
}

interface Edit {
  file: string | null;
  before_line?: number;
  after_line?: number;
  text: string;
}

interface CheckedSite extends Place {
  name: string;
  verdict: Verdict;
  checked_instances: number;
  checked_tasks: number;
  reason?: string;
  directive?: string;
  task_directive?: string;
  edits?: Edit[];
  changes?: string[];
  variables?: Variable[];
  findings?: Finding[];
  omitted_findings?: number;
  command?: string;
}

interface PlannedLoop extends Place {
  name: string;
  share: number | null;
  directive?: string | null;
  changes?: string[];
  reason?: string;
  remedy?: string | null;
  /** Its index among the predicted sites. */
  site?: number;
  /** Its speedups, both on the last number of threads that was measured, if any was. */
  measured?: number;
  predicted?: number;
}

interface Outputs {
  threads: number[];
  largest_difference: { absolute: number };
}

interface Plan extends AnyReport {
  loops: PlannedLoop[];
  left: PlannedLoop[];
  program?: {
    speedup: number | null;
    threads: number | null;
    measured?: { threads: number; speedup: number }[];
  };
  outputs?: Outputs | null;
  /** The patch, with bytes escaped as in a URL, or why there is none. */
  diff?: { source?: string; reason?: string };
}

interface Code extends Frame {
  name?: string;
  address?: number;
  /** Of a loop: the index of its site, or null if it cannot be told whether it has one. */
  site?: number | null;
  /** Its index among the threaded and then the left loops of a plan that `parallelize` made. */
  planned?: number;
  module: string;
  system: boolean;
  self_seconds: number;
  total_seconds: number;
  self_share: number;
  total_share: number;
}

interface LoopAdvice extends Code {
  ceiling: number | null;
  paste?: { text?: string; before_line?: number | null; after_line?: number | null }[];
  changes?: string[];
}

interface Wait extends Frame {
  kind: string;
  seconds: number;
  call: string | null;
}

interface Survey extends AnyReport {
  program?: { seconds: number; cpu_seconds: number; samples: number };
  functions: Code[];
  loops: Code[];
  omitted_functions?: number;
  omitted_loops?: number;
  advice?: LoopAdvice[];
  tree?: (Code & { depth: number })[];
  waits?: Wait[];
}

interface IttTask {
  name: string;
  domain: string;
  count: number;
  seconds: number;
  mean_seconds: number;
  cpu_seconds: number;
}

interface IttFrames {
  domain: string;
  count: number;
  seconds: number;
  mean_seconds: number;
  percentiles: Record<string, number>;
}

interface Annotation extends Place {
  kind: string;
  name: string | null;
}

interface Project extends AnyReport {
  contains_source: boolean;
  redacted: boolean;
  /** For each kind of figure, its texts and the least number that reads as each. */
  figures: Record<FigureKind, { from: number[]; texts: string[] }>;
  /** With no prediction: the headline, and the next step. */
  summary?: string[];
  plan?: Plan;
  suitability?: Suitability;
  survey?: Survey;
  verify?: AnyReport & { sites: MeasuredSite[] };
  dependencies?: AnyReport & { sites: CheckedSite[] };
  tasks?: AnyReport & { tasks: IttTask[]; frames: IttFrames[] };
  annotations?: AnyReport & { annotations: Annotation[] };
}

type Content = Node | string | null | undefined | false | Content[];
type Attributes = Record<string, string | number | boolean | undefined>;

interface Column<Row> {
  title: string;
  numeric?: boolean;
  /** Left out in a narrow window. */
  minor?: boolean;
  /** Left out only on a phone. */
  secondary?: boolean;
  /** What it sorts by, and shows if it has no `show`. */
  value: (row: Row) => string | number;
  show?: (row: Row) => Content;
}

interface CallNode {
  code: Code;
  parent: CallNode | null;
  children: CallNode[];
}
