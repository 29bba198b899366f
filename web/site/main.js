// Loads the inspector, and passes it links and files.

import init, { openFile, openLink, start } from "./inspector.js";
import { element, guardWork, kept } from "./page.js";

/** The largest file that is read, in bytes. */
const LARGEST = 512 << 20;

const canvas = /** @type {HTMLCanvasElement} */ (element("inspector"));
const picker = /** @type {HTMLInputElement} */ (element("picker"));
const progress = /** @type {HTMLProgressElement} */ (element("progress"));

/** @param {string} message */
function fail(message) {
  element("cover").hidden = false;
  element("message").textContent = message;
  progress.hidden = true;
}

/** The module's bytes, which move the progress bar as they come. */
async function fetchModule() {
  const response = await fetch(new URL("inspector_bg.wasm", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, controller) {
      progress.value += chunk.byteLength;
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), {
    headers: { "Content-Type": "application/wasm" },
  });
}

/** Opens the address's link, or the work that a reload interrupted. Unsaved work is asked about before it gives way. */
async function open() {
  const [work, link] = [kept(), location.hash.slice(1)];
  const isReload = work?.hash === location.hash;
  if (work && (isReload || work.isUnsaved)) {
    await start(canvas, work.link, work.isUnsaved);
    if (!isReload && link) openLink(link);
  } else {
    await start(canvas, link || "scene=break", false);
  }
}

function listen() {
  guardWork();
  addEventListener("hashchange", () => location.hash && openLink(location.hash.slice(1)));
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (file && file.size > LARGEST)
      alert(`${file.name} passes the limit of ${LARGEST >> 20} MiB.`);
    else if (file) openFile(file.name, new Uint8Array(await file.arrayBuffer()));
    picker.value = "";
    canvas.focus();
  });
  // The browser's own uses of these keys would save the page, open another, or bookmark it.
  canvas.addEventListener("keydown", (event) => {
    if ((event.ctrlKey || event.metaKey) && "sodaz".includes(event.key.toLowerCase()))
      event.preventDefault();
  });
  canvas.addEventListener("webglcontextlost", () =>
    fail("The browser has taken its graphics back. Reload the page; your work is kept."),
  );
  addEventListener("error", ({ error }) => {
    if (error instanceof WebAssembly.RuntimeError)
      fail(
        "Carom has stopped because of a fault of its own, or for lack of memory. Reload the page; your work is kept.",
      );
  });
}

if (document.createElement("canvas").getContext("webgl2")) {
  try {
    await init({ module_or_path: fetchModule() });
    await open();
    listen();
    element("cover").hidden = true;
    canvas.focus();
  } catch (error) {
    fail(`Carom could not start: ${error instanceof Error ? error.message : error}`);
  }
} else {
  fail(
    "Carom needs WebGL2, which this browser lacks or has switched off. Turn on hardware acceleration in its settings, or try another browser.",
  );
}
