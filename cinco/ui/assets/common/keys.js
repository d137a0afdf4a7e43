// The keyboard's shortcuts, for every page.

/** A shortcut's name: "1", "n", "escape", "arrowleft"... */
function nameOf({ key, code }) {
  // Digits go by their place, since some layouts need Shift for them. So do the letters of a
  // layout that has no Latin ones.
  const [, digit, letter] = code.match(/^(?:Digit(\d)|Key([A-Z]))$/) ?? [];
  const foreign = /^\p{L}$/u.test(key) && !/^\p{Script=Latin}$/u.test(key);
  return (digit ?? ((foreign && letter) || key)).toLowerCase();
}

/** `press(name, event)` says whether the key meant something. Of what is typed, only Escape does. */
export function listenForKeys(target, press) {
  target.addEventListener("keydown", (event) => {
    const name = nameOf({ key: event.key ?? "", code: event.code ?? "" });
    const typing = event.composedPath()[0].matches?.("textarea, select, input[type=text]");
    const held = event.repeat && !name.startsWith("arrow");
    // A key that is held down would go on to press whatever gets the focus next.
    if (held && !typing && (name === "enter" || name === " ")) event.preventDefault();
    if (event.ctrlKey || event.metaKey || event.altKey || held || (typing && name !== "escape")) return;
    if (!press(name, event)) return;
    event.preventDefault();
    event.stopPropagation();
  });
}

/** Runs a key's entry, if it has one. */
export function pressed(keys, name) {
  if (Object.hasOwn(keys, name)) keys[name]();
  return Object.hasOwn(keys, name);
}
