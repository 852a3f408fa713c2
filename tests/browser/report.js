// usage: node report.js
// Uses the pages that tests/e2e/html.test wrote in the current directory, as a reader would, and
// compares what they show with the JSON reports.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { assertShows, browser, check, chooseSite, json, rowsOf, textOf } from "./checks.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {Suitability} */
const best = json("best");

/** @type {(page: Page) => Promise<string[]>} */
const lanesOf = (page) => page.locator(".lane title").allTextContents();

/** @type {(lane: string, state: string) => number} */
const percentOf = (lane, state) => Number(lane.match(`${state} (\\d+)%`)?.[1] ?? 0);

/**
 * @param {Page} page
 * @param {Suitability} report
 */
async function assertAgrees(page, report) {
  for (const [count, gain] of report.program.predictions.entries()) {
    await page.getByRole("radio", { name: `${gain.threads}`, exact: true }).check();
    if (gain.speedup > 1) assertShows(await textOf(page, "h1 em"), gain.speedup);
    const rows = await rowsOf(page, "Sites");
    assert.equal(rows.length, report.sites.length);
    for (const [i, site] of report.sites.entries()) {
      const [name, , share, speedup, range, schedule] = rows[i];
      const prediction = site.predictions[count];
      assert.deepEqual([name, schedule], [site.name, prediction.schedule]);
      assertShows(speedup, prediction.speedup);
      assertShows(range, prediction.low);
      assertShows(range.split(" to ")[1], prediction.high);
      if (site.share > 0.01) assertShows(share, 100 * site.share);
      assert.equal(rows[i].at(-1) === "thread it", prediction.advice === "thread");
    }
  }
}

await check("it opens with the answer", "report", async (page) => {
  const gain = best.program.predictions.find(({ threads }) => threads === 8);
  assert.match(await textOf(page, "h1"), /^Threading .* faster on 8 threads\.$/);
  assertShows(await textOf(page, "h1 em"), gain?.speedup ?? 0);
  assert.match(await textOf(page, ".to-thread"), /ramp/);
  assert.match(await textOf(page, ".blockers"), /queuelocks/);
});

await check("its headline is the text report's, to the digit", "report", async (page) => {
  const text = readFileSync("best.txt", "utf8").replace(/\s+/g, " ");
  const [, sentence, range, assurance] = text.match(/^(.*?) \((.*?)\)\. (.*?\.) /) ?? [];
  assert.equal((await textOf(page, "h1")).replace("×", "x"), `${sentence}.`);
  const lead = (await textOf(page, ".lead")).replaceAll("×", "x");
  assert.ok(lead.includes(range) && lead.endsWith(assurance), lead);
});

for (const schedule of ["best", "static", "static,1", "dynamic", "dynamic,16", "guided", "tasks"])
  await check(`every figure for ${schedule} is the JSON's`, "report", async (page) => {
    if (schedule !== "best") await page.selectOption("#schedule", schedule);
    await assertAgrees(page, json(schedule));
  });

await check("the options of the command are where it starts", "asked", async (page) => {
  assert.equal(await page.inputValue("#schedule"), "dynamic,7");
  assert.match(await textOf(page, "h1"), /on 100 threads/);
  assert.match(await textOf(page, ".lead"), /what if/);
  await assertAgrees(page, json("asked"));
});

await check(
  "imbalance shows in the losses, the timeline and the task times",
  "report",
  async (page) => {
    await chooseSite(page, "ramp");
    await page.locator(".schedules").getByRole("button", { name: "static", exact: true }).click();
    /** @type {Suitability} */
    const report = json("static");
    const losses = report.sites.find(({ name }) => name === "ramp")?.predictions[2].losses;
    assert.ok(losses);
    assertShows(await textOf(page, ".losses li:has(.imbalance)"), 100 * losses.imbalance);
    const idle = (await lanesOf(page)).map((lane) => percentOf(lane, "idle"));
    assert.equal(idle.length, 8);
    const lost = 100 * (losses.imbalance + losses.serial + losses["task-count"]);
    assert.ok(Math.abs(idle.reduce((sum, share) => sum + share) / 8 - lost) < 1.5, `${idle}`);
    assert.ok(idle[0] > idle[7], `${idle}`);
    assert.ok(await page.locator(".iterations path.work").isVisible());
  },
);

await check("lock waits show in the timeline", "report", async (page) => {
  await chooseSite(page, "queue");
  assert.ok((await lanesOf(page)).every((lane) => percentOf(lane, "locks") > 20));
});

