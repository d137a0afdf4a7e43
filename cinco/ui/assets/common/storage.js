// Browser storage that never throws: where it is blocked, values last as long as the page.

function memory(storageName) {
  const fallback = new Map();
  return {
    get(key, otherwise = null) {
      try {
        const text = window[storageName].getItem(`cinco.${key}`);
        if (text !== null) return JSON.parse(text);
      } catch {
        // blocked, or not ours
      }
      return fallback.has(key) ? fallback.get(key) : otherwise;
    },
    set(key, value) {
      fallback.set(key, value);
      try {
        window[storageName].setItem(`cinco.${key}`, JSON.stringify(value));
      } catch {
        // blocked or full
      }
    },
  };
}

export const browserStorage = memory("localStorage");
export const tabStorage = memory("sessionStorage");
export const noStorage = () => memory("none");

// crypto.randomUUID is missing on an insecure origin, such as a phone's view of this server.
export function randomName(bytes) {
  const values = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(values, (value) => value.toString(16).padStart(2, "0")).join("");
}

export function ownerToken() {
  if (!/^[0-9a-f]{32}$/.test(browserStorage.get("token"))) browserStorage.set("token", randomName(16));
  return browserStorage.get("token");
}

/** Under `cinco play` a cookie holds the token too, and gives it back once this storage is cleared. */
export async function restoreIdentity() {
  const address = document.querySelector("link[rel=cinco-identity]")?.href;
  if (!address) return;
  const answer = await fetch(address, { method: "POST", body: browserStorage.get("token", "") }).catch(() => null);
  if (answer?.ok) browserStorage.set("token", await answer.text());
}
