import { useSignal } from "@preact/signals";
import { createContext, type VNode } from "preact";
import { useContext, useEffect } from "preact/hooks";
import { request } from "../api.ts";
import { whenSignedIn } from "../sign-in.ts";
import type { ImageSource } from "../wire.generated.ts";
import { DrawError } from "./code.tsx";
import { Enlarge } from "./enlarge.tsx";
import { Frame } from "./frame.tsx";

/** The id of the interview whose stored images are shown. */
export const InterviewIdContext = createContext("");

const NOT_AN_IMAGE = "it is not an image that the browser can read";

interface Loaded {
  url?: string;
  error?: unknown;
}

export function ContentImage({ source, alt }: { source: ImageSource; alt: string }): VNode {
  const isAllowed = useSignal(false);
  const failed = useSignal(false);
  const isShrunk = useSignal(false);
  const stored = useStoredImage(source.from === "file" ? source.id : undefined);
  const fail = (): void => {
    failed.value = true;
  };
  const destination =
    source.from === "file" ? source.name : source.from === "data" ? source.uri : source.url;
  if (stored.error || failed.value) {
    return (
      <DrawError
        what="image"
        error={stored.error ?? NOT_AN_IMAGE}
        source={`${alt}\n${destination.slice(0, 300)}`.trim()}
      />
    );
  }
  if (source.from !== "remote") {
    const url = source.from === "data" ? source.uri : stored.url;
    if (!url) return <span class="hint">{alt}</span>;
    const measure = ({ naturalWidth, width }: HTMLImageElement): void => {
      isShrunk.value = naturalWidth > width;
    };
    return (
      <>
        <img src={url} alt={alt} onError={fail} onLoad={(event) => measure(event.currentTarget)} />
        {isShrunk.value && <Enlarge url={url} what={alt || "the image"} />}
      </>
    );
  }
  if (isAllowed.value) return <Frame image={{ url: source.url, alt }} onFailure={fail} />;
  // Loading it would tell another machine that the page is open, and whatever the address holds.
  const allow = (): void => {
    isAllowed.value = true;
  };
  return (
    <button type="button" class="remote" onClick={allow}>
      <b>Load {alt ? `“${alt}”` : "this image"}</b> <span>{source.url}</span>
    </button>
  );
}

/** An `img` cannot send the token, so the bytes are fetched first. */
export function useStoredImage(id: string | undefined): Loaded {
  const interview = useContext(InterviewIdContext);
  return useObjectUrl(id, async () => {
    await whenSignedIn();
    return (await request(`interviews/${interview}/images/${id}`)).blob();
  });
}

/** A URL for the blob that `create` gives, created again when `key` changes. */
export function useObjectUrl(key: string | undefined, create: () => Promise<Blob>): Loaded {
  const loaded = useSignal<Loaded>({});
  useEffect(() => {
    if (key === undefined) return;
    const created = create().then(
      (blob): Loaded => ({ url: URL.createObjectURL(blob) }),
      (error): Loaded => ({ error }),
    );
    void created.then((result) => {
      loaded.value = result;
    });
    return () => void created.then(({ url }) => url && URL.revokeObjectURL(url));
  }, [key]);
  return loaded.value;
}
