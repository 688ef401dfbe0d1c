/** Whether this page came from the listener for paired devices. The server enforces what follows. */
export const isDevice = "device" in document.documentElement.dataset;

/** Whether it was started from a Home Screen. */
export function isInstalled(): boolean {
  return matchMedia("(display-mode: standalone)").matches;
}
