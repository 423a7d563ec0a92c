// Microsoft's own Office.js client, pointed at the test host in place of Excel.
import { readFileSync } from "node:fs";
import { createContext, Script } from "node:vm";
import type { OfficeHost } from "./host";

/**
 * Runs after the client, in Node or in a page. It expects `sendToHost(json): Promise<json>` and provides
 * `raiseOfficeEvent(type)`.
 */
const CONNECT = `
  OfficeExtension.SessionBase._overrideSession = Object.assign(new OfficeExtension.SessionBase(), {
    _createRequestExecutorOrNull: () => ({
      async executeAsync(_data, flags, request) {
        const reply = await sendToHost(JSON.stringify({ ...request.Body, Flags: flags }));
        return { ErrorCode: "", ErrorMessage: "", Headers: {}, Body: JSON.parse(reply) };
      },
    }),
  });
  const requirements = {
    isSetSupported: (name, version = "1.1") => name === "ExcelApi" && Number(String(version).split(".")[1] ?? 0) <= 12,
  };
  const officeContext = { requirements };
  OSF._OfficeAppFactory = { getContext: () => officeContext };
  OfficeExtension.CommonUtility._doApiNotSupportedCheck = true;
  OfficeExtension._testSetRichApiMessageReadyImpl(async () => {});
  window.raiseOfficeEvent = (messageType) => {
    const { eventMessageCategory: messageCategory, eventWorkbookId: targetId } = OfficeExtension.Constants;
    OfficeExtension._testTriggerRichApiMessageEvent({ entries: [{ messageCategory, messageType, targetId, message: "{}" }] });
  };
`;

export function clientSource(): string {
  return `${readFileSync(require.resolve("@microsoft/office-js/dist/excel-win32-16.01.js"), "utf8")};\n${CONNECT}`;
}

let compiled: Script | undefined;

/** Makes the global `Excel` talk to this host. There is one such global, so the latest host is the one in use. */
export function connectClient(host: OfficeHost): void {
  const page: Record<string, unknown> = { navigator: { userAgent: "" }, setTimeout, clearTimeout, console };
  page.window = page.self = page;
  // A real reply never comes within the same turn of the event loop.
  page.sendToHost = (request: string) =>
    new Promise((resolve) => setImmediate(resolve)).then(() => host.execute(request));
  (compiled ??= new Script(clientSource())).runInContext(createContext(page));
  host.onEvent = page.raiseOfficeEvent as (type: number) => void;
  Object.assign(globalThis, { Excel: page.Excel });
}
