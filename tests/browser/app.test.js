import assert from "node:assert/strict";
import test from "node:test";
import { startPhone } from "./phone.js";
import { startSite, WRITE } from "./site.js";

const TODAY = "Today, Tue 10 Mar";

/**
 * @param {Awaited<ReturnType<typeof startPhone>>} phone
 * @param {string} token
 */
async function signIn({ page, tap }, token) {
  await page.getByLabel("Your write token").fill(token);
  await tap("Sign in");
}

for (const scheme of /** @type {const} */ (["light", "dark"])) {
  test(`from an empty store to a season, a move, an illness and an undo, ${scheme}`, async (t) => {
    const [site, phone] = await Promise.all([startSite(t), startPhone(t, scheme)]);
    const { page, button, sees, say, tap } = phone;
    await page.goto(site.home);
    await sees("01-empty", "No sync yet", "Sign in once");
    await signIn(phone, "not-the-token");
    await sees("02-wrong-token", "not your write token");
    await signIn(phone, WRITE);
    await tap("Sync now");
    await sees("03-first-question", TODAY, "Synced.", /goal/i);

    await say("Half marathon on 24 May 2026, 6 hours a week, Tue Thu Sat Sun, no injuries");
    const season = await sees("04-season", /24 May/, "Approve");
    await page.reload();
    assert.equal(await sees("04-season", /24 May/), season);
    await page.goBack();
    await sees("05-back", TODAY);
    await page.goForward();
    await sees("04-season", "Approve");
    assert.deepEqual(await site.calendar(), []);
    await tap("Approve");
    await sees("06-planned", "Your coach");
    const [planned, writes] = [await site.calendar(), site.gateway.writes];
    const thursday = planned.find((it) => it.startsWith("03-12 "))?.slice(6);
    assert.ok(thursday, `${planned}`);
    await page.reload();
    await page.goBack();
    await sees("07-today", TODAY, thursday, "Recent changes");
    assert.equal(site.gateway.writes, writes);
    assert.ok(await page.getByRole("img", { name: "Workout profile" }).count());
    assert.ok(await page.locator(".steps li").count());

    await say("move Thursday to Friday");
    await sees("08-move", "Fri 13 Mar", "Approve");
    assert.deepEqual(await site.calendar(), planned);
    await tap("Approve");
    await sees("09-moved", "Undo");
    assert.ok((await site.calendar()).includes(`03-13 ${thursday}`));
    await page.goBack();
    await sees("10-today-moved", new RegExp(`Fri 13 Mar\\s+"${thursday}`));
    await tap("Undo");
    await sees("11-move-undone", "Undone");
    assert.deepEqual(await site.calendar(), planned);
    await page.goBack();
    await sees("12-today-undone", ", undone");

    for (const [name, rating] of Object.entries({ Energy: "4", Soreness: "1", Mood: "4" })) {
      await page.getByRole("group", { name }).getByRole("radio", { name: rating }).check();
    }
    await tap("Check in");
    await sees("13-checked-in", "Your coach", /energy/i);
    await say("I'm ill");
    await sees("14-ill", /\bill/i, "Approve");
    await page.goBack();
    await sees("14-today-ill", "Skip", "Instead: rest");
    await page.goForward();
    await tap("Approve");
    await sees("15-ill-approved", "Undo");
    assert.notDeepEqual(await site.calendar(), planned);
    const other = await page.context().browser()?.newPage();
    await other?.goto(site.home);
    assert.equal(await other?.locator(".verdict").innerText(), "Skip");
    assert.doesNotMatch((await other?.content()) ?? "", /Recent changes|name="proof"/);
    await other?.close();
    await tap("Undo");
    await sees("16-ill-undone", /undone|taken back/i);
    assert.deepEqual(await site.calendar(), planned);

    // A private answer does not outlast the sign-in.
    await page.goBack();
    await sees("17-today-again", TODAY);
    await tap("Sign out on this device");
    await button("Sign in").waitFor();
    await page.goForward();
    assert.doesNotMatch(await sees("18-signed-out", "Sign in once"), /undone|taken back/i);
  });

  test(`a read-only chat's links, and every failure, ${scheme}`, async (t) => {
    const [site, phone] = await Promise.all([startSite(t), startPhone(t, scheme)]);
    const { page, sees, tap } = phone;
    /** @param {object} asked */
    const link = async (asked) => {
      const result = await site.mcp("tools/call", { name: "link_to_changes", arguments: asked });
      return result.content[0].text.split("\n").at(-1);
    };
    const name = "Côte <b>& co";
    const description = "- 10m 55%\n\n4x\n- 5m 110%\n- 3m 50%\n\n- 10m 55%";
    const proposal = await link({ request: [{ date: "2026-03-10", name, description }] });
    await page.goto(proposal.replace("#", "#!"));
    await sees("20-damaged-link", "This link is damaged");
    await page.goto("about:blank");
    await page.goto(proposal);
    await sees("21-preview", "Approve these changes?", name);
    await page.reload();
    await page.getByLabel("Your write token").fill(WRITE);
    await tap("Approve");
    await sees("22-approved", "Written");
    await page.reload();
    await sees("23-approved-reloaded", "Already approved");
    assert.deepEqual(await site.calendar(), [`03-10 ${name}`]);
    await page.getByRole("link", { name: "Today" }).tap();
    await sees("24-today", TODAY, name, "Sync now");

    const session = await page.context().newCDPSession(page);
    const { errors, data } = await session.send("Page.getAppManifest");
    assert.deepEqual([errors, JSON.parse(data ?? "").display], [[], "standalone"]);
    const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
    const obstacles = installabilityErrors.filter((it) => it.errorId !== "in-incognito");
    assert.deepEqual(obstacles, []);

    await page.goto(await link({ words: "I'm ill" }));
    assert.equal(await page.getByLabel("Tell your coach").inputValue(), "I'm ill");
    await tap("Send");
    await sees("25-relayed", "Approve");
    await page.goto(site.home);
    assert.notEqual(await page.locator(".verdict").innerText(), "Skip");

    await page.goto(`${site.home}no/such/page`);
    await sees("26-not-found", "nothing at this address", "Check that the whole link");
    await page.getByRole("link", { name: "Today" }).tap();
    site.gateway.isDown = true;
    await tap("Sync now");
    await sees("27-service-down", TODAY, "Intervals.icu: HTTP 502");
    assert.ok(await page.locator(".alert + p").count());
    await phone.say("move today to Friday");
    await sees("27-service-down-words", /Intervals\.icu/);
    await site.stop();
    await phone.say("plan my week");
    await sees("28-offline", "cannot be reached", "Check your connection");
    assert.equal(await page.getByLabel("Tell your coach").inputValue(), "plan my week");
  });
}

