// Numbers and dates as the reader's language writes them.

export function createFormats(language) {
  const formats = new Map();

  function number(value, digits = 0, signDisplay = "auto") {
    const key = `${digits} ${signDisplay}`;
    const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay, useGrouping: true };
    if (!formats.has(key)) formats.set(key, new Intl.NumberFormat(language, options));
    return formats.get(key).format(value).replace("-", "−");
  }

  /** Rounding must not turn "very likely" into "certain". */
  function percent(chance, digits = 0) {
    const step = 10 ** -digits;
    if (chance > 0 && chance < step / 200) return `<${number(step, digits)}%`;
    if (chance < 1 && chance >= 1 - step / 200) return `>${number(100 - step, digits)}%`;
    return `${number(chance * 100, digits)}%`;
  }

  const signed = (value, digits = 0) => number(value, digits, "exceptZero");
  const when = (seconds, dateStyle = "medium") => new Date(seconds * 1000).toLocaleString(language, { dateStyle, timeStyle: "short" });
  return { number, signed, percent, when };
}
