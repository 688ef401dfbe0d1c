import type { Edit, Field, InterviewProgress } from "../wire.generated.ts";

/** How the interview will look once these edits are in. Whether they are valid is not judged here. */
export function overlay(
  progress: InterviewProgress,
  ids: string[],
  edits: Edit[],
): InterviewProgress {
  let { note } = progress;
  const fields = [...progress.fields];
  for (const edit of edits) {
    if (edit.edit === "note" && edit.question === null) note = edit.text;
    const position = "question" in edit ? ids.indexOf(edit.question ?? "") : -1;
    const field = fields[position];
    if (field && !isOfOldOptions(edit, field)) fields[position] = edited(field, edit);
  }
  return { ...progress, note, fields };
}

function isOfOldOptions(edit: Edit, { optionsSince }: Field): boolean {
  return "questionVersion" in edit && (edit.questionVersion ?? 0) < optionsSince;
}

function edited(field: Field, edit: Edit): Field {
  const { draft } = field;
  const revised = (change: Partial<Field["draft"]>): Field => {
    const next = { ...draft, ...change };
    const answered = next.selected.length + next.attachments.length > 0 || next.text.trim() !== "";
    return { ...field, stance: "open", preselected: false, answered, draft: next };
  };
  switch (edit.edit) {
    case "type":
      return revised({ text: edit.text });
    case "select":
      return revised({ selected: edit.selected });
    case "clarify": {
      const others = draft.clarifications.filter(({ option }) => option !== edit.option);
      return revised({ clarifications: [...others, { option: edit.option, text: edit.text }] });
    }
    case "detach":
      return revised({ attachments: draft.attachments.filter((path) => path !== edit.path) });
    case "note":
      return { ...field, note: edit.text };
    case "fill":
      return { ...field, stance: edit.stance, answered: field.answered || edit.stance !== "open" };
    case "undecide":
      return revised({});
    default:
      return field;
  }
}

/** Whether this would commit a draft that is no longer the question's. */
export function isOutdated(
  { question, draft }: Extract<Edit, { edit: "fill" }>,
  progress: InterviewProgress,
  ids: string[],
): boolean {
  const now = progress.fields[ids.indexOf(question)]?.draft;
  return now?.text !== draft.text || now.selected.join() !== draft.selected.join();
}

/** The value that an edit would replace, as text; nothing for one that is not worth keeping. */
export function replacedBy(
  edit: Edit,
  progress: InterviewProgress,
  ids: string[],
): string | undefined {
  const field = progress.fields["question" in edit ? ids.indexOf(edit.question ?? "") : -1];
  switch (edit.edit) {
    case "type":
    case "nudge":
      return field?.draft.text;
    case "fill":
    case "undecide":
      return field?.stance;
    case "detach":
      return edit.path;
    case "select":
      return field?.draft.selected.join();
    case "clarify":
      return field?.draft.clarifications.find(({ option }) => option === edit.option)?.text ?? "";
    case "note":
      return edit.question === null ? progress.note : field?.note;
    default:
      return undefined;
  }
}
