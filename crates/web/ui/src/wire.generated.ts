// Generated from the wire types by crates/web/src/typescript.rs.

export const QUIET_AFTER_ANY_KEY_MS = 300;
export const QUIET_AFTER_TYPING_MS = 1500;
export const COMMENT_SIGNS = "([{<>";
export const COMMENT_SIGN_GAP_MS = 700;
export const APPROVE = 0;
export const REQUEST_CHANGES = 1;
export const MOST_UPLOAD_BYTES = 33554432;
export const MOST_BODY_BYTES = 8388608;

export type Update = { build: string, now: number, 
/**
 * Sorted by [`Summary::rank`].
 */
inbox: Array<Summary>, 
/**
 * The ids of pending interviews that cannot be read.
 */
damaged: Array<string>, 
/**
 * Sentences about other machines, such as that one is offline.
 */
notices: Array<string>, 
/**
 * Whether the interview that the page asked for is on a machine that cannot tell of it now.
 */
isUnreachable: boolean, 
/**
 * The interview that the page is showing.
 */
progress: InterviewProgress | null, 
/**
 * Whether there is a model to ask about it.
 */
hasModel: boolean, };

export type Summary = { id: string, name: string, agent: string, machine: string, folder: string, branch: string | null, conversation: string | null, 
/**
 * The tmux window that the asker is in now.
 */
window: string | null, questions: number, createdAt: number, 
/**
 * Whether its asker is still there.
 */
awaited: boolean, 
/**
 * Whether its machine cannot be reached.
 */
offline: boolean, 
/**
 * Whether it is live, with nothing for the person to do just now.
 */
resting: boolean, 
/**
 * Whether a page with nothing else to show may switch to it by itself.
 */
opensUnasked: boolean, 
/**
 * Seconds without activity that end it.
 */
timeout: number | null, 
/**
 * What the history knows its project by.
 */
root: string, };

export type InterviewContent = { title: string | null, context: Array<Block>, said: Said | null, cards: Array<Card>, script: ScriptQuestion | null, 
/**
 * Ready-made things to ask a model about an option.
 */
chips: Array<string>, };

export type Said = { excerpt: string, blocks: Array<Block>, };

export type ScriptQuestion = { text: string, labels: Array<string>, defaultText: string | null, };

export type Card = { id: string, kind: Kind, name: string, shownId: string | null, header: string | null, 
/**
 * Without Markdown's marks, as are an option's texts. Each has a styled twin if it had any.
 */
text: string, styledText: Array<Inline>, context: Array<Block>, choices: Array<ChoiceContent>, dangerous: boolean, 
/**
 * What a dangerous answer needs typed, unless the person has turned that off.
 */
phrase: string | null, range: string | null, placeholder: string | null, multiline: boolean, allowOther: boolean, allowChat: boolean, conviction: Conviction | null, weight: Weight | null, 
/**
 * The ids of the questions that this one depends on.
 */
premises: Array<string>, earlier: EarlierAnswer | null, allows: AllowedTasks, 
/**
 * The asker's wording, while a model's rewording is shown.
 */
original: string | null, 
/**
 * Set for a review.
 */
document: ReviewDocument | null, };

export type ChoiceContent = { label: string, styledLabel: Array<Inline>, 
/**
 * The label, if it is a number. Typing that picks the option.
 */
number: string | null, description: string | null, styledDescription: Array<Inline>, preview: Array<Block>, recommended: boolean, reason: string | null, styledReason: Array<Inline>, requiresText: boolean, generated: boolean, wasChosen: boolean, analyses: Array<AnalysisContent>, };

export type EarlierAnswer = { date: string, 
/**
 * Left out where marking the options tells all of it.
 */
answer: string | null, };

export type AllowedTasks = { more: boolean, review: boolean, ask: boolean, };

export type AnalysisContent = { prompt: string, reply: Array<Block>, };

export type InterviewView = { content: InterviewContent, progress: InterviewProgress, };

export type InterviewProgress = { summary: Summary, revision: number, 
/**
 * Of the [`InterviewContent`] that goes with this.
 */
contentHash: string, status: Status, via: Via | null, delivered: boolean, 
/**
 * Set for the copy in which another interview is corrected.
 */
correction: CorrectionProgress | null, expiresAt: number | null, note: string, fields: Array<Field>, sections: Array<Section>, 
/**
 * What is entered, and is not sent.
 */
unsent: Array<Unsent>, 
/**
 * A sentence for each secret that is in its file, and is no answer.
 */
secretsLeft: Array<string>, 
/**
 * The id of each attachment, by its path.
 */
images: { [key in string]: string }, live: LiveProgress | null, };

