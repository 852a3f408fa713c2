// The plan's patch, to read and to save.

const PATCH_FILE = "threadcast.patch";

/** More lines than this are slow to draw, and nobody reads them on a page. */
const MOST_DIFF_LINES = 5000;

/**
 * Undoes the escapes of html_plan.c.
 * @type {(text: string) => Uint8Array<ArrayBuffer>}
 */
const patchBytes = (text) =>
  Uint8Array.from(
    text.replace(/%(..)/g, (_, digits) => String.fromCharCode(Number.parseInt(digits, 16))),
    (byte) => byte.charCodeAt(0),
  );

/**
 * A line of source that was added or removed can look like a file's heading, so those are known by
 * the hunk that follows them.
 * @param {string[]} lines
 */
function diffRows(lines) {
  /** @type {(i: number) => boolean} */
  const beginsFile = (i) =>
    lines[i]?.startsWith("--- ") &&
    lines[i + 1]?.startsWith("+++ ") &&
    lines[i + 2]?.startsWith("@@");
  let number = 0;
  return lines.map((text, i) => {
    const mark = beginsFile(i) || beginsFile(i - 1) ? "file" : text[0];
    if (mark === "@") number = Number(text.match(/-(\d+)/)?.[1]);
    const kind = { file: "div.file", "@": "div.hunk", "+": "div.added", "-": "div.removed" }[mark];
    return tag(
      kind ?? "div",
      tag("span.line-number", (mark === " " || mark === "-") && `${number++}`),
      tag("code", text),
    );
  });
}

/** @param {Plan} plan */
function patchCard({ diff, loops }) {
  if (!loops.length) return null;
  if (!diff?.source)
    return card(
      "patch.wide",
      "The patch",
      diff?.reason && !project.redacted
        ? note(`It is not here: ${diff.reason}.`)
        : note(
            "This page does not hold the source. ",
            tag("code", "threadcast patch"),
            " writes it.",
          ),
    );
  const bytes = patchBytes(diff.source);
  const text = readable(new TextDecoder().decode(bytes).replace(/\r\n/g, "\n"));
  const lines = text.replace(/\n$/, "").split("\n");
  const href = URL.createObjectURL(new Blob([bytes], { type: "text/x-diff" }));
  return card(
    "patch.wide",
    ["The patch ", html("a.link", { href, download: PATCH_FILE }, `Save ${PATCH_FILE}`)],
    listing("The patch", diffRows(lines.slice(0, MOST_DIFF_LINES))),
    lines.length > MOST_DIFF_LINES &&
      note(`The saved file has ${counted(lines.length - MOST_DIFF_LINES, "more line")}.`),
    note(
      "Apply it where its paths start, with ",
      tag("code", `patch -p1 --binary <${PATCH_FILE}`),
      ", and build with ",
      tag("code", "-fopenmp"),
      ".",
    ),
  );
}
