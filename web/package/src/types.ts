/** Two or three numbers: x and y lie in the cloth, and z is up. */
export type Vector = readonly number[] | Float64Array;

/** A stroke of the cue, with the keys of a scenario's `[[strike]]`. Units are SI, and angles radians. */
export interface Strike {
  /** Of the cue. */
  speed: number;
  /** Anticlockwise from +x. */
  aim?: number;
  /** Above level. */
  elevation?: number;
  /** The tip's offset in radii, to the player's right. */
  side?: number;
  /** The tip's offset in radii, upwards. */
  top?: number;
  cue_mass?: number;
  end_mass?: number;
  e_tip?: number;
  miscue_limit?: number;
}

export type Motion =
  | "stationary"
  | "spinning"
  | "rolling"
  | "sliding"
  | "airborne"
  | "moving"
  | "pocketed"
  | "off_table"
  | "removed";

/** Every ball at one instant. A ball keeps its place for the whole run, and is NaN once it is removed. */
export interface State {
  time: number;
  ids: string[];
  motions: Motion[];
  /** x, y and z of each ball in turn. */
  positions: Float64Array;
  velocities: Float64Array;
  spins: Float64Array;
  radii: Float64Array;
}

export interface Event {
  time: number;
  /** Such as `"ball_ball"`, `"cushion"`, `"pocket"` or `"transition"`. */
  kind: string;
  /** The ids of its balls. */
  balls: string[];
  /** What the first ball touched, and which of those. */
  partner: "ball" | "rail" | "slate" | "pocket" | "edge" | "zone" | "bond" | null;
  other: number | null;
  /** Along the contact's normal, in N·s. */
  impulse: number;
}

/** Why a run ended. */
export type Stop = "rest" | "time" | "events" | "interrupted";

export interface Table {
  /** The playing area, or `null` if it is unbounded. */
  size: [number, number] | null;
  /** The centre and the radius of each hole, anticlockwise from the origin. */
  pockets: [x: number, y: number, radius: number][];
}

/** What came of each shot of a batch. Balls are in the order of the state's `ids`. */
export interface Outcomes {
  /** When each shot was over. */
  times: Float64Array;
  /** x, y and z of each ball, shot by shot. */
  positions: Float64Array;
  /** The pocket of each ball, or −1, shot by shot. */
  pockets: Int32Array;
  /** The ball that each shot hit first, or −1. */
  firstContacts: Int32Array;
  /** 1 for each shot that met the goal. It is empty without one. */
  successes: Uint8Array;
}
