/** Runs `work` once the next frame is painted, unless the function that this returns is called first. */
export function afterPaint(work: () => void): () => void {
  let isWanted = true;
  requestAnimationFrame(() => setTimeout(() => isWanted && work()));
  return () => {
    isWanted = false;
  };
}
