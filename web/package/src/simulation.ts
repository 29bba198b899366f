import * as engine from "./engine.js";
import { CaromError } from "./error.js";
import type { Event, Outcomes, State, Stop, Strike, Vector } from "./types.js";
import { bytes, json, number, optional, spatial, state, taken, text } from "./values.js";
import { World } from "./world.js";

/** A world in motion. It has the same bits wherever it runs, however it is stepped. */
export class Simulation {
  readonly #held: engine.Simulation;

  /** The world at time zero. */
  constructor(world: World);
  /** @internal */
  // eslint-disable-next-line @typescript-eslint/unified-signatures -- Users must not see this one.
  constructor(held: engine.Simulation);
  constructor(start: World | engine.Simulation) {
    if (start instanceof World) this.#held = new engine.Simulation(start.held);
    else if (start instanceof engine.Simulation) this.#held = start;
    else throw new CaromError('a simulation needs a World, such as load("break")');
  }

  /** The simulation that `save` gave these bytes for. It goes on bit for bit, and cannot go back before then. */
  static restore(saved: Uint8Array | ArrayBuffer): Simulation {
    return new Simulation(engine.Simulation.restore(bytes("saved", saved)));
  }

  get time(): number {
    return this.#held.time();
  }

  /** Whether nothing moves, and nothing more is going to happen. */
  get atRest(): boolean {
    return this.#held.at_rest();
  }

  /** A hash of the time and of every bit of every ball. */
  get digest(): string {
    return this.#held.digest();
  }

  /** How many events of each kind there have been. */
  get counts(): Record<string, number> {
    return JSON.parse(this.#held.counts());
  }

  /** Reasons to doubt the run so far, each with its remedy. */
  get warnings(): string[] {
    return this.#held.warnings();
  }

  /** A copy of the present. */
  get state(): State {
    return state(this.#held.state());
  }

  /** The state at any time, earlier or later. The simulation stays where it is. */
  stateAt(time: number): State {
    return state(this.#held.state_at(number("time", time)));
  }

  /** The next event. If there is none by the time `until`, or none at all, it gives `null` and the clock moves to `until`. */
  step(until?: number): Event | null {
    return JSON.parse(this.#held.step(optional("until", until)) ?? "null");
  }

  /** Runs to a time, or else to the world's end time, or else until all is at rest. */
  run(until?: number, { maxEvents }: { maxEvents?: number } = {}): Stop {
    return this.#held.run(optional("until", until), optional("maxEvents", maxEvents)) as Stop;
  }

  /** Moves either way. A command that is given after seeking back replaces all later ones. */
  seek(time: number): void {
    this.#held.seek(number("time", time));
  }

  strike(ball: string, strike: Strike): void {
    this.#held.strike(text("ball", ball), json(strike));
  }

  setVelocity(ball: string, velocity: Vector, spin?: Vector): void {
    this.#held.command(
      json({ set_velocity: { ball, velocity: spatial(velocity), spin: spatial(spin) } }),
    );
  }

  /** Puts a ball somewhere else, at rest. This also brings back one that was pocketed. */
  move(ball: string, position: Vector): void {
    this.#held.command(json({ move: { ball, position: spatial(position) } }));
  }

  /** Adds a ball, whose radius and mass are by default those of the world's first. */
  add(
    id: string,
    position: Vector,
    own: { velocity?: Vector; spin?: Vector; radius?: number; mass?: number } = {},
  ): void {
    const motion = {
      position: spatial(position),
      velocity: spatial(own.velocity),
      spin: spatial(own.spin),
    };
    this.#held.add(
      text("id", id),
      json(motion),
      optional("radius", own.radius),
      optional("mass", own.mass),
    );
  }

  remove(ball: string): void {
    this.#held.command(json({ remove: { ball } }));
  }

  /** Changes a number of `[physics]`, for one ball or for all. */
  set(parameter: string, value: number, ball?: string): void {
    this.#held.command(json({ set: { parameter, value, ball } }));
  }

  /** Plays each strike from the present, which stays as it is. A `goal` is such as `"pot 9, no scratch"`. */
  batch(ball: string, strikes: readonly Strike[], goal?: string): Outcomes {
    const all = this.#held.batch(
      text("ball", ball),
      json(strikes),
      goal === undefined ? goal : text("goal", goal),
    );
    return taken(
      all,
      ({ times, positions, pockets, first_contacts: firstContacts, successes }) => ({
        times,
        positions,
        pockets,
        firstContacts,
        successes,
      }),
    );
  }

  /** The `strike` on `ball`, aimed so that it pots the `target`. */
  aimToPot(ball: string, target: string, pocket: number, strike: Strike): Strike {
    return JSON.parse(
      this.#held.aim_to_pot(
        text("ball", ball),
        json(strike),
        text("target", target),
        number("pocket", pocket),
      ),
    );
  }

  /** The present, with its world, as bytes that are the same everywhere. */
  save(): Uint8Array {
    return this.#held.save();
  }

  /** The run from its start to now, as the bytes of a `.carom` file. */
  record(): Uint8Array {
    return this.#held.record();
  }

  copy(): Simulation {
    return new Simulation(this.#held.copy());
  }

  /** Gives its memory back at once, and not when it is collected. It cannot be used afterwards. */
  free(): void {
    this.#held.free();
  }
}

/** A `.carom` file. Where a method's time is left out, it is the end. */
export class Recording {
  readonly #held: engine.Recording;
  readonly start: number;
  readonly end: number;
  /** `null` if the recording is cut short. */
  readonly stop: Stop | null;
  /** What is wrong with its bytes. The rest still plays. */
  readonly damage: string[];

  constructor(file: Uint8Array | ArrayBuffer) {
    this.#held = new engine.Recording(bytes("file", file));
    const { start, end, stop, damage } = JSON.parse(this.#held.about());
    [this.start, this.end, this.stop, this.damage] = [start, end, stop, damage];
  }

  stateAt(time?: number): State {
    return state(this.#held.state_at(optional("time", time)));
  }

  digestAt(time?: number): string {
    return this.#held.digest_at(optional("time", time));
  }

  events(): Event[] {
    return JSON.parse(this.#held.events());
  }

  /** A simulation that goes on from then. */
  resume(time?: number): Simulation {
    return new Simulation(this.#held.resume(optional("time", time)));
  }

  /** Gives its memory back at once, and not when it is collected. It cannot be used afterwards. */
  free(): void {
    this.#held.free();
  }
}
