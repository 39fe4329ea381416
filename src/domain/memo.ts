/** The result that is kept under `key`, worked out the first time that it is asked for. */
export function memo<T>(memory: Map<string, T>, key: string, work: () => T): T {
  if (!memory.has(key)) memory.set(key, work());
  return memory.get(key) as T;
}

/** Remembers a success, but lets a failure be tried again. */
export function remembered<T>(load: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    result ??= load().catch((error) => {
      result = undefined;
      throw error;
    });
    return result;
  };
}
