// What is wrong with the layout of a page: things off screen, too small to tap, cut, covered or overlapping.
(root) => {
  const faults = [];
  const scope = root.querySelector("dialog[open]") ?? root;
  const shown = (selector) => [...scope.querySelectorAll(selector)].filter((e) => e.checkVisibility({ visibilityProperty: true }) && !e.closest(".unseen, .chronicle"));
  const name = (e) => `${e.getAttribute("class") || e.tagName} ${e.dataset.card ?? e.dataset.kind ?? e.dataset.key ?? ""}`.trim();
  const box = (e) => e.getBoundingClientRect();
  const outside = (a, b) => Math.max(b.left - a.left, b.top - a.top, a.right - b.right, a.bottom - b.bottom) > 1;
  const tight = innerWidth > innerHeight && (innerWidth < 700 || innerHeight < 360);
  const scrolling = `.sheet-body, .class-paper, .leaf, .page, .scroll${tight ? ", .options" : ""}`; // by design

  for (const target of shown("button, a, select, input")) {
    const { left, top, width, height } = box(target);
    if (Math.min(width, height) < (tight ? 31.5 : 43.5) && !target.matches(".trend a")) faults.push(`small: ${name(target)}`);
    if (target.closest(scrolling)) continue;
    const hit = root.getRootNode().elementFromPoint(left + width / 2, top + height / 2);
    if (hit && !target.contains(hit) && !(innerHeight <= 540 || innerWidth < innerHeight ? hit.closest(".notepad") : false)) faults.push(`covered: ${name(target)} by ${name(hit)}`);
  }

  // On a phone the notepad lies over the table, as a dialog does.
  const roomy = innerHeight > 540 && innerWidth > innerHeight;
  const PARTS = "button, a, .place > .badge:not(:empty), .plate, .sum, .slate, .guide, .prompt, .clock, .note, .ending, .segments, .choose, .paper, .wanted, .camp, .verdict, .credit, h1, h2";
  const parts = scope !== root ? [scope] : shown(PARTS).filter((e) => !e.closest(`${scrolling}, .notepad`));
  const pairs = parts.flatMap((part, index) => parts.slice(index + 1).map((other) => [part, other]));
  if (roomy) pairs.push(...shown(".notepad").flatMap((pad) => shown(".own, .sum, .extra, .action").map((part) => [pad, part])));
  for (const [part, other] of pairs.filter(([part, other]) => !part.contains(other))) {
    const [a, b] = [box(part), box(other)];
    const shared = Math.min(Math.min(a.right, b.right) - Math.max(a.left, b.left), Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
    if (shared > 2) faults.push(`overlap: ${name(part)} and ${name(other)}`);
  }

  for (const part of [...parts, ...shown(".notepad, .army .cube")]) {
    const frame = part.parentElement.closest(".baize, .options, .army, .tavern") ?? root;
    if (outside(box(part), box(frame))) faults.push(`cut: ${name(part)}`);
  }
  for (const paper of [...shown(".guide, [data-name=ladder] .sheet-body"), document.documentElement]) {
    if (paper.scrollHeight > paper.clientHeight + 1 || paper.scrollWidth > paper.clientWidth + 1) faults.push(`scrolls: ${name(paper)}`);
  }
  for (const leaf of shown(".leaf")) {
    if (leaf.scrollWidth > leaf.clientWidth + 1 || leaf.clientHeight < 100) faults.push("the paper does not fit");
  }
  return [...new Set(faults)];
}
