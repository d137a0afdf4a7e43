// Times the next tap, until the frame after the one that shows the server's answer.
(table) => {
  window.lap = new Promise((resolve) => {
    const before = table.dataset.phase;
    let tapped;
    window.addEventListener("click", (event) => (tapped = event.timeStamp), { capture: true, once: true });
    const observer = new MutationObserver(() => {
      if (table.dataset.phase === before) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - tapped)));
    });
    observer.observe(table, { attributeFilter: ["data-phase"] });
  });
}
