import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { useStoredImage } from "../content/image.tsx";
import { isDevice } from "../device/mode.ts";
import type { ItemProps } from "./item-props.ts";
import { advance } from "./keyboard.ts";
import { TextBox } from "./text-box.tsx";
import { UploadThumbnail } from "./uploads.tsx";

export function Attachments({ interview, item, isOpen }: ItemProps & { isOpen: boolean }): VNode {
  const picker = useRef<HTMLInputElement>(null);

  const { card, field } = item;
  const { path, uploads } = field.unfinished;
  const refusals = interview.uploads.refusals.value.get(card.id) ?? [];
  const attachPath = (box: HTMLTextAreaElement): void => {
    if (path.trim()) void interview.pendingImages.attachPath(item);
    else advance(box);
  };
  return (
    <>
      {field.draft.attachments.length + uploads.length > 0 && (
        <ul class="thumbnails">
          {field.draft.attachments.map((path) => (
            <Thumbnail key={path} interview={interview} item={item} path={path} />
          ))}
          {uploads.map((upload) => (
            <UploadThumbnail key={upload.id} interview={interview} item={item} upload={upload} />
          ))}
        </ul>
      )}
      {refusals.length > 0 && (
        <p class="problem" role="alert">
          {refusals.join(" ")}{" "}
          <button
            type="button"
            class="link"
            onClick={() => interview.uploads.clearRefusals(card.id)}
          >
            Hide this
          </button>
        </p>
      )}
      {(isOpen || path) && (
        <div class="dropzone">
          <p>
            {!isDevice && "Drop or paste an image, or "}
            <button type="button" class="button" data-stop onClick={() => picker.current?.click()}>
              Choose a file
            </button>
          </p>
          {isDevice ? (
            path && <PathFromDesk interview={interview} item={item} />
          ) : (
            <TextBox
              label={`Path of an image for ${card.name}`}
              placeholder="…or type its path and press Enter"
              value={path}
              isStop
              onEnter={attachPath}
              onText={(text) => interview.edit({ edit: "typePath", question: card.id, text })}
            />
          )}
          <input
            ref={picker}
            type="file"
            accept="image/png,image/jpeg,image/gif,image/webp"
            multiple
            hidden
            onChange={({ currentTarget: input }) => {
              interview.uploads.add(item, [...(input.files ?? [])]);
              input.value = "";
            }}
          />
        </div>
      )}
    </>
  );
}

/** A device has no file read for it, so all that it can do with a typed path is to remove it. */
function PathFromDesk({ interview, item }: ItemProps): VNode {
  const remove = (): void => interview.edit({ edit: "typePath", question: item.card.id, text: "" });
  return (
    <p>
      <code>{item.field.unfinished.path}</code>{" "}
      <button type="button" class="button" onClick={remove}>
        Remove the path
      </button>
    </p>
  );
}

function Thumbnail({ interview, item, path }: ItemProps & { path: string }): VNode {
  const { url } = useStoredImage(interview.progress.value.images[path]);
  const name = path.split(/[\\/]/).at(-1);
  const remove = (): void => {
    interview.edit({ edit: "detach", question: item.card.id, path });
    interview.commit(item.card.id);
  };
  return (
    <li>
      {url && <img src={url} alt="" />}
      <span>{name}</span>
      <button type="button" class="quiet" aria-label={`Remove ${name}`} onClick={remove}>
        ×
      </button>
    </li>
  );
}
