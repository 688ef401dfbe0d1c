import type { VNode } from "preact";
import { useObjectUrl } from "../content/image.tsx";
import type { InterviewState } from "../state/interview.ts";
import type { LocalImage } from "../state/uploads.ts";
import type { Upload } from "../wire.generated.ts";
import type { ItemProps } from "./item-props.ts";

/** An image on its way. One that was picked in another browser has only its name here. */
export function UploadThumbnail(props: ItemProps & { upload: Upload }): VNode {
  const { uploads } = props.interview;
  const { id, name } = props.upload;
  const image = uploads.images.value.find((it) => it.id === id);
  const sent = image?.sent.value;
  return (
    <li class="uploading">
      {image && <Preview image={image} />}
      <div>
        <span>{name}</span>
        <progress aria-label={`Upload of ${name}`} value={sent ?? 0} />
        <small>
          {image ? statusOf(image) : "Not arrived from where it was picked"}{" "}
          {image?.failure.value && (
            <button type="button" class="link" onClick={() => uploads.retry(image)}>
              Try again
            </button>
          )}
        </small>
      </div>
      <button
        type="button"
        class="quiet"
        aria-label={`Remove ${name}`}
        onClick={() => uploads.remove(props.item.card.id, id)}
      >
        ×
      </button>
    </li>
  );
}

/** That a submit or a send has been asked for, and what it is waiting for. */
export function AwaitedImages({ interview }: { interview: InterviewState }): VNode {
  const [first, ...others] = interview.pendingImages.awaited.value;
  const image = interview.uploads.images.value.find(({ id }) => id === first?.id);
  return (
    <p class="awaited-images" role="status">
      {first && (
        <>
          Sending as soon as{" "}
          {others.length > 0 ? `${others.length + 1} images have` : `${first.name} has`} arrived.{" "}
          <progress aria-hidden value={image?.sent.value ?? 0} />
        </>
      )}
    </p>
  );
}

/** The images that an interview ended without, to be saved or copied. */
export function UnsentImages({ interview }: { interview: InterviewState }): VNode | null {
  const images = interview.uploads.images.value;
  if (images.length === 0) return null;
  return (
    <ul class="thumbnails" aria-label="Images that were not sent">
      {images.map((image) => (
        <li key={image.id}>
          <Preview image={image} />
          <span>{image.name} was not sent</span>
        </li>
      ))}
    </ul>
  );
}

function Preview({ image }: { image: LocalImage }): VNode | null {
  const { url } = useObjectUrl(image.id, async () => image.file);
  return url ? <img src={url} alt="" /> : null;
}

function statusOf({ sent, failure }: LocalImage): string {
  if (sent.value === undefined) return failure.value ?? "Waiting to upload";
  return sent.value < 1 ? `Uploading, ${Math.floor(sent.value * 100)}%` : "Almost there";
}
