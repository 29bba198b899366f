// What the inspector asks of its page. src/inspector/platform/browser.rs is the other side.

/** The key in this tab's storage, which outlasts a reload. */
const KEPT = "carom-work";

/** A longer link stays out of the address bar until it is asked for. */
const LONGEST_SHOWN = 2000;

let hasUnsavedWork = false;

/** @param {string} id */
export function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function pickFile() {
  element("picker").click();
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title;
}

/** @param {string} text */
export function announce(text) {
  const status = element("status");
  if (status.textContent !== text) status.textContent = text;
}

/**
 * The work that this tab had before it was reloaded, and the `hash` of its address then.
 * @returns {{ link: string, isUnsaved: boolean, hash: string } | null}
 */
export function kept() {
  try {
    return JSON.parse(sessionStorage.getItem(KEPT) ?? "null");
  } catch {
    // The user has blocked storage.
    return null;
  }
}

/**
 * @param {ReturnType<typeof kept>} work
 * @returns {boolean} Whether it is stored.
 */
function store(work) {
  try {
    sessionStorage.removeItem(KEPT);
    if (work) sessionStorage.setItem(KEPT, JSON.stringify(work));
    return work !== null;
  } catch {
    // Storage is blocked, or full.
    return false;
  }
}

/** @param {string} link */
function show(link) {
  history.replaceState(null, "", link ? `#${link}` : location.pathname + location.search);
}

/**
 * @param {string | undefined} link
 * @param {boolean} isUnsaved
 */
export function keep(link, isUnsaved) {
  hasUnsavedWork = isUnsaved;
  show(link && link.length <= LONGEST_SHOWN ? link : "");
  return store(link ? { link, isUnsaved, hash: location.hash } : null);
}

/** @param {string} link */
export function address(link) {
  const work = kept();
  show(link);
  store(work?.isUnsaved ? { ...work, hash: location.hash } : null);
  return location.href;
}

/** Asks before the tab is closed with work that is not saved. */
export function guardWork() {
  hasUnsavedWork = kept()?.isUnsaved ?? false;
  addEventListener("beforeunload", (event) => hasUnsavedWork && event.preventDefault());
}
