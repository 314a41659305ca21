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
