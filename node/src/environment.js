// Points process.env at the mock, for child processes and for clients that do not use `fetch`.

/** @typedef {Record<string, Record<string, string | null>>} ByClass What a class's constructor reads in place of a variable. */

/** @type {NodeJS.ProcessEnv | undefined} */
let view;

/**
 * Some clients refuse to be built while a variable that other clients need is set, so those see other values.
 * @param {Record<string, string | null>} variables null unsets one
 * @param {ByClass} byClass
 */
exports.setVariables = (variables, byClass) => {
  if (process.env !== view) process.env = view = viewOf(process.env, byClass); // A test may have replaced it.
  for (const [name, value] of Object.entries(variables)) {
    if (value === null) Reflect.deleteProperty(process.env, name);
    else process.env[name] = value;
  }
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
