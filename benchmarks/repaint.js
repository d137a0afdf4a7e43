// Moves a <select> to its next option. Resolves to the milliseconds until the server's last
// change has been painted, which is known once the page has been quiet for a while.
async (select) => {
  const QUIET_MS = 700;
  const doc = Bokeh.documents[0];
  const frame = () => new Promise(requestAnimationFrame);
  let painted = null;
  let heard = null;
  const note = async () => {
    heard = performance.now();
    await frame();
    await frame();
    painted = performance.now();
  };
  const started = performance.now();
  select.selectedIndex = (select.selectedIndex + 1) % select.length;
  select.dispatchEvent(new Event("change"));
  doc.on_change(note);
  while (painted === null || performance.now() - Math.max(heard, painted) < QUIET_MS) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  doc.remove_on_change(note);
  return painted - started;
}
