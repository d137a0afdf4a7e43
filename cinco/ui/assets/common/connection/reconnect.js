// Reconnects for as long as it takes, and at once when a locked phone wakes.

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 3000;
const TRIES_BEFORE_RELOAD = 3;
const ANSWERS_BEFORE_RELOAD = 10;
const REACH_MS = 4000;
const LEAVING_MS = 60_000; // after which a navigation is taken to have been given up

// Firefox closes the socket as soon as a navigation begins, and a reload would then cancel that.
let leftAt = -Infinity;
window.addEventListener("beforeunload", () => (leftAt = performance.now()));
window.addEventListener("pageshow", () => (leftAt = -Infinity));
const reload = () => performance.now() - leftAt > LEAVING_MS && (location.reload(), true);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** For a page whose address holds all its state. */
export function reloadWhenBack(bokehDocument, onLost) {
  let lost = false;
  bokehDocument.on_event("connection_lost", async () => {
    if (lost) return;
    lost = true;
    await pause(FIRST_WAIT_MS);
    onLost();
    while (!((await reach()) && reload())) await pause(LONGEST_WAIT_MS / 3);
  });
}

export function watchConnection(bokehDocument, wire) {
  let lost = null;
  let wait, refusals, answers, timer;

  async function attempt() {
    clearTimeout(timer);
    if (!lost || document.visibilityState !== "visible") return;
    const answer = await reach();
    if (!lost) return;
    // A server that answers but refuses the socket no longer honours this page's session.
    // So does one whose socket opens and then says nothing.
    const hopeless = refusals >= TRIES_BEFORE_RELOAD || answers++ >= ANSWERS_BEFORE_RELOAD;
    if (answer && hopeless && reload()) return;
    if (answer) lost.reconnect();
    else refusals = answers = 0;
    wait = Math.min(2 * wait, LONGEST_WAIT_MS);
    clearTimeout(timer);
    timer = setTimeout(attempt, answer ? LONGEST_WAIT_MS : wait);
  }

  bokehDocument.on_event("connection_lost", (_, event) => {
    wire.detach();
    forgetHalfMessage(event);
    if (lost) return void refusals++;
    [lost, wait, refusals, answers] = [event, FIRST_WAIT_MS, 0, 0];
    attempt();
  });
  bokehDocument.on_event("client_reconnected", () => (lost = null));
  document.addEventListener("visibilitychange", attempt);
  window.addEventListener("online", attempt);

  // A socket can die without closing, as when a phone changes network. A busy server is silent
  // too, but then it does not answer this either.
  wire.onSilence = async () => {
    for (let answers = 0; !lost && wire.silent(); ) {
      if (answers >= TRIES_BEFORE_RELOAD && reload()) return;
      if (await reach()) answers++;
      await pause(LONGEST_WAIT_MS);
    }
  };
}

// A message is several frames. Bokeh keeps those of one cut short, and would then misread
// everything on the new socket.
function forgetHalfMessage(event) {
  const connection = event.connection?.deref();
  if (connection?._receiver) connection._receiver = new connection._receiver.constructor();
}

// Whether the server itself answers. A proxy or a Wi-Fi's login page answers in its absence too,
// and a reload would then leave the tab on their page for good.
// It asks for a small file, since asking for the page would start a session.
async function reach() {
  const options = { cache: "no-store", redirect: "error", signal: AbortSignal.timeout(REACH_MS) };
  const ask = (file) => fetch(new URL(file, location.href), options);
  try {
    if (document.querySelector("link[rel=cinco-identity]")) return (await (await ask("about.json")).json()).name === "cinco";
    const icon = await ask("favicon.ico"); // all that `panel serve` has
    return icon.ok && icon.headers.get("Content-Type").startsWith("image/");
  } catch {
    return false;
  }
}
