import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Runs the person's editor on `text`. Only pi has the terminal, so the bridge cannot. */
export async function runExternalEditor(
  text: string,
  [program = "", ...args]: string[],
): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "querent-"));
  try {
    const file = join(folder, "answer.md");
    await writeFile(file, text);
    const [code, signal] = await once(
      spawn(program, [...args, file], { stdio: "inherit" }),
      "close",
    );
    if (code !== 0) throw new Error(signal ?? `exit status: ${code}`);
    return await readFile(file, "utf8");
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