export type CorrectionProgress = { 
/**
 * The id of the interview that is corrected, which is the one that the person knows.
 */
original: string, 
/**
 * Once it is submitted: whether the agent has heard.
 */
delivery: string | null, };

export type Section = { heading: string | null, positions: Array<number>, };

export type LiveProgress = { 
/**
 * In the order of the cards.
 */
questions: Array<LiveQuestion>, 
/**
 * The id of the question to start on.
 */
firstOpen: string | null, settled: number, total: number, 
/**
 * The notes on the whole that were sent.
 */
notes: Array<string>, planConfirmation: PlanConfirmation, 
/**
 * Where the plan was saved.
 */
plan: string | null, };

export type LiveQuestion = { status: AnswerStatus, isOpen: boolean, isDecided: boolean, settlesPremise: boolean, 
/**
 * The id of the question to go to after this one.
 */
nextOpen: string | null, 
/**
 * The answer that the agent has, in words.
 */
sent: string, sentNote: string, byScript: boolean, 
/**
 * Whether something else has been entered since.
 */
hasDraft: boolean, 
/**
 * Why the agent withdrew or replaced it.
 */
reason: string | null, 
/**
 * The id of each premise that made it stale, and what became of that.
 */
changedPremises: Array<[string, string]>, };

export type AnswerStatus = "answered" | "skipped" | "discuss" | "unanswered" | "not_asked" | "waiting" | "stale" | "withdrawn";

export type Comment = { lines: LineRange, text: string, };

export type ReviewDocument = { format: DocumentFormat, name: string | null, lines: Array<DocumentLine>, 
/**
 * Empty unless it is Markdown.
 */
blocks: Array<Block>, outline: Array<Landmark>, files: Array<DiffFile>, round: Round | null, roundInWords: string | null, };

export type DocumentLine = { 
/**
 * Without a diff's sign.
 */
text: string, diff?: DiffLineKind, old?: number, new?: number, partner?: number, 
/**
 * The start and end of each part that differs from the partner, in UTF-16 units.
 */
changed?: Array<[number, number]>, };

export type DocumentFormat = "markdown" | "diff" | "code";

export type Landmark = { line: number, kind: LandmarkKind, title: string, };

export type LandmarkKind = "heading" | "file" | "hunk";

export type DiffFile = { 
/**
 * The first line of its header.
 */
line: number, name: string, 
/**
 * Such as `renamed from src/old.rs` and `binary`.
 */
remarks: Array<string>, added: number, removed: number, };

export type Round = { 
/**
 * 2 for the first document that has one before it.
 */
number: number, 
/**
 * The earlier comment on the whole.
 */
text: string | null, changes: Array<Change>, comments: Array<EarlierComment>, };

export type Change = { line: number, added: number, removed: Array<string>, };

export type EarlierComment = { 
/**
 * Where its text is now, or else what took its place.
 */
lines: LineRange, quote: string, text: string, isGone: boolean, 
/**
 * The file of a diff that it was on, if it now stands in another.
 */
otherFile: string | null, };

export type PastComment = { place: string, quote: string, text: string, };

export type PlanConfirmation = "notYet" | "declined" | "confirmed";

export type Found = { decisions: Array<Past>, 
/**
 * The ids of the interviews that match but cannot be read.
 */
damaged: Array<string>, };

export type Past = { interview: string, title: string | null, project: string, agent: string, date: string, question: string, answer: string, note: string | null, 
/**
 * The answers that it replaced, oldest first.
 */
earlier: Array<string>, comments: Array<PastComment>, 
/**
 * The interview's notes on the whole.
 */
notes: Array<string>, };

export type Challenge = { digest: string, nonce: string, };

export type Identity = { proof: string, nonce: string, };

export type SignIn = { digest: string, proof: string, };

export type SignedIn = { bearer: string, token: string, };

export type Pairing = { 
/**
 * The link's secret, or the typed code.
 */
secret: string, name: string, 
/**
 * The id by which this browser has been paired until now.
 */
replaces: string | null, };

export type DeviceToken = { token: string, };

