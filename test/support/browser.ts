// The production bundles in the system's Chromium. Build them first: `npm run build`.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Browser, chromium } from "playwright-core";
import sirv from "sirv";
import { webFolder } from "../../src/apps/cli/web-folder";
import { startOffice } from "./office";
import { clientSource } from "./office/client";
import type { Profile, ProfileName } from "./office/profiles";

interface Options {
  width?: number;
  height?: number;
  theme?: "light" | "dark" | "contrast";
}

export function chromiumPath(): string {
  try {
    return process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  } catch {
    throw new Error("This test needs Chromium: put chromium on the PATH, or its path in CHROMIUM.");
  }
}

/** One for all of a file's tests, since starting it takes longer than most of them. Each has a context of its own. */
let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

/** Every request that would leave the machine is listed and refused, unless a test routes it with `page.route`. */
async function launch(file: string, { width, height, theme = "light" }: Options & { width: number; height: number }) {
  const server = createServer(sirv(webFolder(file)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  browser ??= chromium.launch({ executablePath: chromiumPath() });
  const context = await (
    await browser
  ).newContext({
    viewport: { width, height },
    colorScheme: theme === "light" ? "light" : "dark",
    forcedColors: theme === "contrast" ? "active" : "none",
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const isOutside = (url: string) => /^https?:/.test(url) && !url.startsWith(`${origin}/`);
  const outsideRequests: string[] = [];
  /** Uncaught errors, and whatever the security policy blocked. */
  const errors: string[] = [];
  context.on("request", (request) => isOutside(request.url()) && outsideRequests.push(request.url()));
  await context.route(
    ({ href }) => isOutside(href),
    (route) => route.abort(),
  );
  const page = await context.newPage();
  page.on("pageerror", (error) => errors.push(String(error.stack ?? error)));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
  page.on("dialog", (dialog) => dialog.accept());
  const close = async () => {
    await context.close();
    server.close();
  };
  /** Does something that saves a file, and returns the file. */
  const download = async (action: () => Promise<unknown>) => {
    const [file] = await Promise.all([page.waitForEvent("download"), action()]);
    return { name: file.suggestedFilename(), bytes: new Uint8Array(await readFile(await file.path())) };
  };
  return { url: `${origin}/${file}`, page, outsideRequests, errors, download, close };
}

/** What Office.js's loader adds to the client when it runs inside Excel. */
function loaderSource(theme: Options["theme"], { platform }: Profile): string {
  const isDarkTheme = theme === "dark" || theme === "contrast";
  const officeTheme = { isDarkTheme, bodyBackgroundColor: isDarkTheme ? "#262626" : "#FFFFFF" };
  return `
    Office.HostType = { Excel: "Excel" };
    Office.context.officeTheme = ${JSON.stringify(officeTheme)};
    if ("${platform}" !== "OfficeOnline") {
      const { requirements } = officeContext;
      const { isSetSupported } = requirements;
      requirements.isSetSupported = (name, version) => name === "OpenBrowserWindowApi" || isSetSupported(name, version);
      Object.defineProperty(Office.context, "ui", { value: { openBrowserWindow: (url) => void openInBrowser(url) } });
    }
    Office.onReady = async (callback) => {
      if (document.readyState === "loading") await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
      const info = { host: "Excel", platform: "${platform}" };
      callback?.(info);
      return info;
    };`;
}

/** Excel for Mac's web view ignores a link to a blob or to data, whether or not the link is in the page. */
const IGNORE_DOWNLOADS = `
  const isDownload = (link) => /^(blob|data):/.test(link?.href ?? "");
  addEventListener("click", (event) => isDownload(event.target.closest?.("a")) && event.preventDefault(), true);
  HTMLAnchorElement.prototype.click = function () {
    if (!isDownload(this)) HTMLElement.prototype.click.call(this);
  };`;

/** The pane over the test host. `prepare` sets up the workbook before the pane opens. */
export async function openPane({
  prepare,
  profile,
  ...options
}: Options & { profile?: ProfileName; prepare?(host: Awaited<ReturnType<typeof startOffice>>): unknown } = {}) {
  const host = await startOffice(profile);
  await prepare?.(host);
  const { url, ...opened } = await launch("taskpane.html", { width: 320, height: 800, ...options });
  const { page } = opened;
  await page.exposeFunction("sendToHost", (request: string) => host.office.execute(request));
  // A page of its own, which has none of the web view's limits.
  await page.exposeFunction("openInBrowser", async (address: string) => {
    await (await page.context().newPage()).goto(address);
  });
  await page.route(/^https:\/\/appsforoffice\.microsoft\.com\/lib\/1(\.1)?\/hosted\/office\.js$/, (route) =>
    route.fulfill({
      contentType: "text/javascript; charset=utf-8",
      body: clientSource(host.office.profile) + loaderSource(options.theme, host.office.profile),
    }),
  );
  // An event may come while the page is closing or loading again, and then nobody is listening.
  host.office.onEvent = (type, details) =>
    void page.evaluate(`raiseOfficeEvent(${type}, ${JSON.stringify(details)})`).catch(() => {});
  if (!host.office.profile.downloads) await page.addInitScript(IGNORE_DOWNLOADS);
  await page.goto(url);
  return { ...opened, ...host };
}

export async function openDemo({ blank = true, ...options }: Options & { blank?: boolean } = {}) {
  const { url, ...opened } = await launch("index.html", { width: 1400, height: 900, ...options });
  const { page } = opened;
  await page.goto(blank ? `${url}?blank` : url);
  await page.locator(".ic-workbook-container").waitFor();
  return {
    ...opened,
    open: (name: string, bytes: Uint8Array) =>
      page
        .locator(".demo-bar input[type=file]")
        .setInputFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) }),
    save: async () => (await opened.download(() => page.getByRole("button", { name: "Save as .xlsx" }).click())).bytes,
  };
}
