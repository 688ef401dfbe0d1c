// The bytes of images that the server does not have yet, so that they outlive the page. Where the
// browser refuses to store them, they last as long as the page.

import { objectStore } from "./object-store.ts";

export interface StoredUpload {
  interview: string;
  question: string;
  id: string;
  name: string;
  /** Not a File, which a browser may store as a mere reference. */
  bytes: ArrayBuffer;
  /** Whether the store has listed it as on its way. If not, it cannot have arrived. */
  wasListed: boolean;
}

type Key = [interview: string, id: string];

const run = objectStore("querent", "uploads", ["interview", "id"]);

export async function storeUpload(upload: StoredUpload): Promise<void> {
  await run("readwrite", (store) => store.put(upload));
}

export async function storedUploads(interview: string): Promise<StoredUpload[]> {
  return (await run("readonly", (store) => store.getAll(allOf(interview)))) ?? [];
}

/** Without an id, deletes all that the interview has. */
export async function deleteUploads(interview: string, id?: string): Promise<void> {
  await run("readwrite", (store) => store.delete(id ? [interview, id] : allOf(interview)));
}

export async function interviewsWithUploads(): Promise<string[]> {
  const keys = (await run("readonly", (store) => store.getAllKeys())) ?? [];
  return (keys as Key[]).map(([interview]) => interview);
}

function allOf(interview: string): IDBKeyRange {
  // An array sorts after every string.
  return IDBKeyRange.bound([interview], [interview, []]);
}
