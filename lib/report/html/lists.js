// The reports that are plain tables: measurements, MPI ranks, ITT tasks and frames, and annotations.

function verifySection() {
  const rows = (project.verify?.sites ?? []).flatMap((site) =>
    site.measurements.filter(({ threads }) => threads > 1).map((point) => ({ ...site, ...point })),
  );
  if (!rows.length) return null;
  /** @typedef {(typeof rows)[number]} Row */
  /** @type {(speedup: number | undefined) => string} */
  const exact = (speedup) => (speedup ? measuredTimes(speedup) : "");
  /** @type {Column<Row>[]} */
  const columns = [
    nameColumn("Site", (row) => row.name),
    WHERE_COLUMN,
    numberColumn("Threads", (row) => row.threads, counted),
    { ...numberColumn("Time", (row) => row.seconds, duration), minor: true },
    numberColumn(
      "Measured",
      (row) => row.measured,
      (speedup) => tag("strong", exact(speedup)),
    ),
    numberColumn("Predicted", (row) => row.predicted ?? 0, exact),
    { title: "Predicted for", minor: true, value: (row) => row.schedule ?? "" },
    {
      title: "Error",
      numeric: true,
      value: (row) => Math.abs(row.error ?? 0),
      show: (row) =>
        typeof row.error === "number" &&
        badge(row.in_range ? "good" : "warn", figure("error", row.error).replace("-", "−")),
    },
  ];
  const compared = rows.filter((row) => row.predicted);
  return section(
    "verify",
    "Measured",
    note(
      compared.length > 0 &&
        `${compared.filter((row) => row.in_range).length} of ${compared.length} measured speedups lie in the predicted range. `,
      "They are relative to the threaded program on one thread, so a site that was left serial measures 1.",
    ),
    tag("div.card.flush", table("Measured speedups", columns, rows)),
  );
}

function ranksSection() {
  if (!launch) return null;
  /** @type {Column<Rank>[]} */
  const columns = [
    { title: "Rank", value: (row) => row.rank },
    { ...nameColumn("Host", (row) => row.host ?? ""), minor: true },
    numberColumn("Run time", (row) => row.seconds, duration),
    numberColumn(
      suitability ? "In sites" : "CPU time",
      (row) => row.site_seconds ?? row.cpu_seconds ?? 0,
      duration,
    ),
    numberColumn(
      "In MPI",
      (row) => row.mpi_seconds ?? -1,
      (seconds) => (seconds < 0 ? "not sampled" : duration(seconds)),
    ),
  ];
  const slowest = launch.slowest_rank;
  return section(
    "ranks",
    "Ranks",
    note(
      launch.combined
        ? `Times elsewhere on this page are added up over ${counted(launch.ranks.length, "rank")} of ${launch.size}. `
        : `This is one rank of ${launch.size}. `,
      slowest !== undefined &&
        "The program's gain is that of the slowest rank, with time in MPI held fixed.",
    ),
    tag("div.card.flush", table("Ranks", columns, launch.ranks)),
  );
}

function tasksSection() {
  const { tasks = [], frames = [] } = project.tasks ?? {};
  if (!tasks.length && !frames.length) return null;
  /** @type {Column<IttTask | IttFrames>[]} */
  const totals = [
    nameColumn("Domain", (row) => row.domain || "(unnamed)"),
    numberColumn("Count", (row) => row.count, counted),
    numberColumn("Wall time", (row) => row.seconds, duration),
    numberColumn("Mean", (row) => row.mean_seconds, duration),
  ];
  /** @type {Column<IttTask>[]} */
  const taskColumns = [
    nameColumn("Task", (task) => task.name || "(unnamed)"),
    ...totals,
    numberColumn("CPU time", (task) => task.cpu_seconds, duration),
  ];
  /** @type {Column<IttFrames>[]} */
  const percentiles = ["min", "p50", "p90", "p99", "max"].map((name) =>
    numberColumn(name, (row) => row.percentiles[name], duration),
  );
  return section(
    "tasks",
    "ITT tasks",
    note("Times include nested tasks, and add up over threads."),
    tag(
      "div.cards",
      tasks.length > 0 && card("wide", "Tasks", table("Tasks", taskColumns, tasks)),
      frames.length > 0 &&
        card("wide", "Frames", table("Frames", [...totals, ...percentiles], frames)),
    ),
  );
}

function annotationsSection() {
  const rows = project.annotations?.annotations ?? [];
  if (!rows.length) return null;
  /** @type {Column<Annotation>[]} */
  const columns = [
    { ...WHERE_COLUMN, minor: false },
    { title: "Annotation", value: (row) => row.kind },
    nameColumn("Name", (row) => row.name ?? "(given at run time)"),
  ];
  return section(
    "annotations",
    "Annotations",
    tag("div.card.flush", table("Annotations", columns, rows)),
  );
}
