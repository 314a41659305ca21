type Method = (...args: never[]) => unknown;

/** Replaces a method of one object with one that is handed the original. */
export function intercept<T extends Record<K, Method>, K extends keyof T>(
  object: T,
  key: K,
  replace: (original: T[K], ...args: Parameters<T[K]>) => unknown,
): void {
  const original = object[key].bind(object) as T[K];
  const value = (...args: Parameters<T[K]>): unknown => replace(original, ...args);
  Object.defineProperty(object, key, { value, configurable: true, writable: true });
}

/** A descriptor with some fields replaced. A spread would lose those that it inherits, which WebGPU reads too. */
export function amended<T extends object>(given: T, changes: Partial<T>): T {
  const copy = {} as T;
  for (const key in given) copy[key] = given[key];
  // The getters of a class are not enumerable.
  return Object.setPrototypeOf(Object.assign(copy, changes), Object.getPrototypeOf(given));
}
