import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { connection, serverNow } from "../state/inbox.ts";
import type { InterviewState } from "../state/interview.ts";
import { Dialog } from "./dialog.tsx";

const LONGEST_WARNING_MS = 30_000;

/** The time left without activity. Shortly before the end, a dialog asks whether to stay. */
export function Countdown({ interview }: { interview: InterviewState }): VNode {
  const now = useSignal(serverNow());
  const { expiresAt, summary } = interview.progress.value;
  const total = (summary.timeout ?? 0) * 1000;
  const left = Math.min(Math.max((expiresAt ?? 0) - now.value, 0), total);
  // While the server is away the countdown cannot be restarted, so the dialog would be useless.
  const isLive = connection.value === "live" && !interview.saveError.value;
  const warns = isLive && left < Math.min(total / 3, LONGEST_WARNING_MS);

  useEffect(() => {
    const timer = setInterval(() => {
      now.value = serverNow();
    }, 250);
    return () => clearInterval(timer);
  }, []);
  useEffect(() => {
    if (left === 0 && isLive) void interview.applyNow({ edit: "expire" });
  }, [left === 0, isLive]);

  const seconds = Math.ceil(left / 1000);
  const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return (
    <>
      <span class="pill" role="timer">
        {clock} left
      </span>
      {warns && (
        <Dialog
          name="countdown"
          title="Still there?"
          stay="Stay"
          go="Close"
          onStay={() => interview.edit({ edit: "touch" })}
          onGo={() => interview.applyNow({ edit: "cancel" })}
        >
          <p>These questions time out in {clock}, with nothing chosen. What you entered is kept.</p>
        </Dialog>
      )}
    </>
  );
}
