import * as engine from "./engine.js";
import type { Table } from "./types.js";
import { json, text } from "./values.js";

/** What a run starts from. It never changes. */
export class World {
  /** @internal */
  readonly held: engine.World;
  readonly description: string;
  /** What was changed or left out in reading it. Show these to whoever chose the file. */
  readonly warnings: string[];
  /** When a run ends, or `null` if it goes on until all is at rest. */
  readonly until: number | null;
  readonly table: Table;

  /** From the keys of a scenario file, with arrays and units where numbers go. */
  constructor(keys: object) {
    this.held =
      keys instanceof engine.World ? keys : engine.World.of_text("scenario.json", json(keys));
    const { description, warnings, until, size, pockets } = JSON.parse(this.held.about());
    [this.description, this.warnings, this.until, this.table] = [
      description,
      warnings,
      until,
      { size, pockets },
    ];
  }

  /** Reads the text of a scenario in TOML or JSON, a map, or extended XYZ. Its file's `name` is used in messages, and tells its kind. */
  static parse(file: string, name = "scenario"): World {
    return new World(engine.World.of_text(text("name", name), text("file", file)));
  }

  /** A scenario that reads back as this world, bit for bit. */
  toToml(): string {
    return this.held.to_toml();
  }

  /** Gives its memory back at once, and not when it is collected. It cannot be used afterwards. */
  free(): void {
    this.held.free();
  }
}

/** The names of the built-in scenarios. */
export function scenarios(): string[] {
  return engine.scenarios();
}

/** A built-in scenario. */
export function load(name: string): World {
  return new World(engine.World.built_in(text("name", name)));
}
