import { get, HttpError } from "../api.ts";
import type { InterviewView } from "../wire.generated.ts";
import { deleteStoredEdits, interviewsWithEdits } from "./outbox.ts";
import { deleteUploads, interviewsWithUploads } from "./upload-storage.ts";

/** Deletes all that this browser keeps of an interview that the store no longer has. */
export async function deleteLocalData(id: string): Promise<void> {
  deleteStoredEdits(id);
  const keys = Object.keys(sessionStorage).filter((key) => key.endsWith(`:${id}`));
  for (const key of keys) sessionStorage.removeItem(key);
  await deleteUploads(id);
}

/** Does so for each interview that was forgotten while this page did not show it. */
export async function deleteForgotten(pendingIds: string[]): Promise<void> {
  const kept = new Set([...interviewsWithEdits(), ...(await interviewsWithUploads())]);
  for (const id of [...kept].filter((it) => !pendingIds.includes(it))) {
    await get<InterviewView>(`interviews/${id}`).catch(async (error) => {
      if (error instanceof HttpError && error.status === 404) await deleteLocalData(id);
    });
  }
}