await check("measured points stand beside the prediction", "report", async (page) => {
  await chooseSite(page, "ramp");
  /** @type {MeasuredSite[]} */
  const sites = json("verify").sites;
  const measured = sites.find(({ name }) => name === "ramp")?.measurements[1].measured ?? 0;
  const title = (await page.locator(".speedup .point.measured").getAttribute("title")) ?? "";
  assertShows(title.split(":")[1], measured);
  assert.equal((await rowsOf(page, "Measured speedups")).length, sites.length);
});

await check(
  "the source is the one that ran, and an unchecked site is offered no directive",
  "report",
  async (page) => {
    await chooseSite(page, "ramp");
    const line = best.sites.find(({ name }) => name === "ramp")?.line;
    const marked = await page.locator(".listing .annotates").allTextContents();
    assert.deepEqual([marked.length, marked[0]], [3, `${line}    ANNOTATE_SITE_BEGIN(ramp);`]);
    assert.match(await textOf(page, ".routines"), /work/);
    assert.ok(await page.locator("#source-notice").isVisible());
    assert.doesNotMatch(await textOf(page, ".directive"), /omp/);
    assert.match(await textOf(page, ".directive"), /threadcast dependencies/);
  },
);

await check("names and source stay text", "report", async (page) => {
  await chooseSite(page, "ramp");
  assert.match(await textOf(page, ".listing"), /<\/script><img src=/);
  const name = "</script><b onclick=secret()>&amp;@DATA@";
  await chooseSite(page, name);
  assert.equal(await textOf(page, ".site h2"), name);
  assert.match(await textOf(page, ".masthead code"), /<i>secret/);
  assert.equal(await page.locator("img, [onclick]").count(), 0);
});

await check("tables sort both ways", "report", async (page) => {
  const heading = page.locator(".choosable").getByRole("columnheader", { name: "Speedup" });
  const speedups = async () => (await rowsOf(page, "Sites")).map((row) => parseFloat(row[3]));
  const rising = (await speedups()).sort((a, b) => a - b);
  await heading.getByRole("button").click();
  assert.deepEqual(await speedups(), [...rising].reverse());
  await heading.getByRole("button").click();
  assert.deepEqual(await speedups(), rising);
  assert.equal(await heading.getAttribute("aria-sort"), "ascending");
});

await check(
  "the keyboard reaches the threads, the schedule and the sites",
  "report",
  async (page) => {
    /** @param {string} selector */
    const tabTo = async (selector) => {
      for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
        assert.ok(presses < 50, `Tab does not reach ${selector}`);
        await page.keyboard.press("Tab");
      }
    };
    await tabTo("input");
    await page.keyboard.press("ArrowRight");
    assert.match(await textOf(page, "h1"), /on 16 threads/);
    await tabTo("#schedule");
    await page.keyboard.press("ArrowDown");
    assert.match(await textOf(page, ".threads h3"), /with static$/);
    await tabTo("[data-site]");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    assert.equal(await textOf(page, ".site h2"), best.sites[2].name);
  },
);

await check("the survey's tree folds, and its flame graph zooms", "report", async (page) => {
  /** @type {Survey} */
  const survey = json("survey");
  const share = survey.functions.find(({ name }) => name === "secret_ramp")?.total_share ?? 0;
  const row = page.locator(".tree summary", { hasText: "secret_ramp" });
  assertShows((await row.locator(".meter").textContent()) ?? "", 100 * share);
  await page.locator(".tree summary", { hasText: /^main/ }).press("Enter");
  assert.ok(await row.isHidden());
  await page.getByRole("button", { name: "Expand all" }).click();
  assert.ok(await row.isVisible());
  const frame = page.locator(".flame").getByRole("button", { name: "secret_ramp" });
  const width = async () =>
    ((await frame.boundingBox())?.width ?? 0) /
    ((await page.locator(".flame").boundingBox())?.width ?? 0);
  assert.ok(Math.abs((await width()) - share) < 0.01);
  await frame.click();
  assert.ok((await width()) > 0.99);
  await page.getByRole("button", { name: "Show all" }).click();
  assert.ok(Math.abs((await width()) - share) < 0.01);
});

