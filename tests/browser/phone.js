// Chromium as a phone, 375 pixels wide.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "google-chrome", "chromium-browser"];
  const found = names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail("put chromium on the PATH, or set CHROMIUM");
}

/**
 * @param {import("node:test").TestContext} test
 * @param {"light" | "dark"} colorScheme
 */
export async function startPhone(test, colorScheme) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: QUIET });
  test.after(() => browser.close());
  const viewport = { width: 375, height: 740 };
  const page = await browser.newPage({ viewport, colorScheme, isMobile: true, hasTouch: true });
  page.setDefaultTimeout(60_000);
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) errors.push(message.text());
  });

  /** @param {string} name */
  const button = (name) => page.getByRole("button", { name, exact: true }).first();

  /**
   * Waits for the reply too.
   * @param {string} name
   */
  async function tap(name) {
    await button(name).tap();
    await button("Working…").waitFor({ state: "detached" });
  }

  return {
    page,
    button,
    tap,

    /** @param {string} words */
    async say(words) {
      await page.getByLabel("Tell your coach").fill(words);
      await tap("Send");
    },

    /**
     * Waits for the first text, and checks the others and what must hold on every page.
     * With SCREENSHOTS set to a folder, it leaves a picture there.
     * @param {string} name
     * @param {(string | RegExp)[]} texts
     */
    async sees(name, ...texts) {
      const main = page.locator("main");
      const waiting = main.filter({ hasText: texts[0] }).waitFor({ timeout: 15_000 });
      await waiting.catch(() => undefined);
      await page.waitForLoadState();
      const folder = process.env.SCREENSHOTS;
      const path = folder && join(folder, `${colorScheme}-${name}.png`);
      for (const image of await page.locator("img").all()) {
        await image.evaluate((/** @type {HTMLImageElement} */ it) =>
          Object.assign(it, { loading: "eager" }).decode(),
        );
      }
      if (path) await page.screenshot({ path, fullPage: true });
      const shown = await main.innerText();
      for (const text of texts) {
        const isThere = typeof text === "string" ? shown.includes(text) : text.test(shown);
        assert.ok(isThere, `${name} lacks ${text}:\n${shown}`);
      }
      // With what is folded away.
      const all = (await main.textContent()) ?? "";
      assert.doesNotMatch(all, /the athlete|<html|<!doctype|feedzone undo|###/i, `${name}: ${all}`);
      const { width, background } = await page.evaluate(() => ({
        width: document.documentElement.scrollWidth,
        background: getComputedStyle(document.body).backgroundColor,
      }));
      assert.equal(width, viewport.width, `${name} is wider than the phone`);
      assert.equal(Number(background.match(/\d+/)) < 128, colorScheme === "dark", background);
      assert.deepEqual(errors, []);
      return shown;
    },
  };
}
