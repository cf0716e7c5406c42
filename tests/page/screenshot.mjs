// Takes the README's picture of the page, of a generated world: node screenshot.mjs FILE
import { launch, report, settle } from "./browser.mjs";
import { island } from "./worlds.mjs";

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
await page.goto(report(island(11, 9, ["hills_8_3", "marsh_2_6"])));
await page.waitForFunction(
  "world.thumbnails.size && [...world.thumbnails.values()].every(Boolean)",
);
await settle(page);
await page.screenshot({ path: process.argv[2] });
await browser.close();
