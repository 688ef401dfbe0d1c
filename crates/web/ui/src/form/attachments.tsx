import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { useStoredImage } from "../content/image.tsx";
import type { Item, Sheet } from "../sheet.ts";
import type { ItemProps } from "./card.tsx";
import { goOn } from "./keyboard.ts";
import { TextBox } from "./text-box.tsx";

export async function attachAll(sheet: Sheet, item: Item, files: FileList): Promise<void> {
  for (const file of [...files]) {
    if (!(await sheet.attach(item, file))) return;
  }
}

export function Attachments({ sheet, item, isOpen }: ItemProps & { isOpen: boolean }): VNode {
  const picker = useRef<HTMLInputElement>(null);

  const { card, field } = item;
  const path = sheet.paths.value.get(card.id) ?? "";
  const attachPath = (box: HTMLTextAreaElement): void => {
    if (path.trim()) void sheet.attachPaths();
    else goOn(box);
  };
  return (
    <>
      {field.draft.attachments.length > 0 && (
        <ul class="thumbnails">
          {field.draft.attachments.map((path) => (
            <Thumbnail key={path} sheet={sheet} item={item} path={path} />
          ))}
        </ul>
      )}
      {(isOpen || path) && (
        <div class="dropzone">
          <p>
            Drop or paste an image, or{" "}
            <button type="button" class="button" data-stop onClick={() => picker.current?.click()}>
              Choose a file
            </button>
          </p>
          <TextBox
            label={`Path of an image for ${card.name}`}
            placeholder="…or type its path and press Enter"
            value={path}
            isStop
            onEnter={attachPath}
            onText={(text) => sheet.setPath(card.id, text)}
          />
          <input
            ref={picker}
            type="file"
            accept="image/png,image/jpeg,image/gif,image/webp"
            multiple
            hidden
            onChange={async ({ currentTarget: input }) => {
              if (input.files) await attachAll(sheet, item, input.files);
              input.value = "";
            }}
          />
        </div>
      )}
    </>
  );
}

function Thumbnail({ sheet, item, path }: ItemProps & { path: string }): VNode {
  const { url } = useStoredImage(sheet.progress.value.images[path]);
  const name = path.split(/[\\/]/).at(-1);
  const remove = (): void => {
    sheet.edit({ edit: "detach", question: item.card.id, path });
    sheet.settle(item.card.id);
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
