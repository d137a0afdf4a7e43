// Opens every list of choices of one decision without playing, and names those that do not fit.
(desk) => {
  const list = desk.querySelector(".options");
  const faults = [];
  const open = (selector) => [...desk.parentNode.querySelectorAll(selector)].map((button) => button.dataset.key);
  const press = (key) => desk.parentNode.querySelector(`[data-key="${key}"]`).click();

  function inspect(path) {
    if (list.scrollHeight > list.clientHeight + 1) faults.push(`${path} scrolls`);
    for (const tag of list.querySelectorAll(".mix")) {
      const dice = tag.parentNode.querySelector(".dice");
      if (dice && dice.getBoundingClientRect().bottom > tag.getBoundingClientRect().top + 1) faults.push(`${path} has covered dice`);
    }
    for (const key of open('.option.use[aria-disabled="false"], .option.route')) {
      press(key);
      inspect(`${path} ${key}`);
      press("back");
    }
  }

  inspect(list.dataset.phase);
  for (const face of desk.parentNode.querySelectorAll(".held .face")) {
    if (face.scrollHeight > face.clientHeight + 1) faults.push(`${face.parentNode.dataset.card} is cut`);
  }
  for (const card of open('.held[aria-disabled="false"]')) {
    press(card);
    inspect(`${list.dataset.phase} ${card}`);
    press(card);
  }
  return faults;
}
