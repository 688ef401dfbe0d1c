import type { VNode } from "preact";

/** Names the interviews that a list leaves out because they cannot be read. */
export function Damaged({ ids }: { ids: string[] }): VNode[] {
  return ids.map((id) => (
    <p key={id} class="banner">
      <span>
        Interview {id} is damaged; <code>querent forget {id}</code> deletes it.
      </span>
    </p>
  ));
}