export type AssistRequest = { question: string, task: Task, 
/**
 * Overrides the usual model.
 */
model: string | null, };

export type Task = { "task": "more" } | { "task": "review" } | { "task": "ask", option: number, prompt: string, };

export type AssistUpdate = { "state": "running", reply: Array<Block>, } | { "state": "applied" } | { "state": "failed", why: string, };

export type EditResult = { progress: InterviewProgress, problems: Array<Problem>, remarks: Array<string>, };

export type Problem = { question: string | null, message: string, };

export type Appearance = { theme: Theme, mode: ColourMode, toggleKey: string, lightCss: string, darkCss: string, 
/**
 * Style sheets that could not be read.
 */
problems: Array<string>, };

export type Theme = "default" | "tufte";

export type ColourMode = "auto" | "dark" | "light";

export type Block = { lines: LineRange, } & ({ "kind": "paragraph", content: Array<Inline>, } | { "kind": "itemText", content: Array<Inline>, } | { "kind": "heading", content: Array<Inline>, } | { "kind": "quote", blocks: Array<Block>, } | { "kind": "list", 
/**
 * The number of the first item, or none for bullets.
 */
start: number | null, items: Array<ListItem>, } | { "kind": "table" } & Table | { "kind": "rule" } | { "kind": "rawHtml" } & Code | { "kind": "fenced" } & FencedBlock);

export type LineRange = { first: number, last: number, };

export type ListItem = { lines: LineRange, blocks: Array<Block>, };

export type Table = { 
/**
 * One for each column.
 */
alignments: Array<Alignment>, head: TableRow, rows: Array<TableRow>, };

export type TableRow = { line: number, 
/**
 * Whether the `highlights` of the fence around the table name this row.
 */
marked: boolean, cells: Array<Array<Inline>>, };

export type Alignment = "start" | "center" | "end";

export type FencedBlock = { heading: string | null, caption: string | null, position: Position, body: FenceBody, };

export type FenceBody = { "kind": "code" } & Code | { "kind": "markdown", blocks: Array<Block>, } | { "kind": "image" } & Image | { "kind": "diagram" } & Code | { "kind": "chart" } & Code | { "kind": "markup" } & Code;

export type Code = { 
/**
 * The fence's language, or else its file's extension, in lower case. It may be empty.
 */
language: string, 
/**
 * The number to show beside the first line, if lines are numbered. It is not a source line.
 */
firstNumber: number | null, 
/**
 * Whether this is a mock-up or a tree, which wrapping would ruin.
 */
isTextArt: boolean, codeLines: Array<CodeLine>, };

export type CodeLine = { line: number, text: string, 
/**
 * Whether the fence's `highlights` name this line.
 */
marked: boolean, 
/**
 * Set on every line of a diff, and on no other.
 */
diff: DiffLineKind | null, };

export type DiffLineKind = "file-header" | "hunk-header" | "added" | "removed" | "context" | "no-newline";

export type Inline = { "kind": "text", text: string, } | { "kind": "code", text: string, } | { "kind": "emphasis", content: Array<Inline>, } | { "kind": "strong", content: Array<Inline>, } | { "kind": "strikethrough", content: Array<Inline>, } | { "kind": "link", url: string, content: Array<Inline>, } | { "kind": "inertLink", destination: string, content: Array<Inline>, } | { "kind": "image" } & Image | { "kind": "lineBreak", 
/**
 * The source line that starts here.
 */
line: number, 
/**
 * The spaces that it starts with. Inside a list or a quote this is 0.
 */
indent: number, } | { "kind": "checkbox", checked: boolean, };

export type Image = { source: ImageSource, alt: string, };

export type ImageSource = { "from": "file", id: string, name: string, } | { "from": "data", uri: string, } | { "from": "remote", url: string, };

export type Position = "above" | "below" | "side";

