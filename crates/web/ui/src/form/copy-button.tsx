import { useSignal } from "@preact/signals";
import type { VNode } from "preact";

export function CopyButton({ text }: { text: string }): VNode {
  const result = useSignal<{ text: string; label: string } | undefined>(undefined);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      result.value = { text, label: "Copied" };
    } catch {
      result.value = { text, label: "Select it to copy" };
    }
  };
  return (
    <button type="button" class="quiet" onClick={copy}>
      {result.value?.text === text ? result.value.label : "Copy"}
    </button>
  );
}
