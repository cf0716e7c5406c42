// Has the tool write a page, and opens it in a headless Chromium.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const tool = resolve(process.env.PATHFIND ?? "build/pathfind");
const scratch = mkdtempSync(join(tmpdir(), "pathfind-page-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/**
 * Checks the files, and gives the page's address.
 * @param {Record<string, string>} files
 * @param {string[]} options
 */
export function report(files, ...options) {
  const folder = mkdtempSync(join(scratch, "game-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const done = spawnSync(tool, ["check", ".", "--report", "report.html", ...options], {
    cwd: folder,
  });
  if (done.error || done.stderr.length) throw done.error ?? new Error(`${done.stderr}`);
  return pathToFileURL(join(folder, "report.html")).href;
}

export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((each) => join(each, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("put chromium on the PATH, or set CHROMIUM to a browser");
  return chromium.launch({ executablePath });
}

/**
 * Waits until the page shows its address, and has painted that.
 * @param {Page} page
 */
export async function settle(page) {
  const frame = () => page.evaluate(() => new Promise(requestAnimationFrame));
  await frame();
  await page.waitForSelector("body[aria-busy=false]");
  await frame();
  await frame();
}
