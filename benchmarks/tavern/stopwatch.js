// `nextLap()` times the next tap, until the server's answer to it has been painted.
(() => {
  let answered = () => {};
  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      // A move's reply comes after its state, and has a value, which a beat's reply lacks.
      const answers = (frame) => /"type\\":\\"reply[^}]*"value/.test(frame);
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
