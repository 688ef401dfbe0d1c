/** `JSON.stringify`, with lone surrogates replaced, because Rust's parser rejects them. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, part) =>
    typeof part === "string" ? part.toWellFormed() : part,
  );
}
