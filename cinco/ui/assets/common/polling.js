// The server answers "pending" until its background work is done.
const PAUSE_MS = 120;

/** Asks until there is an answer. Resolves to null once it is no longer `wanted`. */
export async function poll(link, type, body, { wanted = () => true, meanwhile, pause = PAUSE_MS } = {}) {
  while (wanted()) {
    const answer = await link.send(type, body, { quiet: true });
    if (!wanted()) break;
    if (!answer.value?.pending) return answer;
    meanwhile?.(answer.value);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  return null;
}

/** Each call gives a `wanted` that holds until the next call. */
export function latestOnly() {
  let latest = null;
  return () => {
    const mine = (latest = {});
    return () => mine === latest;
  };
}
