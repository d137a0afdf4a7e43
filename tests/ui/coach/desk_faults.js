(room) => {
  // What is too small to tap, off the table, or wider than its paper.
  const faults = [];
  const shown = (selector) => [...room.querySelectorAll(selector)].filter((e) => e.checkVisibility({ visibilityProperty: true }));
  const table = room.querySelector(".baize").getBoundingClientRect();
  for (const target of shown("button, a.plain, a.round, select, input")) {
    const { width, height } = target.getBoundingClientRect();
    if (Math.min(width, height) < 43.5) faults.push(`small: ${target.className} ${target.innerText}`);
  }
  for (const part of shown(".baize :is(button, a, .plate, .sum)")) {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    if (Math.max(table.left - left, right - table.right, table.top - top, bottom - innerHeight) > 1) faults.push(`off the table: ${part.className}`);
  }
  const leaf = room.querySelector(".leaf");
  if (leaf.scrollWidth > leaf.clientWidth + 1 || leaf.clientHeight < 100) faults.push("the paper does not fit");
  return faults;
}
