/** A script of its own, with what an ordinary form does not need. */

export { ScriptForm } from "./form/script-form.tsx";
export { ReaderDialog } from "./review/reader-dialog.tsx";
export { Review } from "./review/review.tsx";
export { History } from "./shell/history.tsx";
