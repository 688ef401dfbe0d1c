/** The first invariant: every answer was on screen, and was committed by an action aimed at it. */

import type { Answer, Question, Sent } from "./agents.ts";
import type { Press, Witnessed } from "./witness.ts";

/** A press sooner than this after something came up was aimed at what was there before. */
const REACTION_MS = 200;
const BUTTONS = ["Skip", "Chat about this", "None of these"];

/** Says what is wrong with the answers that the agents got. */
export function unaimedAnswers(
  sent: Sent[],
  questions: Map<string, Question>,
  witnessed: Witnessed,
): string[] {
  const unused = new Set(witnessed.presses);
  return sent.flatMap(({ interview, isLive, answer }) => {
    const asks = (press: Press) =>
      isLive ? sends(press, answer.question) : submits(press, interview);
    const commits = [...unused].filter(asks);
    const commit = commits.find((press) => wasShownAt(press, answer, isLive));
    // In a live interview each answer needs a press of its own.
    if (commit && isLive) unused.delete(commit);
    const faults = [
      ...(commit ? [] : [commits.length > 0 ? "is not what was shown" : "was never asked to go"]),
      ...unaimedMarks(answer, questions, witnessed),
      ...unaimedWords(answer, questions, witnessed),
    ];
    return faults.map((fault) => `An answer ${fault}: ${JSON.stringify(answer)}`);
  });
}

function activates({ how }: Press): boolean {
  return ["click", "Enter", " "].includes(how);
}

function sends(press: Press, question: string): boolean {
  const { how, control, age } = press;
  if (press.question !== question || age < REACTION_MS) return false;
  if (["Send", ...BUTTONS].includes(control) && activates(press)) return true;
  return how === "Control+Enter" || (how === "Enter" && /^(?!Note).*Q\d/.test(control));
}

function submits(press: Press, interview: string): boolean {
  const { how, control, age, isFirst } = press;
  const isEarly = age < REACTION_MS && (how === "click" || isFirst);
  if (press.interview !== interview || isEarly) return false;
  return how === "Control+Enter" || (activates(press) && control.startsWith("Submit"));
}

/** The options or the button that stand for this answer on the page. */
function marksOf({ status, selected }: Answer): string[] {
  if (status === "skipped") return ["Skip"];
  if (status === "discuss") return ["Chat about this"];
  return selected?.length === 0 ? ["None of these"] : (selected ?? []).map(({ label }) => label);
}

function wasShownAt({ shown, control, how }: Press, answer: Answer, isLive: boolean): boolean {
  const card = shown[answer.question];
  const marks = marksOf(answer).join();
  // In a live interview, one press can both choose and send.
  const chosen = control.startsWith("Your own answer") ? "" : control;
  const isChosenNow = isLive && how !== "Control+Enter" && marks === chosen;
  if (!card || (card.marks.join() !== marks && !isChosenNow)) return false;
  const words = [answer.text, ...(answer.selected ?? []).map(({ note }) => note)].join("");
  // The words of an option that this very press gave up do not go.
  const kept = card.marks.join() === marks ? card.answer : "";
  const due = { skipped: "", discuss: card.own }[answer.status] ?? kept;
  return isWithin(words, card.text) && isWithin(due, `${words} ${answer.attachments}`);
}

function isWithin(part: string, whole: string): boolean {
  return entriesIn(part).every((entry) => whole.includes(entry));
}

function unaimedMarks(
  answer: Answer,
  questions: Map<string, Question>,
  { seen, presses, aims }: Witnessed,
): string[] {
  const options = questions.get(answer.question)?.options ?? [];
  const own = presses.filter((it) => it.question === answer.question && activates(it));
  const isAddedTo = (label: string) =>
    own.some(({ control }) => control !== label && options.some((it) => it.label === control)) ||
    Object.values(aims).some((it) => it.isAhead || it.question === answer.question) ||
    own.some(({ control }) => /^(Details|Clarification|Your own|Path)/.test(control));
  const faults = answer.number === undefined ? [] : ["has a number, and no digit was typed"];

  const labels = (answer.selected ?? []).map(({ label }) => label);
  const needed = answer.preselected ? options.map(({ label }) => label) : labels;
  for (const part of answer.preselected ? [answer.question, ...needed] : needed)
    if (!seen.includes(part)) faults.push(`rests on ${part}, which was never on screen`);

  for (const mark of marksOf(answer)) {
    // A preselection stays if it is left alone, and becomes the person's own if they add to it.
    const isAdvised = options.some(({ label, recommended }) => label === mark && recommended);
    const isKept = isAdvised && (answer.preselected || isAddedTo(mark));
    if (!isKept && !own.some(({ control }) => control === mark))
      faults.push(`has ${mark}, which was never pressed`);
  }
  return faults;
}

function unaimedWords(
  { question, text, note, attachments, selected = [] }: Answer,
  questions: Map<string, Question>,
  { aims }: Witnessed,
): string[] {
  // A note and images stay with a question when the agent replaces it. Words do not.
  const placeOf = (wording: string) => questions.get(wording)?.place;
  const faults = entriesIn(`${note} ${attachments}`)
    .filter((it) => !aims[it]?.isAhead && placeOf(aims[it]?.question ?? "") !== placeOf(question))
    .map((it) => `has ${it}, which was meant for something else`);

  // An option's required words are reported as the answer's text where only they could be meant.
  const texts = [
    { words: text, owners: selected },
    ...selected.map((option) => ({ words: option.note, owners: [option] })),
  ];
  for (const { words = "", owners } of texts) {
    for (const character of entriesIn(words)) {
      const aim = aims[character];
      const option = /^(?:Details|Clarification) of (.*)/.exec(aim?.field ?? "")?.[1];
      if (!aim?.isAhead && aim?.question !== question)
        faults.push(`has ${character}, which was meant for ${aim?.question || "no question"}`);
      else if (option && !owners.some(({ label }) => label === option))
        faults.push(`has ${character}, which was meant for ${option}`);
    }
  }
  return faults;
}

/** The person's characters and the names of their images. */
function entriesIn(text: string): string[] {
  return text.match(/\p{Script=Han}|image\d+x/gu) ?? [];
}
