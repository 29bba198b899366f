export { CaromError } from "./error.js";
export { Game } from "./game.js";
export type { Call, Choice, Foul, GameName, Player, Ruling, Shot, Situation } from "./game.js";
export { Recording, Simulation } from "./simulation.js";
export type * from "./types.js";
export { load, scenarios, World } from "./world.js";
