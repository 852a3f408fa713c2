// How far to trust the page: its diagnoses, the runs behind it, and what it gives away.

const SEVERITIES = ["error", "warning", "note"];

/** The gravest first, and each once, though several results may show it. */
function differentDiagnoses() {
  const all = allReports().flatMap((report) => report.diagnoses);
  const different = new Map(all.map((one) => [`${one.id} ${where(one)} ${one.message}`, one]));
  return [...different.values()].sort(
    (first, second) => SEVERITIES.indexOf(first.severity) - SEVERITIES.indexOf(second.severity),
  );
}

const diagnoses = differentDiagnoses();

/** @type {(diagnosis: Diagnosis) => HTMLElement} */
const severityBadge = ({ severity }) =>
  badge({ error: "bad", warning: "warn", note: "plain" }[severity], severity);

/**
 * Whether it names the site, or else points at one of its lines.
 * @param {Diagnosis} diagnosis
 * @param {Site} site
 */
function isAbout({ site: name, file, line }, site) {
  if (name !== undefined && (name !== site.name || !hasNamesake(site))) return name === site.name;
  const first = site.line ?? 0;
  return file === site.file && first <= (line ?? -1) && (line ?? 0) <= (site.last_line || first);
}

/** @type {(diagnosis: Diagnosis, ...more: Content[]) => HTMLElement} */
const diagnosisItem = (diagnosis, ...more) =>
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
    note(tag("code", `threadcast explain ${diagnosis.id}`), more),
  );

/** @param {Site} site */
function siteDiagnoses(site) {
  const items = diagnoses.filter((one) => isAbout(one, site)).map((one) => diagnosisItem(one));
  return items.length > 0 && tag("div.card.warnings", tag("ul.items", items));
}

function diagnosesSection() {
  const items = diagnoses.map((one) =>
    diagnosisItem(
      one,
      sites.filter((site) => isAbout(one, site)).map((site) => [" · ", siteLink(site)]),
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
