import * as engine from "./engine.js";
import { Simulation } from "./simulation.js";
import type { Strike, Table } from "./types.js";
import { json, number, optional, text } from "./values.js";

export type GameName = "8-ball" | "9-ball" | "10-ball" | "snooker" | "three-cushion";

/** An option that the rules give a player before a shot. */
export type Choice = "play" | "pass_back" | "take_in_hand" | "rebreak" | "opponent_rebreaks";

/** What a player declares: a ball in a pocket, snooker's colour, a safety or a push out. */
export type Call = { ball: string; pocket?: number } | "safety" | "push_out";

export interface Shot {
  /** The game raises the cue as far as it must to clear rails and balls. */
  strike: Strike;
  call?: Call | null;
  /** Where to put a cue ball that is in hand. */
  place?: readonly [number, number] | null;
}

export interface Foul {
  /** Such as `"scratch"` or `"no_rail"`. */
  name: string;
  reason: string;
}

/** What came of a shot. */
export interface Ruling {
  /** As it was played. */
  shot: Shot;
  foul: Foul | null;
  keepsTurn: boolean;
  /** What it added to its player's lead. */
  points: number;
  /** The ids of the balls that dropped, before any was spotted. */
  pocketed: string[];
}

/** Where a game stands between two shots. The players are 0 and 1. */
export interface Situation {
  /** Of each ball that is on the table, by its id. */
  places: Record<string, [number, number]>;
  player: 0 | 1;
  /** The ball that they strike, and those that it may hit first. */
  cue: string;
  on: string[];
  inHand: "anywhere" | "behind_head_string" | "in_the_d" | null;
  choices: Choice[];
  isBreak: boolean;
  mayPushOut: boolean;
  freeBall: boolean;
  /** Each player's, in 8-ball. */
  groups: ("solids" | "stripes" | null)[];
  score: [number, number];
  winner: 0 | 1 | null;
  shots: number;
}

/** How the built-in player plays. By default it makes no errors. */
export interface Player {
  /** How many shots it tries for one decision; by default 1,000. */
  effort?: number;
  /** The standard deviation of its aim, in radians. */
  aim?: number;
  /** The standard deviation of its speed, as a share. */
  speed?: number;
  /** Picks its errors. */
  seed?: number;
}

/** A game by its rules. A method that throws changes nothing. */
export class Game {
  readonly #held: engine.Game;

  /** The `seed` shuffles the rack. */
  constructor(name: GameName, seed?: number);
  /** @internal */
  constructor(held: engine.Game);
  constructor(name: GameName | engine.Game, seed = 0) {
    this.#held =
      name instanceof engine.Game
        ? name
        : new engine.Game(text("name", name), number("seed", seed));
  }

  /** The game that `save` gave this text for. */
  static restore(saved: string): Game {
    return new Game(engine.Game.restore(text("saved", saved)));
  }

  get situation(): Situation {
    return JSON.parse(this.#held.situation());
  }

  get table(): Table {
    const { size, pockets } = JSON.parse(this.#held.table());
    return { size, pockets };
  }

  /** Plays a shot, and judges it. */
  play(shot: Shot): Ruling {
    return JSON.parse(this.#held.play(json(shot)));
  }

  /** What each shot would come to. The game stays as it is. */
  batch(shots: readonly Shot[]): Ruling[] {
    return JSON.parse(this.#held.batch(json(shots)));
  }

  /** Takes one of the situation's choices. Playing a shot declines them all. */
  choose(choice: Choice): void {
    this.#held.choose(text("choice", choice));
  }

  /** Puts down a cue ball that is in hand. */
  place(x: number, y: number): void {
    this.#held.place(number("x", x), number("y", y));
  }

  /** What the built-in player would do now. */
  decide({ effort, aim = 0, speed = 0, seed = 0 }: Player = {}): Shot | { choice: Choice } {
    return JSON.parse(
      this.#held.decide(
        optional("effort", effort),
        number("aim", aim),
        number("speed", speed),
        number("seed", seed),
      ),
    );
  }

  /** The last shot just after its stroke, to draw it by; or before the break, the rack. */
  lastShot(): Simulation {
    return new Simulation(this.#held.last_shot());
  }

  /** The whole game as JSON, which the inspector opens as a `.game` file. */
  save(): string {
    return this.#held.save();
  }

  /** Every shot, as the bytes of a `.carom` file. */
  record(): Uint8Array {
    return this.#held.record();
  }

  copy(): Game {
    return new Game(this.#held.copy());
  }

  /** Gives its memory back at once, and not when it is collected. It cannot be used afterwards. */
  free(): void {
    this.#held.free();
  }
}
