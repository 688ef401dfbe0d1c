import type { Mermaid } from "mermaid";
import type { VNode } from "preact";
import { colour, mode } from "../theme.ts";
import { DrawError, PlainCode } from "./code.tsx";
import { useObjectUrl } from "./image.tsx";
import { loadLibrary } from "./library.ts";

/** Shown as an image, where nothing in the SVG can run or load. */
export function Diagram({ source }: { source: string }): VNode {
  const darkMode = mode.value === "dark";
  const { url, error } = useObjectUrl(`${darkMode}\n${source}`, async () => {
    const mermaid = await loadLibrary<Mermaid>("mermaid.js", "mermaid");
    const themeVariables = {
      darkMode,
      background: colour("--bg-card"),
      primaryColor: colour("--bg-selected"),
      primaryBorderColor: colour("--accent"),
      primaryTextColor: colour("--fg"),
      textColor: colour("--fg"),
      lineColor: colour("--fg-muted"),
      edgeLabelBackground: colour("--bg-card"),
      noteBkgColor: colour("--bg-elevated"),
      noteBorderColor: colour("--border"),
      noteTextColor: colour("--fg"),
    };
    mermaid.initialize({
      startOnLoad: false,
      securityLevel: "strict",
      theme: "base",
      themeVariables,
    });
    const { svg } = await mermaid.render("diagram", source);
    return new Blob([atNaturalSize(svg)], { type: "image/svg+xml" });
  });
  if (error) return <DrawError what="diagram" error={error} source={source} />;
  return (
    <div class="drawing">
      {url ? <img src={url} alt="A diagram; its source follows" /> : <p class="hint">Drawing…</p>}
      <details>
        <summary>Source</summary>
        <PlainCode source={source} />
      </details>
    </div>
  );
}

/** Mermaid asks for the full width, which would blow a small diagram up. */
function atNaturalSize(svg: string): string {
  const width = /viewBox="\S+ \S+ (\S+) /.exec(svg)?.[1];
  return width ? svg.replace('width="100%"', `width="${width}"`) : svg;
}
