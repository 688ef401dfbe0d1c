import { visibleWidth } from "@earendil-works/pi-tui";

/**
 * pi compiles its table of emoji when it first measures a dingbat, and again when it measures a
 * second. That would be half of the wait for the first question, so it is done before one can come.
 */
export function rehearse(): void {
  visibleWidth("❯✓✗");
}
