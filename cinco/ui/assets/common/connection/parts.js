// The bulky parts of a page's setup, which come with it or as files. See ui/server/page_setup.py.

/** @typedef {{value?: any, address?: string}} Part */

/** @type {Map<string, Promise<any>>} */
const fetched = new Map();

/**
 * Give a part's value. Its file is fetched once, or again if that failed.
 * @param {Part} part
 * @returns {Promise<any>}
 */
export async function load({ value, address }) {
  if (!address) return value;
  if (!fetched.has(address)) fetched.set(address, fetchJson(address));
  try {
    return await fetched.get(address);
  } catch (error) {
    fetched.delete(address);
    throw error;
  }
}

/** @param {string} address */
async function fetchJson(address) {
  const answer = await fetch(address);
  if (!answer.ok) throw new Error(`${address} could not be fetched: ${answer.status}.`);
  return answer.json();
}

/**
 * Give the values of parts, by name. A `late` one is given as a function that loads it.
 * @param {Record<string, Part>} parts
 * @param {string[]} late
 * @returns {Promise<Record<string, any>>}
 */
export async function loadEach(parts, late) {
  const entries = Object.entries(parts).map(async ([name, part]) => {
    const value = late.includes(name) ? () => load(part) : await load(part);
    return [name, value];
  });
  return Object.fromEntries(await Promise.all(entries));
}

/**
 * Fetch parts that may be wanted later. A failure is left for whoever does want them.
 * @param {Part[]} parts
 */
export function loadAhead(parts) {
  Promise.allSettled(parts.map(load));
}
