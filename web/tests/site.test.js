// The built site, driven as a user would. The page's line for screen readers says what the canvas shows.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import { DESKTOP, PHONE, run, screenshot, serve, visit, WORK } from "./harness.js";

const site = await serve(new URL("../dist", import.meta.url).pathname);

/** What a user does for each job: keys to press, and places to click or tap. */
const DEVICES = {
  desktop: {
    device: DESKTOP,
    next: ["ArrowRight"],
    back: [[66, 701]],
    aim: [[900, 250]],
    strike: [[165, 57]],
    draw: [
      [640, 18],
      [560, 400],
    ],
    download: ["Control+s"],
    open: ["Control+o"],
    share: ["l"],
  },
  phone: {
    device: PHONE,
    next: [[155, 741]],
    back: [[66, 741]],
    aim: [[290, 200]],
    strike: [[236, 479]],
    draw: [
      [195, 18],
      [180, 270],
    ],
    download: [
      [68, 18],
      [90, 210],
    ],
    open: [
      [68, 18],
      [85, 174],
    ],
    share: [
      [68, 18],
      [150, 482],
    ],
  },
};

function frames(page, count) {
  return page.evaluate(async (left) => {
    while (left--) await new Promise(requestAnimationFrame);
  }, count);
}

async function act(page, steps) {
  const isPhone = page.viewportSize().width === PHONE.viewport.width;
  for (const step of steps) {
    if (typeof step === "string") await page.keyboard.press(step);
    else if (isPhone) await page.touchscreen.tap(...step);
    else await page.mouse.click(...step);
    await frames(page, 5);
  }
}

/** Waits until the status matches, and returns it. */
async function status(page, hasText) {
  const line = page.locator("#status", { hasText });
  await line
    .waitFor({ state: "attached" })
    .catch(async () => assert.match(await page.locator("#status").textContent(), hasText));
  return line.textContent();
}

async function downloaded(page, steps, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), act(page, steps)]);
  await download.saveAs(join(WORK, name));
  return readFileSync(join(WORK, name), "utf8");
}

for (const [name, { device, ...does }] of Object.entries(DEVICES)) {
  test(`${name}: step through a break and back, then share the instant`, async (t) => {
    const page = await visit(t, `${site}#event=30&scene=break`, device);
    const before = await status(page, /event 30,/);
    await act(page, [...does.next, ...does.next]);
    const after = await status(page, /event 32,/);
    await screenshot(page, `${name}-break`);
    await act(page, does.share);
    await page.waitForURL(/#event=32&scene=break/);
    const link = page.url();
    await act(page, ["Escape", ...does.back, ...does.back]);
    assert.equal(await status(page, /event 30,/), before);
    assert.equal(await status(await visit(t, link, device), /Digest/), after);
  });

  test(`${name}: aim and play a shot`, async (t) => {
    const page = await visit(t, `${site}#game=9-ball&against=person`, device);
    await status(page, /0 shots played/);
    await act(page, does.aim);
    await screenshot(page, `${name}-aim`);
    await act(page, [...does.strike, "5"]);
    await status(page, /1 shots? played/);
    await screenshot(page, `${name}-game`);
    const game = await downloaded(page, does.download, `${name}.game`);
    assert.ok(Math.abs(/"aim": ?([-\d.e]+)/.exec(game)[1]) > 0.05, "it was not aimed");
  });

  test(`${name}: draw, reload, share and download a scene`, async (t) => {
    const page = await visit(t, `${site}#time=1&scene=break`, device);
    const plain = await status(page, /at 1.0 s/);
    await act(page, does.draw);
    await page.waitForURL(/file=/);
    const drawn = await status(page, /at 1.0 s/);
    assert.notEqual(drawn, plain);
    await screenshot(page, `${name}-drawn`);
    await act(page, [...does.share, "Escape"]);
    await page.waitForURL(/time=1.0&file=/);
    assert.equal(await status(await visit(t, page.url(), device), /Digest/), drawn);
    await page.reload();
    await status(page, /Digest/);
    assert.match(
      await downloaded(page, does.download, `${name}.toml`),
      /# The cue ball starts with/,
    );
    const { balls, digest } = run(`${name}.toml`, "--until", "1");
    assert.equal(balls.length, 17);
    assert.ok(drawn.includes(digest));
  });

  test(`${name}: upload a recording`, async (t) => {
    const { digest } = run("masse", "--record", `${name}.carom`);
    const page = await visit(t, `${site}#time=0&scene=break`, device);
    await status(page, /Digest/);
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), act(page, does.open)]);
    await chooser.setFiles(join(WORK, `${name}.carom`));
    await status(page, new RegExp(`^${name}: `));
    await act(page, ["5"]);
    await status(page, new RegExp(digest));
    await screenshot(page, `${name}-recording`);
  });
}

test("a dropped file opens", async (t) => {
  const page = await visit(t, `${site}#time=0&scene=break`);
  await status(page, /Digest/);
  const dataTransfer = await page.evaluateHandle((text) => {
    const dragged = new DataTransfer();
    dragged.items.add(new File([text], "dropped.toml"));
    return dragged;
  }, "ball = [{ position = [1, 1] }]");
  await page.dispatchEvent("#inspector", "drop", { dataTransfer });
  await status(page, /^dropped: /);
});

test("two fingers zoom, and one orbits", async (t) => {
  const page = await visit(t, `${site}#time=0&scene=break`, PHONE);
  await status(page, /Digest/);
  const screen = await page.context().newCDPSession(page);
  const clip = { x: 0, y: 100, width: 390, height: 300 };
  for (const fingers of [(by) => [195 - by, 195 + by], (by) => [40 + by]]) {
    const before = await page.screenshot({ clip });
    for (const [type, by] of [
      ["touchStart", 20],
      ["touchMove", 40],
      ["touchMove", 60],
      ["touchMove", 90],
      ["touchEnd"],
    ]) {
      const touchPoints = by ? fingers(by).map((x, id) => ({ x, y: 130, id })) : [];
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
      await frames(page, 2);
    }
    assert.ok(!before.equals(await page.screenshot({ clip })));
  }
  await screenshot(page, "phone-zoomed");
});

test("a bad link is refused with its cause, and its text stays text", async (t) => {
  const page = await visit(t, `${site}#file=AAAA`);
  await status(page, /damaged or cut short/);
  const bomb = deflateSync(`big.toml\n${"#".repeat(9 << 20)}`).toString("base64url");
  for (const [link, cause] of [
    [`file=${bomb}`, /limit of 8 MiB/],
    ["scene=<img/src=x>", /built-in scenario, not .*img/],
  ]) {
    await act(page, ["Escape"]);
    await page.goto(`${site}#${link}`);
    await status(page, cause);
  }
  assert.equal(await page.locator("img").count(), 0);
});

test("the tab answers during a long seek", async (t) => {
  const page = await visit(t, `${site}#time=1e6&scene=gas`);
  await status(page, /^gas: /);
  await page.goto(`${site}#time=0&scene=break`);
  await status(page, /^break: event 0/);
});

test("without WebGL2 it says so", async (t) => {
  const page = await visit(
    t,
    site,
    PHONE,
    () => (HTMLCanvasElement.prototype.getContext = () => null),
  );
  await page.getByText("Carom needs WebGL2").waitFor();
  await screenshot(page, "no-webgl");
});
