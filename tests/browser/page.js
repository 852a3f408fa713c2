// Opens a report from disk in headless Chromium, and notes whatever a clean page would not do.

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** The environment's CHROMIUM is the browser's full path. */
export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM });

/**
 * @param {import("playwright-core").Browser} browser
 * @param {string} file
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function open(browser, file, options = {}) {
  const address = pathToFileURL(resolve(file)).href;
  const page = await browser.newPage({
    viewport: { width: 1280, height: 900 },
    offline: true,
    ...options,
  });
  /** @type {string[]} */
  const complaints = [];
  page.setDefaultTimeout(60000);
  page.on("console", (message) => complaints.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => complaints.push(`exception: ${error.stack}`));
  page.on("request", (request) => {
    if (request.url().split("?")[0] !== address) complaints.push(`request: ${request.url()}`);
  });
  await page.goto(address);
  return { page, complaints };
}
