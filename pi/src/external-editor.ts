import { spawn } from "node:child_process";
import { once } from "node:events";

/**
 * Runs the person's editor. Only pi has the terminal, so the bridge cannot. The command names a
 * file, which the bridge writes and reads.
 */
export async function runExternalEditor([program = "", ...args]: string[]): Promise<void> {
  const [code, signal] = await once(spawn(program, args, { stdio: "inherit" }), "close");
  if (code !== 0) throw new Error(signal ?? `exit status: ${code}`);
}
