// The box under an exercise, in JupyterLab. It types the answer into its cell and runs that, as the
// pupil might have, so the answer is saved with the notebook and marked from it.

const ENTER = 13; // JupyterLab's shortcuts go by key codes

class AnswerBox extends HTMLElement {
  connectedCallback() {
    const form = this.querySelector("form");
    const input = this.querySelector("input");
    if (!form || !input || !this.editor() || !this.lines().some((line) => this.asks(line))) return;
    form.hidden = false;
    this.querySelector("[data-without-box]")?.remove();
    form.onsubmit = (event) => {
      event.preventDefault();
      if (input.value.trim()) this.answer(input.value.trim());
    };
  }

  /** @returns {HTMLElement | null | undefined} */
  editor() {
    return this.closest(".jp-Cell")?.querySelector(".cm-content");
  }

  /** Return the lines of the cell's code. */
  lines() {
    return [...(this.editor()?.querySelectorAll(".cm-line") ?? [])].map(
      (line) => line.textContent ?? "",
    );
  }

  /** Return how the line that checks this exercise begins. */
  call() {
    return `check(${JSON.stringify(this.dataset.exercise)}`;
  }

  /** @param {string} line */
  asks(line) {
    return line.startsWith(this.call());
  }

  /** @param {string} typed */
  answer(typed) {
    const editor = this.editor();
    if (!editor) return;
    const answered = `${this.call()}, ${JSON.stringify(typed)})`;
    const lines = this.lines().map((line) => (this.asks(line) ? answered : line));
    editor.focus();
    getSelection()?.selectAllChildren(editor);
    document.execCommand("insertText", false, lines.join("\n"));
    const run = { key: "Enter", keyCode: ENTER, shiftKey: true, bubbles: true, cancelable: true };
    setTimeout(() => editor.dispatchEvent(new KeyboardEvent("keydown", run))); // once the editor has read it
  }
}

if (!customElements.get("cinco-answer")) customElements.define("cinco-answer", AnswerBox);
