import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { connection, serverNow } from "../state/inbox.ts";
import type { InterviewState } from "../state/interview.ts";
import { ClickShield } from "./click-shield.tsx";

const LONGEST_WARNING_MS = 30_000;

/** The time left without activity. Shortly before the end, a notice asks whether to stay. */
export function Countdown({ interview }: { interview: InterviewState }): VNode {
  const now = useSignal(serverNow());
  const { expiresAt, summary } = interview.progress.value;
  const total = (summary.timeout ?? 0) * 1000;
  const left = Math.min(Math.max((expiresAt ?? 0) - now.value, 0), total);
  // While the server is away the countdown cannot be restarted, so the notice would be useless.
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
        // It is not modal and takes no focus, so that a key still goes where it was meant to.
        <dialog id="countdown" open aria-labelledby="still-there">
          <div role="alert">
            <h2 id="still-there">Still there?</h2>
          </div>
          <p>These questions time out in {clock}, with nothing chosen. What you entered is kept.</p>
          <div class="buttons">
            <button
              type="button"
              class="button primary"
              onClick={() => interview.edit({ edit: "touch" })}
            >
              Stay
            </button>
            <button
              type="button"
              class="button"
              onClick={() => interview.applyNow({ edit: "cancel" })}
            >
              Close
            </button>
          </div>
          <ClickShield />
        </dialog>
      )}
    </>
  );
}