await check(
  "it follows a dark system, switches to light, and prints every site in light",
  "report",
  async (page) => {
    const isDark = () =>
      page.evaluate(
        () => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 99,
      );
    assert.ok(await isDark());
    await page.click("#theme");
    assert.ok(!(await isDark()));
    await page.click("#theme");
    await page.emulateMedia({ media: "print" });
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    assert.ok(!(await isDark()));
    assert.equal(await page.locator(".site").count(), best.sites.length);
  },
  { colorScheme: "dark" },
);

await check(
  "at 400 px nothing sticks out",
  "report",
  async (page) => {
    for (const site of best.sites) {
      await chooseSite(page, site.name);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 400);
    }
    const table = page.locator(".choosable .scroll");
    assert.ok(await table.evaluate((box) => box.scrollWidth <= box.clientWidth));
  },
  { viewport: { width: 400, height: 800 } },
);

await check(
  "at 400 px what blocks the gain is on the first screen",
  "report",
  async (page) => {
    const box = await page.locator(".blockers li").first().boundingBox();
    assert.ok(box && box.y + box.height < 667, JSON.stringify(box));
  },
  { viewport: { width: 400, height: 667 } },
);

await check(
  "at 900 px the table keeps the limits and the verdicts",
  "report",
  async (page) => {
    for (const name of ["Limited by", "Dependences"])
      assert.ok(await page.locator(".choosable").getByRole("columnheader", { name }).isVisible());
  },
  { viewport: { width: 900, height: 800 } },
);

await check("a blocker's loss is all that its threads lose", "report", async (page) => {
  await page.getByRole("radio", { name: "64" }).check();
  const blockers = await page.locator(".blockers li", { hasText: "is lost" }).all();
  assert.ok(blockers.length > 0);
  for (const blocker of blockers) {
    const name = await blocker.getByRole("button").textContent();
    const losses = best.sites.find((site) => site.name === name)?.predictions[5].losses ?? {};
    const lost = Object.values(losses).reduce((sum, share) => sum + share, 0);
    const shown = Number.parseFloat((await blocker.locator(".note").textContent()) ?? "");
    assert.ok(Math.abs(shown - 100 * lost) < 0.6, `${shown}% is not ${lost}`);
  }
});

await check("a best schedule that is not the highest has its reason", "report", async (page) => {
  for (const { threads } of best.program.predictions) {
    await page.getByRole("radio", { name: `${threads}`, exact: true }).check();
    for (const site of best.sites) {
      await chooseSite(page, site.name);
      const speedups = (await rowsOf(page, "Schedules")).map((row) => Number.parseFloat(row[1]));
      const explains = /but .* is chosen: /.test(await textOf(page, ".schedules"));
      assert.equal(explains, speedups[0] < Math.max(...speedups), `${speedups}`);
    }
  }
});

await check("a site shows its own warnings, and no other's", "uneven", async (page) => {
  await chooseSite(page, "careless");
  assert.match(await textOf(page, ".warnings"), /explain unmatched-end/);
  await chooseSite(page, "spiked");
  assert.equal(await page.locator(".warnings", { hasText: "unmatched-end" }).count(), 0);
  await page.locator("#diagnoses li", { hasText: "unmatched-end" }).getByRole("button").click();
  assert.equal(await textOf(page, ".site h2"), "careless");
});

await check("a spike is marked at the top of the task times", "uneven", async (page) => {
  await chooseSite(page, "spiked");
  assert.ok(await page.locator(".iterations .cut").first().isVisible());
  assert.match(await textOf(page, ".iterations"), /the top\. The longest task takes \d/);
});

await check("a function has one self time", "report", async (page) => {
  const listed = (await rowsOf(page, "Functions")).find(([name]) => name === "secret_ramp");
  const selves = await page
    .locator(".tree .row", { hasText: /^work/ })
    .locator(".self")
    .allTextContents();
  const sum = selves.reduce((all, text) => all + Number.parseFloat(text), 0);
  const work = (await rowsOf(page, "Functions")).find(([name]) => name === "work")?.[2] ?? "";
  assert.ok(sum > 0 && Math.abs(sum - Number.parseFloat(work)) < 10, `${selves} against ${work}`);
  const row = page.locator(".tree summary", { hasText: "secret_ramp" });
  assert.equal(await row.locator(".self").textContent(), listed?.[2]);
});

await check("a redacted page has the same figures", "redacted", async (page) => {
  const speedups = (await rowsOf(page, "Sites")).map((row) => row[3]);
  for (const [i, site] of best.sites.entries())
    assertShows(speedups[i], site.predictions[2].speedup);
  assert.equal((await lanesOf(page)).length, 8);
  assert.equal(await page.locator(".speedup .point.measured").count(), 1);
  assert.equal(await page.locator(".listing, #source-notice").count(), 0);
  assert.match(await textOf(page, "footer"), /redacted/);
});

