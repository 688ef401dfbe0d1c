import type {
  Card,
  Clarification,
  Comment,
  Draft,
  Edit,
  Field,
  InterviewProgress,
  LineRange,
} from "../wire.generated.ts";
import { isEqual } from "./equality.ts";

/** What predicting an edit needs to know of its question. */
export type CardRules = Pick<Card, "id" | "kind" | "allowOther">;

/**
 * How the interview will look once the server has these edits. Whether they are valid is not judged
 * here. `tests/browser/optimistic.test.ts` checks the prediction against the core.
 */
export function overlay(
  progress: InterviewProgress,
  cards: CardRules[],
  edits: Edit[],
): InterviewProgress {
  let { note } = progress;
  const fields = [...progress.fields];
  for (const edit of edits) {
    if (edit.edit === "note" && edit.question === null) note = edit.text;
    const position = "question" in edit ? positionOf(edit.question, cards) : -1;
    const [field, card] = [fields[position], cards[position]];
    if (field && card && !isOfOldOptions(edit, field)) fields[position] = edited(field, card, edit);
  }
  return { ...progress, note, fields };
}

function positionOf(question: string | null, cards: CardRules[]): number {
  return cards.findIndex(({ id }) => id === question);
}

function isOfOldOptions(edit: Edit, { optionsSince }: Field): boolean {
  return "questionVersion" in edit && (edit.questionVersion ?? 0) < optionsSince;
}

function edited(field: Field, card: CardRules, edit: Edit): Field {
  const draft = storedDraft(field);
  const revised = (change: Partial<Draft>): Field => {
    const next = { ...draft, ...change };
    if (next.comments?.length === 0) delete next.comments;
    return {
      ...field,
      stance: "open",
      preselected: false,
      answered: isAnswer(next, card),
      draft: next,
    };
  };
  switch (edit.edit) {
    case "type":
      return revised({ text: edit.text });
    case "select":
      return revised({ selected: edit.selected.toSorted((a, b) => a - b) });
    case "clarify": {
      const others = draft.clarifications.filter(({ option }) => option !== edit.option);
      return revised({ clarifications: [...others, { option: edit.option, text: edit.text }] });
    }
    case "comment": {
      const { lines, text } = edit;
      const others = (draft.comments ?? []).filter((it) => !isEqual(it.lines, lines));
      const all = text.trim() ? [...others, { lines, text }] : others;
      return revised({ comments: all.sort((a, b) => compareRanges(a.lines, b.lines)) });
    }
    case "detach":
      return revised({ attachments: draft.attachments.filter((path) => path !== edit.path) });
    case "startUpload": {
      const { uploads } = field.unfinished;
      if (uploads.some(({ id }) => id === edit.upload.id)) return field;
      const unfinished = { ...field.unfinished, uploads: [...uploads, edit.upload] };
      return { ...revised({}), unfinished };
    }
    case "endUpload": {
      const uploads = field.unfinished.uploads.filter(({ id }) => id !== edit.id);
      return { ...field, unfinished: { ...field.unfinished, uploads } };
    }
    case "note":
      return { ...field, note: edit.text };
    case "typePath":
      return { ...field, unfinished: { ...field.unfinished, path: edit.text } };
    case "typePrompt": {
      const { option, text } = edit;
      const others = field.unfinished.prompts.filter((it) => it.option !== option);
      const prompts = text ? [...others, { option, text }] : others;
      return { ...field, unfinished: { ...field.unfinished, prompts } };
    }
    case "fill":
      if (edit.stance === "open" || (edit.stance === "noOption" && isAnswer(draft, card)))
        return revised({});
      return { ...field, stance: edit.stance, preselected: false, answered: true, draft };
    case "undecide":
      return revised({});
    default:
      return field;
  }
}

/** A preselection is shown but not stored, so an edit starts from an empty draft. */
function storedDraft({ draft, preselected }: Field): Draft {
  return preselected ? { ...draft, selected: [], text: "" } : draft;
}

function isEmpty({ selected, attachments, comments = [], text, secret }: Draft): boolean {
  const count = selected.length + attachments.length + comments.length;
  return !secret && count === 0 && text.trim() === "";
}

function isAnswer(draft: Draft, { kind, allowOther }: CardRules): boolean {
  const takesText = ["text", "number", "review"].includes(kind) || (allowOther && kind !== "image");
  return !isEmpty(takesText ? draft : { ...draft, text: "" });
}

/** Whether this would commit a draft that is no longer the question's. */
export function isOutdated(
  { question, draft }: Extract<Edit, { edit: "fill" }>,
  progress: InterviewProgress,
  cards: CardRules[],
): boolean {
  const field = progress.fields[positionOf(question, cards)];
  // The edit that cleared the preselection may have been replaced by this one.
  if (field?.preselected && isEmpty(draft)) return false;
  const now = field?.draft;
  if (!isEqual(now?.comments, draft.comments)) return true;
  return now?.text !== draft.text || now.selected.join() !== draft.selected.join();
}

/** The stored value that an edit would replace, as text. Undefined for one not worth keeping. */
export function replacedBy(
  edit: Edit,
  progress: InterviewProgress,
  cards: CardRules[],
): string | undefined {
  const field = progress.fields["question" in edit ? positionOf(edit.question, cards) : -1];
  // Text for a question that has been replaced is set aside, and overwrites none of the new one's.
  if (field && "text" in edit && isOfOldOptions(edit, field)) return "";
  switch (edit.edit) {
    case "type":
    case "nudge":
      return field && storedDraft(field).text;
    case "fill":
    case "undecide":
      return field?.stance;
    case "detach":
      return edit.path;
    case "startUpload":
      return edit.upload.id;
    case "endUpload":
      return edit.id;
    case "select":
      return field && storedDraft(field).selected.join();
    case "clarify":
      return textFor(edit.option, field?.draft.clarifications);
    case "comment":
      return commentOn(edit.lines, field?.draft.comments);
    case "typePrompt":
      return textFor(edit.option, field?.unfinished.prompts);
    case "typePath":
      return field?.unfinished.path;
    case "note":
      return edit.question === null ? progress.note : field?.note;
    default:
      return undefined;
  }
}

/** One option's entry among clarifications or prompts. */
export function textFor(option: number, texts: Clarification[] = []): string {
  return texts.find((it) => it.option === option)?.text ?? "";
}

export function commentOn(lines: LineRange, comments: Comment[] = []): string {
  return comments.find((it) => compareRanges(it.lines, lines) === 0)?.text ?? "";
}

export function compareRanges(a: LineRange, b: LineRange): number {
  return a.first - b.first || a.last - b.last;
}
