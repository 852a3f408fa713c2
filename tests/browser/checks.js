// What the checks of a page share. Each prints a line, as those of common.sh do.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { launch, open } from "./page.js";

/** @typedef {import("playwright-core").Page} Page */

export const browser = await launch();

/** @type {(name: string) => any} */
export const json = (name) => JSON.parse(readFileSync(`${name}.json`, "utf8"));

/**
 * Any console message, exception or request fails the check too.
 * @param {string} description
 * @param {string} file
 * @param {(page: Page) => Promise<unknown>} use
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function check(description, file, use, options) {
  const { page, complaints } = await open(browser, `${file}.html`, options);
  try {
    await use(page);
    assert.deepEqual(complaints, []);
    console.log(`ok: ${description}`);
  } catch (error) {
    console.error(error, complaints);
    console.log(`FAILED: ${description}`);
  }
  await page.close();
}

/**
 * The first number of the text is `value`, to the digits that are shown.
 * @param {string} text
 * @param {number} value
 */
export function assertShows(text, value) {
  const [shown, decimals = ""] = text.match(/\d+(?:\.(\d+))?/) ?? ["NaN"];
  const step = 10 ** -decimals.length;
  assert.ok(Math.abs(Number(shown) - value) <= 0.51 * step, `'${text}' is not ${value}`);
}

/** @type {(page: Page, label: string) => Promise<string[][]>} */
export const rowsOf = (page, label) =>
  page
    .locator(`table[aria-label="${label}"] tbody tr`)
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));

/** @type {(page: Page, name: string) => Promise<void>} */
export const chooseSite = (page, name) =>
  page.locator("#sites .choosable").getByRole("button", { name, exact: true }).click();

/** @type {(page: Page, selector: string) => Promise<string>} */
export const textOf = async (page, selector) => (await page.locator(selector).textContent()) ?? "";
