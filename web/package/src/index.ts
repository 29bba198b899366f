// The entry for browsers and workers. Importing it waits for the engine to load.

import init from "./engine.js";

await init();

export * from "./interface.js";
