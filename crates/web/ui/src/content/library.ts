import { whenSignedIn } from "../sign-in.ts";

const loading = new Map<string, Promise<unknown>>();

/** Loads a large library the first time that a block needs it, and returns its global. */
export function loadLibrary<T>(file: string, global: string): Promise<T> {
  const load = (resolve: (value: unknown) => void, reject: (error: Error) => void): void => {
    const script = document.createElement("script");
    script.src = `/assets/${file}`;
    script.onload = () => resolve(Reflect.get(globalThis, global));
    script.onerror = () => {
      loading.delete(file);
      reject(new Error("the server cannot be reached"));
    };
    document.head.append(script);
  };
  if (!loading.has(file))
    loading.set(
      file,
      whenSignedIn().then(() => new Promise(load)),
    );
  return loading.get(file) as Promise<T>;
}
