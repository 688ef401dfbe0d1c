#!/usr/bin/env node
import { spawn } from "node:child_process";
import { constants } from "node:os";

const { binary } = await import("./binary.mjs").catch((error) => {
  console.error(error.message);
  process.exit(1);
});
const args = process.argv.slice(2);

// Where Node can, it makes way, so that signals and the terminal are the binary's alone.
if (process.platform !== "win32") process.execve?.(binary, [binary, ...args], process.env);

const child = spawn(binary, args, { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
