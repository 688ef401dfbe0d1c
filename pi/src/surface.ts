import type { FromBridge } from "./protocol.generated.ts";

/** Where pi shows questions: the panel in interactive mode, or dialogs in RPC mode. */
export interface Surface {
  /** Tells a new bridge what it needs to know before it can show anything. */
  onBridgeStart?(): void;
  onBridgeStop?(): void;
  show(message: FromBridge): void;
  close(): void;
}
