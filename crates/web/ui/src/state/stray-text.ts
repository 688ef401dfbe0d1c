import { tabSignal } from "./tab-storage.ts";

/** What was typed while no field had the keyboard. It belongs to no interview. */
export const strayText = tabSignal("stray", "");
