import { useSignal } from "@preact/signals";
import type { ChartConfiguration, ChartData, Chart as ChartJs } from "chart.js";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { colour, mode } from "../theme.ts";
import { DrawError } from "./code.tsx";
import { loadLibrary } from "./library.ts";
import { ScrollingTable } from "./table.tsx";

export function Chart({ source }: { source: string }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const error = useSignal<unknown>(undefined);
  const data = useSignal<ChartData | undefined>(undefined);

  useEffect(() => {
    const draw = async (): Promise<ChartJs | undefined> => {
      const config: ChartConfiguration = JSON.parse(source);
      if (!config?.data?.datasets?.length) throw new Error("it has no data.datasets");
      const Chart = await loadLibrary<typeof ChartJs>("chart.js", "Chart");
      if (!canvas.current) return undefined;
      Chart.defaults.color = colour("--fg-muted");
      Chart.defaults.set("scale.grid", { color: colour("--border-muted") });
      Chart.defaults.set("elements.arc", { borderColor: colour("--bg-card") });
      Chart.defaults.font.family = getComputedStyle(canvas.current).fontFamily;
      // Chart.js colours several series itself, and a lone one of these kinds would only be blue.
      const [only, ...more] = config.data.datasets;
      if (only && more.length === 0 && ["bar", "line"].includes(config.type)) {
        only.backgroundColor ??= colour("--accent");
        only.borderColor ??= colour("--accent");
      }
      const options = { ...config.options, animation: false as const, maintainAspectRatio: false };
      const chart = new Chart(canvas.current, { type: config.type, data: config.data, options });
      data.value = config.data;
      return chart;
    };
    const drawn = draw().catch((cause) => {
      error.value = cause;
    });
    return () => void drawn.then((chart) => chart?.destroy());
  }, [source, mode.value]);

  if (error.value) return <DrawError what="chart" error={error.value} source={source} />;
  return (
    <div class="drawing">
      <div class="canvas">
        <canvas ref={canvas} role="img" aria-label="A chart; its data follows" />
      </div>
      {data.value && (
        <details>
          <summary>Data</summary>
          <DataTable data={data.value} />
        </details>
      )}
    </div>
  );
}

function DataTable({ data: { labels = [], datasets } }: { data: ChartData }): VNode {
  const valueText = (value: unknown): string =>
    typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
  // Chart.js also takes an object, whose keys are the labels.
  const columns = datasets.map(({ data }) => new Map(Object.entries(Object(data))));
  const keys = [...new Set(columns.flatMap((column) => [...column.keys()]))];
  const isListed = datasets.every(({ data }) => Array.isArray(data));
  const label = (key: string): unknown =>
    isListed ? (labels[Number(key)] ?? Number(key) + 1) : key;
  return (
    <ScrollingTable>
      <thead>
        <tr>
          <td />
          {datasets.map((set, at) => (
            <th key={at}>{valueText(set.label ?? "Value")}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {keys.map((key) => (
          <tr key={key}>
            <th>{valueText(label(key))}</th>
            {columns.map((column, at) => (
              <td key={at}>{valueText(column.get(key))}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </ScrollingTable>
  );
}
