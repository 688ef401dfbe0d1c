import { get } from "../api.ts";
import type { InterviewContent, InterviewView } from "../wire.generated.ts";

let prepare: ((content: InterviewContent) => Promise<void>) | undefined;

/** `step` loads what the page needs before it can draw this content. */
export function prepareViewsWith(step: typeof prepare): void {
  prepare = step;
}

export async function readView(id: string): Promise<InterviewView> {
  const view = await get<InterviewView>(`interviews/${id}`);
  await prepare?.(view.content);
  return view;
}
