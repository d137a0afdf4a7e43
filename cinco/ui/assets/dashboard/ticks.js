// The body of a Bokeh tick formatter. `tick`, `locale` and `style` come from Bokeh.
return tick.toLocaleString(locale, { style, maximumSignificantDigits: 4 });
