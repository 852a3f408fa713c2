// How far to trust the page: its diagnoses, the runs behind it, and what it gives away.

const SEVERITIES = ["error", "warning", "note"];

/** The gravest first, and each once, though several results may show it. */
function allDiagnoses() {
  const all = allReports().flatMap((report) => report.diagnoses);
  const different = new Map(all.map((one) => [`${one.id} ${where(one)} ${one.message}`, one]));
  return [...different.values()].sort(
    (first, second) => SEVERITIES.indexOf(first.severity) - SEVERITIES.indexOf(second.severity),
  );
}

/** @type {(diagnosis: Diagnosis) => HTMLElement} */
const severityBadge = ({ severity }) =>
  badge({ error: "bad", warning: "warn", note: "plain" }[severity], severity);

function diagnosesSection() {
  const items = allDiagnoses().map((diagnosis) =>
    tag(
      "li",
      tag(
        "div",
        severityBadge(diagnosis),
        " ",
        tag("strong", diagnosis.message),
        " ",
        placeTag(diagnosis),
      ),
      diagnosis.source && tag("pre", diagnosis.source.trim()),
      diagnosis.note && note(diagnosis.note),
      diagnosis.help && tag("div", `Help: ${diagnosis.help}`),
      note(tag("code", `threadcast explain ${diagnosis.id}`)),
    ),
  );
  return items.length
    ? section("diagnoses", "Diagnoses", tag("div.card", tag("ul.items", items)))
    : null;
}

/** @param {Run} run */
function endingOf(run) {
  if (run.exit_status !== undefined) return `exited with status ${run.exit_status}`;
  if (run.signal !== undefined) return `ended by signal ${run.signal}`;
  /** @type {Record<string, string>} */
  const endings = {
    exited: "ended",
    stopped: "stopped on request",
    timed: "stopped by --duration",
    running: "still running",
    "not-started": "not started",
  };
  return endings[run.ending] ?? "not seen to end";
}

/** @param {Suitability} report */
function modelSentences({ model: { runtime, machine } }) {
  const profile = machine.date
    ? `on ${machine.name}, calibrated ${machine.date}`
    : "with the built-in machine profile";
  return note(
    `Times are measured. Speedups are modelled for ${runtime} ${profile}. `,
    machine.cores > 0 &&
      `Past ${counted(machine.cores, "thread")} they are extrapolated, to a core for each thread but no more memory bandwidth. `,
    machine.caveat && `During this run ${machine.caveat}; threadcast calibrate does it.`,
  );
}

function footer() {
  return tag(
    "footer",
    allReports().map(
      ({ report, run }) =>
        run &&
        note(tag("strong", report), " ", tag("code", run.command_line), [
          " ",
          endingOf(run),
          run.host && ` on ${run.host}`,
          run.date && `, ${run.date}`,
        ]),
    ),
    suitability && modelSentences(suitability),
    project.redacted && note("This page is redacted: names, paths and arguments are replaced."),
    project.contains_source &&
      html(
        "p.note",
        { id: "source-notice" },
        "This page contains lines of the program's source. ",
        tag("code", "--no-source"),
        " leaves them out, and ",
        tag("code", "--redact"),
        " replaces names and paths too.",
      ),
  );
}
