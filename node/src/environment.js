// Points process.env at the mock, for child processes and for clients that do not use `fetch`.

/** @typedef {Record<string, Record<string, string | null>>} ByClass A constructor's defaults. Null hides one. */

/** @type {NodeJS.ProcessEnv | undefined} */
let view;

/**
 * Some clients refuse to be built while a variable that other clients need is set, so those see other values.
 * @param {Record<string, string>} variables
 * @param {ByClass} byClass
 */
exports.setVariables = (variables, byClass) => {
  if (process.env !== view) process.env = view = viewOf(process.env, byClass); // A test may have replaced it.
  Object.assign(process.env, variables);
};

/**
 * @param {NodeJS.ProcessEnv} variables
 * @param {ByClass} byClass
 */
function viewOf(variables, byClass) {
  return new Proxy(variables, {
    get(_, name) {
      for (const [reader, values] of Object.entries(byClass)) {
        if (Object.hasOwn(values, name) && new Error().stack?.includes(`new ${reader} `)) {
          const value = values[String(name)];
          return value === null ? undefined : (variables[String(name)] ?? value);
        }
      }
      return Reflect.get(variables, name);
    },
    set: (_, name, value) => Reflect.set(variables, name, value),
  });
}
