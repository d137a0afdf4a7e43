// `nextLap()` times the next tap, until the server's answer to it has been painted.
(() => {
  let answered = () => {};
  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      // A state alone is a refined hint, and a reply alone answers a beat.
      const answers = (frame) => ["state", "reply"].every((type) => frame.includes?.(`"type\\":\\"${type}`));
      this.addEventListener("message", ({ data }) => answers(data) && answered());
    }
  };
  window.nextLap = () => {
    window.lap = new Promise((resolve) => {
      const start = ({ timeStamp }) => {
        const stop = () => resolve(performance.now() - timeStamp);
        answered = () => requestAnimationFrame(() => setTimeout(stop));
      };
      window.addEventListener("click", start, { capture: true, once: true });
    });
  };
})();
