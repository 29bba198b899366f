// Values on their way to the engine and back. The engine takes its arguments on trust, so they are checked here.

import type * as engine from "./engine.js";
import { CaromError } from "./error.js";
import type { State, Vector } from "./types.js";

function refuse(name: string, wanted: string, value: unknown): never {
  throw new CaromError(`${name} must be ${wanted}, not ${value === null ? "null" : typeof value}`);
}

export function text(name: string, value: unknown): string {
  return typeof value === "string" ? value : refuse(name, "a string", value);
}

export function number(name: string, value: unknown): number {
  return typeof value === "number" ? value : refuse(name, "a number", value);
}

export function optional(name: string, value: unknown): number | undefined {
  return value === undefined ? undefined : number(name, value);
}

export function bytes(name: string, value: unknown): Uint8Array {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (ArrayBuffer.isView(value))
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return refuse(name, "a Uint8Array or an ArrayBuffer", value);
}

/** JSON in which typed arrays are lists. A number that is not finite is refused, as JSON would lose it. */
export function json(value: unknown): string {
  return JSON.stringify(value ?? null, (key, part: unknown) => {
    if (typeof part === "number" && !Number.isFinite(part)) {
      throw new CaromError(`\`${key}\` must be a finite number, not ${part}`);
    }
    return ArrayBuffer.isView(part) ? Array.from(part as Float64Array) : part;
  });
}

/** With a z of zero if it has none. */
export function spatial(vector: Vector = [0, 0]): number[] {
  return vector.length === 2 ? [...vector, 0] : [...vector];
}

/** Reads a value of the engine's, and frees it. */
export function taken<Held extends { free(): void }, Read>(
  held: Held,
  read: (held: Held) => Read,
): Read {
  try {
    return read(held);
  } finally {
    held.free();
  }
}

export function state(rows: engine.Rows): State {
  return taken(rows, ({ time, ids, motions, positions, velocities, spins, radii }) => ({
    time,
    ids,
    motions: motions as State["motions"],
    positions,
    velocities,
    spins,
    radii,
  }));
}
