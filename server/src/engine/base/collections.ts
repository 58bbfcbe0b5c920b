export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** Keeps the first item for each key. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  return [...groupBy(items, keyOf).values()].map((group) => group[0]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Remembers a pure function's result for as long as its argument lives. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) known.set(key, (value = compute(key)));
    return value as V;
  };
}

/** Remembers a pure function's latest result. This is for a question that is asked several times in a row, and then never again. */
export function rememberingLast<K, V>(compute: (key: K) => V): (key: K) => V {
  let last: { key: K; value: V } | undefined;
  return (key) => (last && last.key === key ? last : (last = { key, value: compute(key) })).value;
}

/** Runs a computation when its result is first wanted, and remembers the result. */
export function once<V>(compute: () => V): () => V {
  let known: { value: V } | undefined;
  return () => (known ??= { value: compute() }).value;
}

/** In a sorted list, the index of the last item whose key is at most `limit`, or else -1. */
export function lastAtOrBefore<T>(items: ArrayLike<T>, limit: number, keyOf: (item: T) => number): number {
  let low = -1;
  for (let high = items.length - 1; low < high;) {
    const middle = Math.ceil((low + high) / 2);
    if (keyOf(items[middle] as T) <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}
