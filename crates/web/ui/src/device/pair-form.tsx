import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { pair, wasOfferRefused } from "./sign-in.ts";

const CODE_LENGTH = 8;
const REFUSED =
  "That did not work. A link or a code works once, for ten minutes and five tries. " +
  "Check it, or run the command again.";

/** A Home Screen app may share no storage with the browser, so it is paired from inside. */
export function PairForm(): VNode {
  const code = useSignal("");
  const isSending = useSignal(false);
  const problem = useSignal("");
  const send = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (isSending.value) return;
    const typed = code.value.replace(/[^a-z0-9]/gi, "");
    // Half a code would only use up a try.
    problem.value = typed.length === CODE_LENGTH ? "" : "A code has eight letters and digits.";
    if (problem.value) return;
    wasOfferRefused.value = false;
    // Once it is accepted, this form stays only until the page has signed in.
    isSending.value = true;
    isSending.value = await pair(typed).catch(() => {
      problem.value = "Your computer cannot be reached. Try again.";
      return false;
    });
  };
  return (
    <form class="pair" onSubmit={send}>
      <h1>Pair this device</h1>
      <p>
        On your computer, run <code>querent pair</code>, and type the code that it shows.
      </p>
      <input
        aria-label="Pairing code"
        placeholder="XXXX-XXXX"
        autocapitalize="characters"
        autocomplete="off"
        autocorrect="off"
        spellcheck={false}
        enterkeyhint="go"
        value={code.value}
        onInput={({ currentTarget }) => {
          code.value = currentTarget.value;
        }}
      />
      <p class="warning" role="alert">
        {problem.value || (wasOfferRefused.value && REFUSED)}
      </p>
      <button type="submit" class="button primary" aria-disabled={isSending.value}>
        {isSending.value ? "Pairing…" : "Pair"}
      </button>
    </form>
  );
}
