// usage: node load_time.js PAGE
// Prints the median milliseconds from navigation to the first drawn frame, and for a switch of threads.

import { launch, open } from "./page.js";

/** @type {(values: number[]) => string} */
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1].toFixed(0);

const browser = await launch();
const loads = [];
const switches = [];
for (let round = 0; round < 5; round++) {
  const { page } = await open(browser, process.argv[2]);
  const [load, change] = await page.evaluate(async () => {
    const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    await drawn();
    const loaded = performance.now();
    document.querySelector("input")?.click();
    await drawn();
    return [loaded, performance.now() - loaded];
  });
  loads.push(load);
  switches.push(change);
  await page.close();
}
await browser.close();
console.log(median(loads), median(switches));
