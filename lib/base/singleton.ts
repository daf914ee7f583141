/**
 * State with one instance per process. Next gives instrumentation, pages and route handlers their own
 * copies of each module, so a module-level variable would exist several times.
 */
export function singleton<Value>(name: string, create: () => Value): Value {
  const key = Symbol.for(`reins.${name}`);
  if (!Reflect.has(globalThis, key)) {
    Reflect.set(globalThis, key, create());
  }
  return Reflect.get(globalThis, key);
}