test("a chat's frame greets its host and shows the chart, without the network", async (t) => {
  const [site, { page }] = await Promise.all([startSite(t), startPhone(t, "light")]);
  const headers = { authorization: `Bearer ${WRITE}` };
  await fetch(new URL("/sync", site.home), { method: "POST", headers });
  const { tools } = await site.mcp("tools/list", {});
  const tool = tools.find((/** @type {{name: string}} */ it) => it.name === "chart");
  const { contents } = await site.mcp("resources/read", { uri: tool._meta.ui.resourceUri });
  const result = await site.mcp("tools/call", { name: "chart", arguments: {} });
  // The policy that MCP Apps gives a view which asks for nothing.
  const policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";
  await page.setContent(
    `<meta http-equiv="Content-Security-Policy" content="${policy}; img-src data:">`,
  );
  const host = (/** @type {{html: string, result: object}} */ { html, result }) => {
    const frame = Object.assign(document.createElement("iframe"), { srcdoc: html });
    frame.sandbox.add("allow-scripts");
    addEventListener("message", ({ data: { id, method, params } }) => {
      const tell = (/** @type {object} */ message) =>
        frame.contentWindow?.postMessage({ jsonrpc: "2.0", ...message }, "*");
      if (method === "ui/initialize") tell({ id, result: { hostContext: { theme: "dark" } } });
      if (method === "ui/notifications/initialized") {
        tell({ method: "ui/notifications/tool-result", params: result });
      }
      if (method === "ui/notifications/size-changed") frame.height = params.height;
    });
    document.body.append(frame);
  };
  await page.evaluate(host, { html: contents[0].text, result });
  await page.frameLocator("iframe").getByRole("img", { name: "Fitness, fatigue" }).waitFor();
  await page.waitForFunction(() => Number(document.querySelector("iframe")?.height) > 200);
});
