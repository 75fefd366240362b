// The built program with an empty store, and the Intervals.icu stand-in, all on loopback.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const READ = "made-up-read-token-for-this-test";
export const WRITE = "made-up-write-token-for-this-test";
/** A Tuesday. */
const TODAY = "2026-03-10";

/** @param {import("node:child_process").ChildProcess} child */
async function firstLine(child) {
  if (child.stdout) for await (const line of createInterface(child.stdout)) return line;
  throw new Error(`${child.spawnfile} did not start`);
}

/**
 * Passes requests on to the stand-in, or fails as a real gateway does.
 * @param {string} target
 */
async function startGateway(target) {
  const state = { isDown: false, writes: 0 };
  const server = createServer((incoming, outgoing) => {
    if (state.isDown) {
      outgoing.writeHead(502, { "content-type": "text/html" });
      outgoing.end("<!DOCTYPE html><html><head><title>Bad gateway</title></head></html>");
      return;
    }
    if (incoming.method !== "GET") state.writes += 1;
    const { method, headers } = incoming;
    const onward = request(new URL(incoming.url ?? "", target), { method, headers }, (reply) => {
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    incoming.pipe(onward).on("error", () => outgoing.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { state, server, url: `http://127.0.0.1:${port}/api/v1` };
}

/** @param {import("node:test").TestContext} test */
export async function startSite(test) {
  const program = resolve(process.env.FEEDZONE_PROGRAM ?? "../../target/debug/feedzone");
  const folder = mkdtempSync(join(tmpdir(), "feedzone-browser-"));
  const standin = spawn(join(dirname(program), "examples/intervals"), [TODAY]);
  test.after(() => standin.kill());
  const [intervals, key] = (await firstLine(standin)).split(" ");
  const gateway = await startGateway(intervals);
  test.after(() => gateway.server.close().closeAllConnections());

  // None of the user's own settings or keys reaches the program.
  const env = {
    HOME: folder,
    AWS_EC2_METADATA_DISABLED: "true",
    FEEDZONE_NOW: `${TODAY}T07:00:00Z`,
    FEEDZONE_READ_TOKEN: READ,
    FEEDZONE_WRITE_TOKEN: WRITE,
    INTERVALS_BASE_URL: gateway.url,
    INTERVALS_KEY: key,
    OPEN_METEO_BASE_URL: gateway.url,
  };
  const flags = ["serve", "--data-dir", "store", "--listen", "127.0.0.1:0"];
  const server = spawn(program, flags, { cwd: folder, env, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit");
  const stop = () => Promise.all([server.kill(), ended]);
  test.after(() => stop().then(() => rmSync(folder, { recursive: true })));
  const home = `${(await firstLine(server)).replace("Listening on ", "")}/t/${READ}/`;

  return {
    home,
    gateway: gateway.state,
    stop,

    /** What Intervals.icu has from today on, each as `MM-DD name`. */
    async calendar() {
      const headers = { authorization: `Basic ${btoa(`API_KEY:${key}`)}` };
      const address = `${intervals}/athlete/0/events?oldest=${TODAY}&newest=2026-12-31`;
      /** @type {{start_date_local: string, name: string}[]} */
      const events = await (await fetch(address, { headers })).json();
      return events.map((it) => `${it.start_date_local.slice(5, 10)} ${it.name}`).sort();
    },

    /**
     * @param {string} method
     * @param {object} params
     */
    async mcp(method, params) {
      const accept = "application/json, text/event-stream";
      const headers = { accept, "content-type": "application/json", origin: "https://chatgpt.com" };
      const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
      return (await (await fetch(`${home}mcp`, { method: "POST", headers, body })).json()).result;
    },
  };
}
