type Run = <T>(
  mode: IDBTransactionMode,
  request: (store: IDBObjectStore) => IDBRequest<T>,
) => Promise<T | undefined>;

/** Runs requests on the one store of a database. Where the browser refuses, they give nothing. */
export function objectStore(databaseName: string, name: string, keyPath: string | string[]): Run {
  let database: Promise<IDBDatabase> | undefined;
  const open = (): Promise<IDBDatabase> => {
    const opening = indexedDB.open(databaseName);
    opening.onupgradeneeded = () => opening.result.createObjectStore(name, { keyPath });
    return resultOf(opening);
  };
  return async (mode, request) => {
    try {
      database ??= open();
      return await resultOf(request((await database).transaction(name, mode).objectStore(name)));
    } catch {
      return undefined;
    }
  };
}

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
