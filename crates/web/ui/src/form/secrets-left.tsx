import type { VNode } from "preact";
import type { InterviewState } from "../state/interview.ts";

/** Secrets that are in their files, although they are no answer. */
export function SecretsLeft({ interview }: { interview: InterviewState }): VNode {
  return (
    <>
      {interview.progress.value.secretsLeft.map((sentence) => (
        <p key={sentence} class="banner">
          {sentence}
        </p>
      ))}
    </>
  );
}
