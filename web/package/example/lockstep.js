// Two peers play 9-ball. They share a seed and send each other strikes, and never a position.
// A WebSocket or a WebRTC channel would serve in place of the MessageChannel.

import { Game } from "carom";

const SEED = 7;
const PIXELS_A_METRE = 400;
const COLORS = [
  "gold",
  "royalblue",
  "red",
  "purple",
  "darkorange",
  "lime",
  "maroon",
  "black",
  "khaki",
];

/**
 * @param {0 | 1} player
 * @param {Element} section
 * @param {MessagePort} port
 */
function peer(player, section, port) {
  const [canvas, output] = section.children;
  const pen = canvas.getContext("2d");
  const game = new Game("9-ball", SEED);
  /** The shot that is being shown, and the page's clock at its stroke. */
  let shown = null;

  function disc(x, y, radius, color) {
    pen.fillStyle = color;
    pen.beginPath();
    pen.arc(x * PIXELS_A_METRE, canvas.height - y * PIXELS_A_METRE, radius * PIXELS_A_METRE, 0, 7);
    pen.fill();
  }

  function draw(places) {
    pen.fillStyle = "#1f7a58";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    // The holes lie beyond the cloth, so each is drawn at its mouth.
    const { size, pockets } = game.table;
    const within = (place, side) => Math.min(Math.max(place, 0), side);
    for (const [x, y, radius] of pockets)
      disc(within(x, size[0]), within(y, size[1]), radius, "black");
    for (const [id, [x, y]] of places) disc(x, y, 0.0286, COLORS[id - 1] ?? "ivory");
  }

  function rest(digest) {
    const { places, winner, player: turn, shots } = game.situation;
    const standing =
      winner === null ? `player ${turn + 1} to play` : `player ${winner + 1} has won`;
    output.textContent = `Player ${player + 1}'s table. Shots: ${shots}; ${standing}. Digest ${digest}`;
    draw(Object.entries(places));
  }

  function animate() {
    const { shot, start, began } = shown;
    shot.seek(start + (performance.now() - began) / 1000);
    if (shot.atRest) {
      // The digest covers the time, so both peers take it at the same one.
      shot.seek(start + 60);
      rest(shot.digest);
      shot.free();
      shown = null;
      return;
    }
    const { ids, motions, positions } = shot.state;
    const places = ids.map((id, ball) => [id, positions.subarray(3 * ball, 3 * ball + 2)]);
    draw(places.filter((_, ball) => motions[ball] !== "pocketed"));
    requestAnimationFrame(animate);
  }

  function play(strike) {
    game.play({ strike });
    const shot = game.lastShot();
    if (shown) shown.shot.free();
    else requestAnimationFrame(animate);
    shown = { shot, start: shot.time, began: performance.now() };
  }

  port.onmessage = ({ data }) => play(data);
  canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    const { places, cue, winner, player: turn } = game.situation;
    if (shown || winner !== null || turn !== player) return;
    const metres = canvas.width / canvas.clientWidth / PIXELS_A_METRE;
    const x = offsetX * metres - places[cue][0];
    const y = (canvas.clientHeight - offsetY) * metres - places[cue][1];
    // Math.atan2 may differ between browsers, so the angle is sent, and not the click.
    const strike = { aim: Math.atan2(y, x), speed: 0.5 + 4 * Math.hypot(x, y) };
    port.postMessage(strike);
    play(strike);
  });
  rest(game.lastShot().digest);
}

const { port1, port2 } = new MessageChannel();
const [first, second] = document.querySelectorAll("section");
peer(0, first, port1);
peer(1, second, port2);
