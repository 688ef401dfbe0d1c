import { signal } from "@preact/signals";
import type { FunctionComponent, VNode } from "preact";
import type { InterviewContent } from "../wire.generated.ts";
import type { ReviewProps } from "./review-props.ts";

const loaded = signal<FunctionComponent<ReviewProps> | undefined>(undefined);

/** Runs before an interview is shown, so that the focus never starts anywhere but in the document. */
export async function loadReviewFor({ cards }: InterviewContent): Promise<void> {
  if (loaded.value || !cards.some(({ document }) => document)) return;
  const both = Promise.all([import("../review/review.tsx"), loadStyles()]);
  loaded.value = (await both.catch(() => undefined))?.[0].Review;
}

function loadStyles(): Promise<unknown> {
  return new Promise((onload, onerror) => {
    const sheet = { rel: "stylesheet", href: "/assets/review.css", onload, onerror };
    document.head.append(Object.assign(document.createElement("link"), sheet));
  });
}

export function LazyReview(props: ReviewProps): VNode {
  const Review = loaded.value;
  if (Review) return <Review {...props} />;
  // A browser does not try again for a module that failed to load.
  return (
    <p class="problem">
      The document could not be loaded.{" "}
      <button type="button" class="link" data-stop onClick={() => location.reload()}>
        Reload the page
      </button>
    </p>
  );
}
