// The view of MCP Apps. It greets the chat that frames it, and shows the charts of a tool's result.

/** @param {object} message */
const tell = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

/** @param {{theme?: string} | undefined} context */
function follow(context) {
  if (context?.theme) document.documentElement.style.colorScheme = context.theme;
}

/**
 * As an image, so that nothing in it can run.
 * @param {{description: string, svg: string}} chart
 */
function image({ description, svg }) {
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return Object.assign(new Image(), { alt: description, src });
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  if (data.id === "greeting" && data.result) {
    follow(data.result.hostContext);
    tell({ method: "ui/notifications/initialized", params: {} });
  } else if (data.method === "ui/notifications/host-context-changed") {
    follow(data.params);
  } else if (data.method === "ui/notifications/tool-result") {
    const charts = data.params?._meta?.["feedzone/charts"];
    const shown = charts?.map(image) ?? [data.params?.content?.[0]?.text ?? ""];
    document.querySelector("main")?.replaceChildren(...shown);
  } else if (data.method && "id" in data) {
    const isKnown = ["ping", "ui/resource-teardown"].includes(data.method);
    const error = { code: -32601, message: "Method not found" };
    tell(isKnown ? { id: data.id, result: {} } : { id: data.id, error });
  }
});

new ResizeObserver(() => {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  if (height) tell({ method: "ui/notifications/size-changed", params: { height } });
}).observe(document.body);

tell({
  id: "greeting",
  method: "ui/initialize",
  params: {
    protocolVersion: "2026-01-26",
    appInfo: { name: "feedzone", version: "1" },
    appCapabilities: {},
  },
});
