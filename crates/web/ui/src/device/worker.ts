// A Home Screen app has no reload button. Opened while the computer is away, it would stay on the
// browser's or the tunnel's error page, so this shows one that tries again. It keeps nothing.

interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

const AWAY = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Querent</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<body style="margin: 25vh 1.5rem; font: 1rem/1.5 system-ui; text-align: center">
<h1 style="font-size: 1.4rem">Your computer cannot be reached</h1>
<p>It may be asleep, or its tunnel may be down. This page tries again by itself.</p>
<script>
  setInterval(() => fetch("/").then(({ ok }) => ok && location.reload(), () => {}), 2000);
</script>`;

addEventListener("fetch", (event) => {
  const fetching = event as FetchEvent;
  if (fetching.request.destination === "document") fetching.respondWith(load(fetching.request));
});

async function load(request: Request): Promise<Response> {
  const response = await fetch(request).catch(() => undefined);
  if (response && response.status < 500) return response;
  return new Response(AWAY, { status: 503, headers: { "content-type": "text/html" } });
}
