import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { Blocks } from "../content/blocks.tsx";
import type { InterviewState } from "../state/interview.ts";

/** The end of what the agent said before it asked, which opens to all of it. */
export function AgentSaid({ interview }: { interview: InterviewState }): VNode | null {
  const isOpen = useSignal(false);
  const { said } = interview.content.value;
  if (!said) return null;
  return (
    <details
      class="said"
      onToggle={(event) => {
        isOpen.value = event.currentTarget.open;
      }}
    >
      <summary>
        <b>{interview.progress.value.summary.agent} said</b>{" "}
        {!isOpen.value && <bdi>{said.excerpt}</bdi>}
      </summary>
      {isOpen.value && <Blocks blocks={said.blocks} />}
    </details>
  );
}
