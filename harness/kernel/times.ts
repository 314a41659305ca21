/** `Array.from({ length }, make)`, which Node 20 runs several times slower. */
export function times<T>(count: number, make: (i: number) => T): T[] {
  const made: T[] = [];
  for (let i = 0; i < count; i++) made.push(make(i));
  return made;
}
