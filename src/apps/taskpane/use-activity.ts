// Runs one action at a time, and keeps what the status bar says of it.
import { useCallback, useRef, useState } from "react";
import type { OutputFile } from "../../actions/planned-file";
import { hasCode, messageOf, UserError } from "../../core/errors";
import type { Workbook } from "../../hosts/workbook";
import type { SheetWatcher } from "./sheet-watcher";

export interface Offer {
  label: string;
  accept(): void;
}

export interface Notice {
  intent: "success" | "warning" | "error";
  text: string;
  offer?: Offer;
  /** For the user to save. */
  file?: OutputFile;
  /** The notice is removed when cells change, as it may no longer be true. */
  describesCells?: boolean;
}

export interface Busy {
  label: string;
  fraction?: number;
  stop?(): void;
}

export interface Controls {
  progress(label: string, fraction?: number): void;
  /** Shows the Stop button, and returns the signal that it aborts. */
  stoppable(): AbortSignal;
  /** Runs the rest of the action. If that fails, "Try again" starts from here, so that finished training is kept. */
  thenDo(label: string, rest: Action): ReturnType<Action>;
  /** Reads something, such as the selection, at the first attempt. "Try again" gets that same answer. */
  once<Value>(key: string, read: () => Promise<Value>): Promise<Value>;
}

/** It may return what to tell the user. */
export type Action = (controls: Controls) => Promise<Notice | string | undefined | void>;

export interface Activity {
  busy?: Busy;
  notice?: Notice;
  /** The notice is of a failure, and cells or fields have changed since. */
  mayBeFixed: boolean;
  noteFormChange(): void;
  dismiss(): void;
  /** Does nothing while another action is under way. */
  perform(label: string, action: Action): void;
}

export function letEventsIn(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

function failureNotice(error: unknown, retry: () => void): Notice {
  if (hasCode(error, "stopped")) return { intent: "warning", text: error.message };
  const text = error instanceof UserError ? error.message : `Something went wrong: ${messageOf(error)}`;
  return { intent: "error", text, offer: { label: "Try again", accept: retry } };
}

function withWarnings(notice: Notice | undefined, warnings: readonly string[]): Notice | undefined {
  if (warnings.length === 0 || notice?.intent === "error") return notice;
  return { ...notice, intent: "warning", text: [notice?.text ?? [], ...new Set(warnings)].flat().join(" ") };
}

export function useActivity(workbook: Workbook, watcher: SheetWatcher): Activity {
  const [busy, setBusy] = useState<Busy>();
  // `edits` is the watcher's count when the action ended, to tell whether the notice is still true.
  const [outcome, setOutcome] = useState<{ notice?: Notice; edits?: number; formChanged?: boolean }>({});
  const running = useRef(false);

  const perform = useCallback(
    function start(label: string, action: Action, answers = new Map<string, unknown>()): void {
      if (running.current) return;
      running.current = true;
      watcher.pause();
      setOutcome({});
      setBusy({ label });
      let retry = (): void => start(label, action, answers);
      const controls: Controls = {
        progress: (text, fraction) => setBusy((now) => now && { ...now, label: text, fraction }),
        stoppable() {
          const controller = new AbortController();
          setBusy((now) => now && { ...now, stop: () => controller.abort() });
          return controller.signal;
        },
        thenDo(text, rest) {
          retry = () => start(text, rest, answers);
          setBusy({ label: text });
          return rest(controls);
        },
        async once<Value>(key: string, read: () => Promise<Value>) {
          if (!answers.has(key)) answers.set(key, await read());
          return answers.get(key) as Value;
        },
      };
      const warnings: string[] = [];
      const stopWarnings = workbook.onWarning?.((message) => warnings.push(message));
      // The pause lets the status bar be drawn before work that holds the thread.
      void letEventsIn()
        .then(() => action(controls))
        .then(
          (result): Notice | undefined =>
            typeof result === "string" ? { intent: "success", text: result } : (result ?? undefined),
          (error: unknown) => failureNotice(error, retry),
        )
        .then(async (notice) => {
          stopWarnings?.();
          // The action lasts until the pane shows what it did, so the next click is never on an old view.
          await watcher.resume();
          running.current = false;
          setOutcome({ notice: withWarnings(notice, warnings), edits: watcher.current().edits });
          setBusy(undefined);
        });
    },
    [workbook, watcher],
  );

  const { notice, edits, formChanged } = outcome;
  const cellsChanged = edits !== watcher.current().edits;
  return {
    busy,
    notice: notice?.describesCells && cellsChanged ? undefined : notice,
    mayBeFixed: notice?.intent === "error" && (cellsChanged || !!formChanged),
    perform,
    dismiss: () => setOutcome({}),
    noteFormChange: () => setOutcome((now) => (now.notice && !now.formChanged ? { ...now, formChanged: true } : now)),
  };
}
