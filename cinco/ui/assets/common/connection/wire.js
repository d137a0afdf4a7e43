// Messages go one at a time, and are kept until answered: after a dropped socket or a reload
// they are sent again, and the server knows them by their ids.
import { ownerToken, randomName } from "cinco/common/storage";

const SILENCE_MS = 6000;
const STALLED_MS = 4000;
const WARMING_MS = 1000;
const WARM_POLL_MS = 400;

export function createWire({ link, setup, memory, emit, banner }) {
  const key = `wire.${setup.script}`;
  const kept = memory.get(key) ?? {};
  const place = { match: kept.match ?? null, at: null };
  const queue = (kept.queue ?? []).map((message) => ({ message, resolve() {} }));
  let post = null; // sends text over the current socket, if there is one
  let hello = null; // until it is answered, nothing else is sent
  let flying = null;
  let waitingSince = null;
  let unanswered = false;
  let newest = 0; // of the states on this socket, which may overtake one another
  let silence, retry, beating;

  const message = (type, body) => ({ id: randomName(10), type, body, ...place });
  const keep = () => {
    const unsent = queue.map((entry) => entry.message).filter(({ type }) => type !== "beat");
    memory.set(key, { match: place.match, queue: unsent });
  };

  function announce(name, value) {
    if (link[name] === value) return;
    link[name] = value;
    emit(name, value);
  }

  // A reply or a state has `compiling` while what was asked for waits for the compiler.
  function showCompiling(progress, otherwise = null) {
    banner(progress ? link.t("shell.compiling", progress) : otherwise);
  }

  function pump() {
    const next = hello ?? queue[0]?.message;
    if (!post || flying || !next) return;
    flying = next;
    clearTimeout(silence);
    silence = setTimeout(fallSilent, SILENCE_MS);
    post(JSON.stringify({ ...next, language: link.language }));
  }

  function fallSilent() {
    unanswered = true;
    banner(link.t(link.served ? "shell.silent" : "shell.asleep"));
    announce("online", false);
    wire.onSilence();
  }

  function pumpAfter(milliseconds) {
    clearTimeout(retry);
    retry = setTimeout(() => {
      flying = null;
      pump();
    }, milliseconds);
  }

  function answered(reply) {
    // The server cannot name a message that it did not read.
    if (!flying || (reply.id ?? flying.id) !== flying.id) return;
    clearTimeout(silence);
    unanswered = false;
    announce("warm", reply.warm);
    if (reply.retry) {
      waitingSince ??= Date.now();
      if (!reply.warm && Date.now() - waitingSince > WARMING_MS) showCompiling(reply.compiling, link.t("shell.warming"));
      return pumpAfter(reply.retry);
    }
    waitingSince = null;
    if (flying === hello && reply.code) {
      banner(reply.text);
      return pumpAfter(STALLED_MS);
    }
    showCompiling(link.state?.compiling);
    const greeted = flying === hello;
    flying = hello = null;
    if (!greeted) queue.shift().resolve(reply);
    keep();
    announce("online", true);
    if (greeted) beat();
    pump();
  }

  function beat() {
    clearTimeout(beating);
    const visible = document.visibilityState === "visible";
    const pause = setup.beatSeconds * (place.match ? 1000 : 500);
    if (visible) beating = setTimeout(beat, link.warm ? pause : WARM_POLL_MS);
    const last = queue.at(-1)?.message;
    if (!post || (last?.type === "beat" && last.body.visible === visible)) return;
    queue.push({ message: message("beat", { visible }), resolve() {} });
    pump();
  }

  // A closing page cannot wait its turn.
  const leave = () => post?.(JSON.stringify(message("beat", { visible: false })));

  const arrivals = {
    reply: answered,
    push: ({ name, data }) => emit(name, data),
    notice: ({ text }) => link.toast(text),
    state({ match, at, data, number }) {
      if (number < newest) return;
      newest = number;
      Object.assign(place, { match, at });
      keep();
      if (link.state?.compiling || data?.compiling) showCompiling(data?.compiling);
      link.state = data;
      emit("state", data);
    },
  };

  const wire = {
    onSilence() {},
    /** The match that the next hello asks for. */
    setMatch(match) {
      place.match = match;
      keep();
    },
    silent: () => Boolean(flying) && unanswered,
    receive: (batch) => batch.forEach((arrival) => arrivals[arrival.type](arrival)),
    send(type, body) {
      const entry = { message: message(type, body) };
      if (new Blob([JSON.stringify(entry.message)]).size > setup.maxBytes - 100) {
        const text = link.t("shell.too_large", { megabytes: setup.maxBytes / 1e6 });
        return Promise.resolve({ code: "too_large", text });
      }
      // Asked again before its answer came, as by an impatient tap, it is still one message.
      const waiting = queue.findLast(({ message }) => message.type !== "beat");
      const asked = JSON.stringify([type, body, place]);
      if (waiting?.asked === asked) return waiting.answer;
      entry.answer = new Promise((resolve) => queue.push(Object.assign(entry, { asked, resolve })));
      keep();
      pump();
      return entry.answer;
    },
    greet() {
      clearTimeout(retry);
      hello = message("hello", { token: ownerToken(), query: link.served ? Object.fromEntries(new URLSearchParams(location.search)) : {} });
      flying = null;
      pump();
    },
    attach(send) {
      [post, newest] = [send, 0];
      wire.greet();
    },
    detach(send = post) {
      if (send !== post) return;
      post = flying = null;
      unanswered = false;
      [silence, retry].forEach(clearTimeout);
      banner(link.t(link.served ? "shell.offline" : "shell.asleep"));
      announce("online", false);
    },
    close() {
      leave();
      post = null;
      [silence, retry, beating].forEach(clearTimeout);
      document.removeEventListener("visibilitychange", beat);
      window.removeEventListener("pagehide", leave);
      emit("close");
    },
  };
  document.addEventListener("visibilitychange", beat);
  window.addEventListener("pagehide", leave);
  return wire;
}
