// usage: node navigation.js
// Moves about the pages that tests/e2e/html.test wrote: between loops and sites, and through the
// browser's history.

import assert from "node:assert/strict";
import { browser, check, chooseSite, rowsOf, textOf } from "./checks.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {(page: Page, selector: string) => Promise<boolean>} */
const isOnScreen = (page, selector) =>
  page.locator(selector).evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    const toolbar = document.querySelector(".toolbar")?.getBoundingClientRect().bottom ?? 0;
    return top >= toolbar && bottom <= innerHeight;
  });

/** @type {(page: Page) => Promise<string[]>} */
const choicesOf = async (page) => [
  await page.locator("input:checked").inputValue(),
  await page.inputValue("#schedule"),
  await textOf(page, ".site h2"),
];

// In "moved", the survey was made before the annotations were put in.
for (const file of ["report", "moved"])
  await check(`loops and sites lead to each other in ${file}`, file, async (page) => {
    const loops = await rowsOf(page, "Loops");
    for (const [routine, site] of [
      ["secret_ramp", "ramp"],
      ["secret_queue", "queue"],
      ["secret_recurrence", "chain"],
    ])
      assert.equal(loops.find(([name]) => name === routine)?.[2], site);
    assert.match(loops.find(([name]) => name === "work")?.[2] ?? "", /^inside /);

    await page.locator(".loops tr", { hasText: "secret_queue" }).getByRole("button").click();
    assert.equal(await textOf(page, ".site h2"), "queue");
    assert.ok(await isOnScreen(page, ".site h2"));

    await page.getByRole("button", { name: "Collapse all" }).click();
    await page
      .locator(".site")
      .getByRole("button", { name: /^loop at/ })
      .click();
    assert.ok(await isOnScreen(page, ".flame .marked"));
    assert.match(await textOf(page, ".caption"), /is in site queue\.$/);
    assert.match(await textOf(page, '.loops tr:has([aria-current="true"])'), /^secret_queue/);
    assert.ok(await page.locator(".tree .marked").isVisible());

    await page.getByRole("button", { name: "Show all" }).click();
    await page.locator(".flame .has-site").first().click();
    const name = await textOf(page, ".caption button");
    await page.click(".caption button");
    assert.equal(await textOf(page, ".site h2"), name);

    await page.getByRole("button", { name: "Expand all" }).click();
    await page.locator(".tree").getByRole("button", { name: "chain" }).first().click();
    assert.equal(await textOf(page, ".site h2"), "chain");
  });

await check("a loop with no site says so", "uneven", async (page) => {
  const loop = (await rowsOf(page, "Loops")).find(([name]) => name === "outside");
  assert.equal(loop?.[2], "no site");
  await page
    .locator(".flame")
    .getByRole("button", { name: `loop at ${loop?.[1]}` })
    .click();
  assert.match(await textOf(page, ".caption"), /has no site/);
});

for (const width of [400, 900, 1400])
  await check(
    `at ${width} px the toolbar's controls leave the page where it is`,
    "report",
    async (page) => {
      await page.locator(".speedup").evaluate((card) => card.scrollIntoView());
      const position = () => page.evaluate(() => scrollY);
      /** A click of Playwright's own would scroll first. @type {(selector: string) => Promise<void>} */
      const press = async (selector) => {
        const { x = 0, y = 0 } = (await page.locator(selector).boundingBox()) ?? {};
        await page.mouse.click(x + 5, y + 5);
      };
      const before = await position();
      await press("#schedule");
      await page.keyboard.press("Escape");
      assert.equal(await position(), before);
      await page.keyboard.press("Shift+Tab");
      assert.equal(await position(), before);
      const top = async () => (await page.locator("#site").boundingBox())?.y ?? Number.NaN;
      const shown = await top();
      await page.keyboard.press("ArrowRight");
      assert.match(await textOf(page, "h1"), /on 16 threads/);
      assert.ok(Math.abs((await top()) - shown) < 2, `${shown} became ${await top()}`);
    },
    { viewport: { width, height: 800 } },
  );

await check("Reload, Back and Forward keep the choices", "report", async (page) => {
  const opening = await choicesOf(page);
  const name = "</script><b onclick=secret()>&amp;@DATA@";
  await page.getByRole("radio", { name: "32" }).check();
  await page.selectOption("#schedule", "dynamic,16");
  await chooseSite(page, name);
  await page.getByRole("link", { name: "Survey" }).click();
  await page.reload();
  assert.deepEqual(await choicesOf(page), ["32", "dynamic,16", name]);
  await page.goBack();
  await page.goBack();
  assert.deepEqual(await choicesOf(page), ["32", "dynamic,16", opening[2]]);
  await page.goBack();
  await page.goBack();
  assert.deepEqual(await choicesOf(page), opening);
  await page.goForward();
  assert.deepEqual(await choicesOf(page), ["32", ...opening.slice(1)]);
});

await check(
  "an address that names what the page lacks opens it as usual",
  "report",
  async (page) => {
    const opening = await choicesOf(page);
    await page.goto(`${page.url()}?threads=7&schedule=%&site=ramps`);
    assert.deepEqual(await choicesOf(page), opening);
  },
);

await browser.close();
