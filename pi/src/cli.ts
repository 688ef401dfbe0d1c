import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { setup } from "./setup.ts";

const TIMEOUT_MS = 5000;

/** Runs one short `querent` command. Rejects if it fails or times out. */
export function runQuerent(
  args: string[],
  cwd: string,
): Promise<{ stdout: string; stderr: string }> {
  return promisify(execFile)(setup.binary, args, { cwd, timeout: TIMEOUT_MS, windowsHide: true });
}
