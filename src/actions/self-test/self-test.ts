// "Test this Excel": runs the checks, and writes their results for a bug report.
import packageJson from "../../../package.json";
import { hasCode, messageOf } from "../../core/errors";
import type { Inspector } from "../../hosts/application";
import type { Runner } from "../../workers/runner";
import { SELF_CHECKS, type SelfCheck, Unavailable, UnexpectedResult } from "./checks";
import type { ScratchSheets } from "./scratch";

export interface SelfCheckResult {
  title: string;
  status: "pass" | "fail" | "not run";
  /** Why it did not pass. */
  detail?: string;
}

export interface SelfTestReport {
  program: string;
  results: SelfCheckResult[];
}

interface Options {
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
  eventMilliseconds?: number;
}

/**
 * Describes a failure for a public bug report. Excel's messages may quote the user's data, and ours may name their
 * sheets, so those are left out.
 */
function publicDetail(error: unknown, inspector: Inspector, userSheetNames: readonly string[]): string {
  if (error instanceof UnexpectedResult) return error.message;
  const code = inspector.errorCode(error);
  if (code !== undefined) return `Excel answered ${code}.`;
  const message = messageOf(error);
  const mayBePrivate = userSheetNames.some((name) => message.includes(name));
  return mayBePrivate ? "The message is left out, as it may name one of the workbook's sheets." : message;
}

/** The caller removes the scratch sheets afterwards. Once the first is added, this throws nothing. */
export async function selfTest(
  { workbook, plans }: ScratchSheets,
  inspector: Inspector,
  runner: Runner,
  { signal, onProgress, eventMilliseconds = 5000 }: Options = {},
): Promise<SelfTestReport> {
  const program = await inspector.describe();
  const userSheetNames = (await workbook.listSheets()).map(({ name }) => name);
  const results = new Map<SelfCheck, SelfCheckResult>();
  let interruption: string | undefined;
  for (const selfCheck of SELF_CHECKS) {
    onProgress?.(results.size, SELF_CHECKS.length);
    const { title, needs } = selfCheck;
    const record = (status: SelfCheckResult["status"], detail?: string): unknown =>
      results.set(selfCheck, { title, status, detail });
    if (signal?.aborted) interruption = "The test was stopped.";
    if (interruption) record("not run", interruption);
    else if (needs && results.get(needs)?.status !== "pass") record("not run", "It needs an earlier check to pass.");
    else {
      try {
        await selfCheck.run({ workbook, inspector, runner, plans, eventMilliseconds });
        record("pass");
      } catch (error) {
        // Some Excels use one code both for a cell being edited and for real faults, so only a second call can tell.
        const isBusy =
          hasCode(error, "workbook-busy") &&
          (await workbook.listSheets().then(
            () => false,
            () => true,
          ));
        if (isBusy) record("not run", (interruption = "A cell was being edited, or another workbook was in front."));
        else if (error instanceof Unavailable) record("not run", error.message);
        else record("fail", publicDetail(error, inspector, userSheetNames));
      }
    }
  }
  return { program, results: [...results.values()] };
}

export function reportSummary({ results }: SelfTestReport): string {
  const count = (wanted: SelfCheckResult["status"]): number => results.filter(({ status }) => status === wanted).length;
  return `${count("pass")} passed, ${count("fail")} failed, ${count("not run")} not run.`;
}

export function reportText(report: SelfTestReport): string {
  const lines = report.results.map(
    ({ title, status, detail }) => `${status.toUpperCase()}: ${title}.${detail ? ` ${detail}` : ""}`,
  );
  return [`Gridprop ${packageJson.version}, ${report.program}`, reportSummary(report), ...lines].join("\n");
}