export type Edit = { "edit": "type", question: string, text: string, questionVersion?: number, } | { "edit": "select", question: string, selected: Array<number>, questionVersion?: number, } | { "edit": "clarify", question: string, option: number, text: string, questionVersion?: number, } | { "edit": "comment", question: string, lines: LineRange, text: string, questionVersion?: number, } | { "edit": "typePrompt", question: string, option: number, text: string, questionVersion?: number, } | { "edit": "typePath", question: string, text: string, } | { "edit": "discardEarlierText", question: string, } | { "edit": "nudge", question: string, step: number, } | { "edit": "attach", question: string, path: string, } | { "edit": "startUpload", question: string, upload: Upload, } | { "edit": "endUpload", question: string, id: string, path: string | null, } | { "edit": "detach", question: string, path: string, } | { "edit": "note", question: string | null, text: string, } | { "edit": "answer", question: string, draft: Draft, phrase: string | null, } | { "edit": "skip", question: string, questionVersion: number, } | { "edit": "discuss", question: string, questionVersion: number, } | { "edit": "fill", question: string, stance: Stance, draft: Draft, phrase: string | null, } | { "edit": "undecide", question: string, } | { "edit": "sendNote", question: string | null, } | { "edit": "sendNoteText", question: string | null, text: string, } | { "edit": "acknowledge", question: string, questionVersion: number, } | { "edit": "revertRewording", question: string, } | { "edit": "removeGeneratedOptions", question: string, } | { "edit": "acceptRecommendations", questionVersions: Array<number>, } | { "edit": "touch" } | { "edit": "submit" } | { "edit": "cancel" } | { "edit": "expire" } | { "edit": "reopen" } | { "edit": "takeOver" };

export type Field = { 
/**
 * Whether its `when` would hold if the form were submitted as shown.
 */
asked: boolean, 
/**
 * Whether a submit would report something for it, once any problem is fixed.
 */
answered: boolean, stance: Stance, draft: Draft, 
/**
 * The first version whose positions still hold.
 */
optionsSince: number, 
/**
 * Whether `draft` is only the asker's suggestion. That is stored nowhere until a submit.
 */
preselected: boolean, note: string, unfinished: Unfinished, 
/**
 * Why it could not be submitted as shown.
 */
problem: string | null, 
/**
 * What must be typed before it can be submitted.
 */
phrase: string | null, 
/**
 * In a correction, what was sent before.
 */
sent: string | null, 
/**
 * Whether a submit would replace `sent`.
 */
changed: boolean, };

export type Stance = "open" | "noOption" | "skipped" | "discuss";

export type Draft = { 
/**
 * Positions in [`Question::choices`], so that equal labels stay apart.
 */
selected: Array<number>, 
/**
 * Own words, or a number as typed.
 */
text: string, attachments: Array<string>, clarifications: Array<Clarification>, 
/**
 * In the document's order. A review's comment on the whole is `text`.
 */
comments?: Array<Comment>, 
/**
 * Where the secret went that was last given for this question.
 */
secret?: SavedSecret, 
/**
 * Rises when the question is reworded, so that an answer to the old wording is declined.
 */
questionVersion?: number, };

export type Clarification = { option: number, text: string, };

export type SavedSecret = { name: string, file: string, isOwnFile: boolean, 
/**
 * Tells a new value from the one that it replaced.
 */
at: number, };

export type SecretDestination = { file: string, description: string, warnings: Array<string>, };

export type Unfinished = { 
/**
 * An image's path, as far as it has been typed.
 */
path: string, prompts: Array<PromptDraft>, 
/**
 * Images that a surface is still taking in. They hold a submit back.
 */
uploads: Array<Upload>, 
/**
 * What was written before the agent replaced the question. It is shown, and never sent.
 */
earlier: Array<EarlierText>, };

export type PromptDraft = { option: number, text: string, };

export type Upload = { 
/**
 * Chosen by the surface, since two files may have one name.
 */
id: string, name: string, };

export type EarlierText = { questionVersion: number, field: TextField, text: string, };

export type TextField = "ownWords" | { "option": number } | { "prompt": number } | { "comment": LineRange };

export type Unsent = { 
/**
 * `None` for the note on the whole.
 */
question: string | null, kind: UnsentKind, 
/**
 * What a surface puts before the text, such as `Your words for "Postgres"`.
 */
label: string, 
/**
 * For an image, its path, or its name if it never arrived.
 */
text: string, };

export type UnsentKind = "ownWords" | "optionText" | "comment" | "note" | "path" | "prompt" | "earlier" | "image";

export type Kind = "single" | "multi" | "confirm" | "number" | "text" | "secret" | "image" | "info" | "review";

export type Conviction = "strong" | "slight";

export type Weight = "critical" | "minor";

export type Status = "pending" | "submitted" | "cancelled" | "timed_out" | "unavailable";

export type Via = "terminal" | "browser" | "host" | "cli";
