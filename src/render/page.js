const [picture, play, scrubber, packed] = ["picture", "play", "scrubber", "film"].map((id) =>
  document.getElementById(id),
);
const bytes = Uint8Array.from(atob(packed.textContent), (letter) => letter.charCodeAt(0));
const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
const { opening, elements, frames, seconds } = await new Response(stream).json();
const last = frames.length - 1;
/** While it plays, the page's clock at the first frame, in milliseconds. */
let began;

function show(frame) {
  scrubber.value = frame;
  picture.innerHTML = `${opening}${frames[frame].map((number) => elements[number]).join("")}</svg>`;
}

function pause() {
  began = undefined;
  play.textContent = "Play";
}

function advance() {
  if (began === undefined) return;
  const frame = Math.min(last, Math.floor(((performance.now() - began) / 1000 / seconds) * last));
  if (frame !== scrubber.valueAsNumber) show(frame);
  if (frame === last) pause();
  else requestAnimationFrame(advance);
}

play.addEventListener("click", () => {
  if (began !== undefined) return pause();
  const from = scrubber.valueAsNumber < last ? scrubber.valueAsNumber / last : 0;
  began = performance.now() - 1000 * seconds * from;
  play.textContent = "Pause";
  advance();
});
scrubber.addEventListener("input", () => {
  pause();
  show(scrubber.valueAsNumber);
});
scrubber.max = last;
show(last);
