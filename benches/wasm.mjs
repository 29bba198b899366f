// Times a break in the npm package beside the program, which must be a release build: node benches/wasm.mjs PROGRAM

import { execFileSync } from "node:child_process";

import { load, Simulation } from "../web/pkg/dist/node.js";

const world = load("break");
const times = Array.from({ length: 4000 }, () => {
  const began = performance.now();
  const sim = new Simulation(world);
  sim.run();
  sim.free();
  return 1000 * (performance.now() - began);
});
const wasm = times.sort((a, b) => a - b)[times.length / 2];
const [, median, unit] = /Median ([\d.]+)(\S+)/.exec(
  execFileSync(process.argv[2], ["bench", "break"], { encoding: "utf8" }),
);
const native = median * { µs: 1, ms: 1000 }[unit];
console.log(
  `A break: ${wasm.toFixed(0)} µs in wasm, ${native.toFixed(0)} µs native, ratio ${(wasm / native).toFixed(2)}`,
);
