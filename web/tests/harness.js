// What the tests share: the command line, a server on localhost, and pages in headless Chromium. .ci/web runs them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";
import sirv from "sirv";

/** The program, a folder outside the checkout in which the package is installed, and one for screenshots. */
export const { CAROM, WORK, SCREENSHOTS } = process.env;

export const DESKTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

export function carom(...words) {
  return execFileSync(CAROM, words, {
    cwd: WORK,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: "pipe",
  });
}

/** The final state of `carom run`. */
export function run(...words) {
  return JSON.parse(carom("run", ...words, "--json"));
}

/** Serves a folder under a path that is not the root, and returns its address. */
export async function serve(folder) {
  const [path, files] = ["/some/where/", sirv(folder, { dev: true })];
  const server = createServer((request, response) => {
    if (!request.url.startsWith(path)) return response.writeHead(404).end();
    request.url = request.url.slice(path.length - 1);
    files(request, response);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}${path}`;
}

const browser = await chromium.launch({
  executablePath: "/usr/bin/chromium",
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
after(() => browser.close());

/** A page with nothing stored. The test fails if it logs an error, or asks for anything from another origin. */
export async function visit(test, address, device = DESKTOP, prepare = () => {}) {
  const context = await browser.newContext(device);
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(90_000);
  page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => dialog.accept());
  // Chromium hands over its file chooser only some time after the first listener asks, which a quick key can beat.
  page.on("filechooser", () => {});
  await page.route(
    (url) => url.origin !== new URL(address).origin,
    (route) => {
      faults.push(route.request().url());
      return route.abort();
    },
  );
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.addInitScript(prepare);
  await page.goto(address);
  return page;
}

export function screenshot(page, name) {
  return page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), caret: "initial" });
}
