// usage: node screenshot.js PAGE PICTURE [WIDTH [HEIGHT [light|dark]]]
// A height of 0 takes the whole page.

import { launch, open } from "./page.js";

const [file, path, width = "1280", height = "0", scheme] = process.argv.slice(2);
const browser = await launch();
const { page, complaints } = await open(browser, file, {
  viewport: { width: Number(width), height: Number(height) || 900 },
  colorScheme: scheme === "dark" ? "dark" : "light",
});
await page.screenshot({ path, fullPage: !Number(height) });
await browser.close();
for (const complaint of complaints) console.error(complaint);
