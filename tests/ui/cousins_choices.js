// Opens every list of choices of one decision without playing, and names those that do not fit.
(/** @type {HTMLElement} */ desk) => {
  const table = /** @type {HTMLElement} */ (desk.parentNode);
  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...table.querySelectorAll(selector)]);
  /** @param {string} selector */
  const keysOf = (selector) => all(selector).map((button) => String(button.dataset.key));
  /** @param {string} key */
  const press = (key) => all(`[data-key="${key}"]`)[0].click();
  /** @param {HTMLElement} part */
  const overflows = (part) => part.scrollHeight > part.clientHeight + 1;
  const [list] = all(".options");
  /** @type {string[]} */
  const faults = [];

  /** @param {string} path */
  function inspect(path) {
    if (overflows(list)) faults.push(`${path} scrolls`);
    for (const tag of all(".options .mix")) {
      const dice = tag.parentElement?.querySelector(".dice");
      if (dice && dice.getBoundingClientRect().bottom > tag.getBoundingClientRect().top + 1) {
        faults.push(`${path} has covered dice`);
      }
    }
    for (const key of keysOf('.option.use[aria-disabled="false"], .option.route')) {
      press(key);
      inspect(`${path} ${key}`);
      press("back");
    }
  }

  inspect(`${list.dataset.phase}`);
  for (const face of all(".held .face")) {
    if (overflows(face)) faults.push(`${face.parentElement?.dataset.card} is cut`);
  }
  for (const card of keysOf('.held[aria-disabled="false"]')) {
    press(card);
    inspect(`${list.dataset.phase} ${card}`);
    press(card);
  }
  return faults;
};
