/**
 * Says, now and at each change, whether the page is in sight. A phone's connections die unnoticed
 * as it sleeps or changes its network, so this also speaks whenever one of those may have happened.
 */
export function watchWaking(onChange: (isAwake: boolean) => void): void {
  const tell = (): void => onChange(!document.hidden);
  for (const type of ["visibilitychange", "resume"]) document.addEventListener(type, tell);
  addEventListener("online", tell);
  addEventListener("pageshow", ({ persisted }) => persisted && tell());
  tell();
}
