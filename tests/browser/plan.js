// usage: node plan.js
// Reads and saves the plans on the pages that tests/e2e/html.test wrote, if it could check them.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { assertShows, browser, check, chooseSite, json, rowsOf, textOf } from "./checks.js";

async function checkPatches() {
  for (const file of ["checked", "tried"])
    await check(`the ${file} patch is shown, and saved byte for byte`, file, async (page) => {
      const patch = readFileSync(`${file}.patch`);
      const added = patch.toString().match(/^\+(?!\+\+ b\/)[^\r\n]*/gm);
      assert.deepEqual(await page.locator(".patch .added").allTextContents(), added);
      const saving = page.waitForEvent("download");
      await page.getByRole("link", { name: "Save" }).click();
      const saved = await saving;
      assert.equal(saved.suggestedFilename(), "threadcast.patch");
      assert.deepEqual(readFileSync(await saved.path()), patch);
    });

  for (const kind of ["checked", "tried"])
    for (const file of [`${kind}-no-source`, `${kind}-redacted`])
      await check(`the ${file} page has the plan but no patch`, file, async (page) => {
        assert.ok((await rowsOf(page, "Threaded loops")).length > 0);
        assert.equal(await page.locator(".listing, [download], #source-notice").count(), 0);
        assert.match(await textOf(page, ".patch"), /threadcast patch/);
      });

  await check("a patch that no longer fits is not offered", "edited", async (page) => {
    assert.match(await textOf(page, ".patch"), /shapes\.c has changed/);
  });
}

async function checkTriedPlans() {
  /** @type {Plan} */
  const plan = json("tried");
  const [loop] = plan.loops;

  for (const file of ["tried", "tried-redacted"])
    await check(`the ${file} page has measured beside predicted`, file, async (page) => {
      /** @type {Suitability} */
      const { sites } = json("tried-predicted");
      assert.match(await textOf(page, "h1"), /^The patch threads .* 2\.5× faster on 3 threads\.$/);
      const [[, where, , measured, predicted]] = await rowsOf(page, "Threaded loops");
      assert.equal(measured, "2.75×");
      assertShows(
        predicted,
        sites.find(({ name }) => name === loop.name)?.predictions[0].speedup ?? 0,
      );
      await page.locator("#plan tbody").getByRole("button").first().click();
      assert.equal(await textOf(page, ".site > header .place"), where);
      assert.equal(await textOf(page, ".site > header .badge"), "in the patch");
      assert.match((await page.getAttribute(".point.measured", "title")) ?? "", /3 threads: 2\.75/);
      await page
        .locator(".site")
        .getByRole("button", { name: /^loop at/ })
        .click();
      assert.match(await textOf(page, ".caption"), new RegExp(`:${loop.line} is in site`));
    });

  await check("the sites of a tried plan agree with it", "tried", async (page) => {
    await chooseSite(page, loop.name);
    assert.equal(await textOf(page, ".directive pre"), loop.directive);
    assert.doesNotMatch(await textOf(page, "#sites"), /not checked|threadcast dependencies/);
    assert.match(await textOf(page, ".left"), /relax_\d+.*It is dependent/);
  });

  await check(
    "a loop around a threaded one counts only what stays serial",
    "tried",
    async (page) => {
      const shares = await page.locator(".blockers li strong:last-child").allTextContents();
      const sum = shares.reduce((all, text) => all + (Number.parseFloat(text) || 0), 0);
      assert.ok(shares.length > 0 && sum <= 103 - 100 * (loop.share ?? 0), `${shares}`);
    },
  );

  await check("a plan from one core claims no measurement", "one-core", async (page) => {
    assert.match(await textOf(page, "h1"), /^The patch threads \d+ loops?\.$/);
    assert.match(await textOf(page, ".lead"), /could not be measured.*predicted/);
    assert.doesNotMatch(await textOf(page, "#plan thead"), /Measured/);
  });
}

if (existsSync("checked.html")) {
  await checkPatches();
  await checkTriedPlans();
}
await browser.close();
