// What is wrong with the layout of a page: things off screen, too small to tap, cut, or overlapping.
(root) => {
  const faults = [];
  const scope = root.querySelector("dialog[open]") ?? root;
  const shown = (selector) => [...scope.querySelectorAll(selector)].filter((e) => e.checkVisibility({ visibilityProperty: true }));
  const name = (e) => `${e.className || e.tagName} ${e.dataset.card ?? e.dataset.kind ?? ""}`.trim();
  const box = (e) => e.getBoundingClientRect();

  for (const target of shown("button, a, select, input")) {
    if (Math.min(box(target).width, box(target).height) < 43.5) faults.push(`small: ${name(target)}`);
  }
  const parts = scope !== root ? [scope] : shown("button, a, .place > .badge:not(:empty), .plate, .sum, .slate, .guide, .prompt, .clock, .note, .ending, .segments, h1, h2");
  for (const [index, part] of parts.entries()) {
    const a = box(part);
    if (a.left < -1 || a.top < -1 || a.right > innerWidth + 1 || a.bottom > innerHeight + 1) faults.push(`off screen: ${name(part)}`);
    for (const other of parts.slice(index + 1).filter((other) => !part.contains(other))) {
      const b = box(other);
      const shared = Math.min(Math.min(a.right, b.right) - Math.max(a.left, b.left), Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
      if (shared > 2) faults.push(`overlap: ${name(part)} and ${name(other)}`);
    }
  }
  for (const paper of [...shown(".guide, [data-name=ladder] .sheet-body"), document.documentElement]) {
    if (paper.scrollHeight > paper.clientHeight + 1 || paper.scrollWidth > paper.clientWidth + 1) faults.push(`scrolls: ${name(paper)}`);
  }
  return faults;
}
