// The packed tarball, as it is installed in a project of a user's.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { carom, run, screenshot, serve, visit, WORK } from "./harness.js";

const installed = join(WORK, "node_modules/carom");

function written(name, text) {
  writeFileSync(join(WORK, name), text);
  return join(WORK, name);
}

const { CaromError, Game, load, Recording, scenarios, Simulation, World } = await import(
  written("entry.mjs", 'export * from "carom";')
);

function finished(name) {
  const sim = new Simulation(load(name));
  sim.run();
  return sim;
}

test("every scenario has the command line's digest", () => {
  assert.ok(scenarios().length > 150);
  for (const name of scenarios()) {
    const sim = finished(name);
    assert.equal(sim.digest, run(name).digest, name);
    sim.free();
  }
});

test("stepping, looking ahead and restoring leave the bits alone", () => {
  const sim = new Simulation(load("break"));
  const ahead = sim.stateAt(1);
  assert.ok(ahead.positions instanceof Float64Array && ahead.positions.length === 48);
  assert.equal(sim.step().kind, "ball_ball");
  sim.run(1);
  assert.deepEqual(sim.state.positions, ahead.positions);
  const restored = Simulation.restore(sim.save());
  restored.run();
  assert.equal(restored.digest, run("break").digest);
});

test("recordings pass to and from the command line", () => {
  const { digest } = run("break", "--record", "theirs.carom");
  assert.equal(new Recording(readFileSync(join(WORK, "theirs.carom"))).digestAt(), digest);
  assert.match(
    carom("diff", "theirs.carom", written("ours.carom", finished("break").record())),
    /same|identical/i,
  );
});

test("a batch gives what its shots give one by one", () => {
  const start = new Simulation(
    new World({ table: { preset: "american-9ft" }, ball: [{ id: "cue", position: [0.6, 0.6] }] }),
  );
  const strikes = [1, 2, 3].map((speed) => ({ speed, aim: 0.3 }));
  const { positions } = start.batch("cue", strikes);
  const each = strikes.flatMap((strike) => {
    const shot = start.copy();
    shot.strike("cue", strike);
    shot.run();
    return [...shot.state.positions];
  });
  assert.deepEqual([...positions], each);
});

test("what is refused throws the loader's message, and changes nothing", () => {
  const text = "[[ball]]\nposition = [0, 0]\nradus = 1\n";
  written("bad.toml", text);
  assert.throws(
    () => World.parse(text, "bad.toml"),
    (error) => {
      assert.throws(
        () => carom("run", "bad.toml"),
        ({ stderr }) => stderr.includes(error.message),
      );
      return error instanceof CaromError && error.line === 3;
    },
  );
  const sim = new Simulation(load("break"));
  const before = sim.digest;
  for (const [mistake, cause] of [
    [() => load("brek"), /did you mean `break`/],
    [() => sim.strike("cue", { speed: NaN }), /finite/],
    [() => sim.strike("cue", { speed: 1, aimm: 0 }), /aim/],
    [() => sim.strike("nobody", { speed: 1 }), /nobody/],
    [() => sim.stateAt("soon"), /must be a number/],
    [() => Simulation.restore(new Uint8Array(9)), /./],
    [() => new Recording(new Uint8Array(9)), /recording/],
    [() => new Game("darts"), /darts/],
  ]) {
    assert.throws(mistake, (error) => error instanceof CaromError && cause.test(error.message));
  }
  assert.equal(sim.digest, before);
});

test("the README's examples run, and pass the type checker", () => {
  const examples = [
    ...readFileSync(join(installed, "README.md"), "utf8").matchAll(/```js\n(.*?)```/gs),
  ];
  assert.ok(examples.length >= 2);
  const tsc = new URL("../node_modules/.bin/tsc", import.meta.url).pathname;
  for (const [, code] of examples) {
    assert.notEqual(
      execFileSync(process.execPath, [written("example.mjs", code)], { encoding: "utf8" }),
      "",
    );
    execFileSync(
      tsc,
      ["--noEmit", "--strict", "--module", "nodenext", written("example.mts", code)],
      { cwd: WORK, stdio: "inherit" },
    );
  }
});

test("a break has the same digest in a page and in a worker", async (t) => {
  const imports = 'import { load, Simulation } from "./node_modules/carom/dist/index.js";';
  written(
    "worker.js",
    `${imports} const sim = new Simulation(load("break")); sim.run(); export default sim.digest; postMessage(sim.digest);`,
  );
  written("blank.html", '<link rel="icon" href="data:,">');
  const page = await visit(t, `${await serve(WORK)}blank.html`);
  const digests = await page.evaluate(async () => [
    (await import("./worker.js")).default,
    await new Promise(
      (resolve) =>
        (new Worker("worker.js", { type: "module" }).onmessage = ({ data }) => resolve(data)),
    ),
  ]);
  assert.deepEqual(digests, Array(2).fill(run("break").digest));
});

test("the example's two peers stay in lockstep", async (t) => {
  const page = await visit(t, `${await serve(installed)}example/index.html`);
  await page.getByText("Shots: 0").last().waitFor();
  await page
    .locator("canvas")
    .first()
    .click({ position: { x: 480, y: 152 } });
  await page.getByText("Shots: 1").nth(1).waitFor();
  const [first, second] = (await page.locator("output").allTextContents()).map(
    (line) => line.split("table.")[1],
  );
  assert.match(first, /Digest \w{16}/);
  assert.equal(first, second);
  await screenshot(page, "lockstep");
});

test("a run's own page plays and scrubs", async (t) => {
  carom("render", "break", "--output", "player.html");
  const page = await visit(t, `${await serve(WORK)}player.html`);
  const picture = () => page.locator("#picture svg").innerHTML();
  const end = await picture();
  await page.getByLabel("Time").fill("0");
  const start = await picture();
  assert.notEqual(start, end);
  await page.getByText("Play", { exact: true }).click();
  await page.waitForFunction(() => document.getElementById("scrubber").valueAsNumber > 10);
  assert.notEqual(await picture(), start);
  await screenshot(page, "player");
});
