// Lets Panel's script load without Bokeh's widgets and tables, from which it derives its own.
// It is a plain script, which panel_internals.py ends with a call.

/**
 * Register a stand-in for each module that Panel asks for. Bokeh prefers the real one if it has it.
 * @param {string[]} names
 */
// biome-ignore lint/correctness/noUnusedVariables: the call is added as it is served
function standInFor(names) {
  // Bokeh takes no notice of a class that is not a model, so none of these can be shown.
  const declarations = { define() {}, override() {}, internal() {}, mixins() {} };
  const Absent = Object.assign(class {}, declarations);
  /** @type {(require: unknown, module: {exports: object}) => void} */
  const standIn = (_, module) => {
    module.exports = new Proxy({}, { get: () => Absent });
  };
  const modules = Object.fromEntries(["stand_ins", ...names].map((name) => [name, standIn]));
  Reflect.get(window, "Bokeh").register_plugin(modules, "stand_ins");
}
