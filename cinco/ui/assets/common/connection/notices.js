// The banner, for as long as something is wrong, and the toast, for a refusal.

const TOAST_MS = 4000;
const MS_A_LETTER = 50;

export function createNotices() {
  const element = part("div", "shell-notices");
  const banner = part("div", "shell-banner", "status");
  const toast = part("div", "shell-toast", "alert");
  element.append(banner, toast);
  let timer;
  return {
    element,
    banner(text) {
      if (banner.textContent !== (text ?? "")) banner.textContent = text ?? "";
    },
    toast(text, closeLabel) {
      const close = Object.assign(part("button", "shell-close"), { textContent: "×" });
      close.setAttribute("aria-label", closeLabel);
      close.onclick = () => toast.replaceChildren();
      toast.replaceChildren(Object.assign(part("span", ""), { textContent: text }), close);
      clearTimeout(timer);
      timer = setTimeout(close.onclick, TOAST_MS + MS_A_LETTER * text.length);
    },
  };
}

function part(tag, className, role) {
  const element = Object.assign(document.createElement(tag), { className });
  if (role) element.setAttribute("role", role);
  return element;
}