await check("a survey alone says what to annotate", "survey", async (page) => {
  assert.match(await textOf(page, "h1"), /under the loop at work\.h:\d+/);
  assert.match(await textOf(page, "#survey"), /ANNOTATE_SITE_BEGIN/);
  assert.equal(await page.locator(".controls").count(), 0);
});

if (existsSync("checked.html")) {
  await check(
    "a dependence blocks its site, and is marked in the source",
    "checked",
    async (page) => {
      await assertAgrees(page, json("checked"));
      assert.match(await textOf(page, ".blockers"), /chaindependent.*secret_chain/);
      const lead = await textOf(page, ".lead");
      assert.match(lead, /leaves out 1 site, with \d+% of the run, whose tasks depend/);
      assert.doesNotMatch(lead, /No dependence/);
      await page.locator(".blockers").getByRole("button", { name: "chain" }).click();
      assert.match(
        await textOf(page, ".source .depends"),
        /secret_chain\[i - 1\].*reads secret_chain/,
      );
      assert.equal(await page.locator(".directive pre, #dependences").count(), 0);
    },
  );

  await check(
    "a checked directive has its clauses, and the schedule on show",
    "checked",
    async (page) => {
      await chooseSite(page, "ramp");
      for (const schedule of ["static", "static,1", "dynamic", "dynamic,16", "guided"]) {
        await page.selectOption("#schedule", schedule);
        assert.equal(
          await textOf(page, ".directive pre"),
          `#pragma omp parallel for reduction(+:total) schedule(${schedule})`,
        );
      }
      await page.locator(".directive").getByRole("button", { name: "Copy" }).click();
      await page.getByText("Copied").waitFor();
      assert.equal(
        await page.evaluate(() => navigator.clipboard.readText()),
        `${await textOf(page, ".directive pre")}\n`,
      );
    },
    { permissions: ["clipboard-read", "clipboard-write"] },
  );

  await check("a check with no prediction is shown by itself", "check-alone", async (page) => {
    assert.match(await textOf(page, "h1"), /^1 of 4 sites/);
    assert.match(await textOf(page, "#dependences"), /reduction\(\+:total\)/);
  });
}

await check("an MPI launch shows its ranks", "ranks", async (page) => {
  await assertAgrees(page, json("ranks"));
  assert.deepEqual(
    (await rowsOf(page, "Ranks")).map(([rank]) => rank),
    ["0", "1"],
  );
});

if (existsSync("itt.html"))
  await check("ITT tasks stand beside the survey", "itt", async (page) => {
    /** @type {{tasks: IttTask[], frames: IttFrames[]}} */
    const { tasks, frames } = json("itt");
    assert.ok(tasks.length > 0);
    assert.deepEqual(
      (await rowsOf(page, "Tasks")).map((row) => Number(row[2].replaceAll(",", ""))),
      tasks.map(({ count }) => count),
    );
    assert.equal((await rowsOf(page, "Frames")).length, frames.length);
  });

await check("an empty project names its cause", "empty", async (page) => {
  assert.equal(await textOf(page, "h1"), "There is no result.");
  assert.match(await textOf(page, "#diagnoses"), /not-collected/);
});

await check("annotations are listed", "annotations", async (page) => {
  assert.equal((await rowsOf(page, "Annotations")).length, json("annotations").annotations.length);
});

await check("the last of 200 sites is drawn like the first", "many", async (page) => {
  const rows = await rowsOf(page, "Sites");
  assert.equal(rows.length, 200);
  await chooseSite(page, rows[199][0]);
  assert.equal((await lanesOf(page)).length, 8);
});

await check("200 sites compare schedules on the opening thread count", "many", async (page) => {
  /** @type {Suitability} */
  const report = json("many-guided");
  await page.selectOption("#schedule", "guided");
  for (const [i, row] of (await rowsOf(page, "Sites")).entries())
    assertShows(row[3], report.sites[i].predictions[0].speedup);
  await page.getByRole("radio", { name: "16" }).check();
  assert.equal(await page.inputValue("#schedule"), "best for each site");
  assert.equal(await page.locator("#schedule option:enabled").count(), 1);
  assert.match(await textOf(page, ".schedules"), /only on 8 threads\. --threads 16 /);
});

await browser.close();
