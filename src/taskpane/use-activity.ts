// Runs one action at a time, and keeps what the status bar says of it.
import { useCallback, useRef, useState } from "react";
import { messageOf, UserError } from "../errors";

export interface Offer {
  label: string;
  accept(): void;
}

export interface Notice {
  intent: "success" | "warning" | "error";
  text: string;
  offer?: Offer;
}

export interface Busy {
  label: string;
  fraction?: number;
  stop?(): void;
}

export interface Controls {
  progress(label: string, fraction?: number): void;
  /** Shows Stop. */
  stoppable(): AbortSignal;
  /** Runs the rest of the action. If that fails, "Try again" starts from here, so that finished training is kept. */
  thenDo(label: string, rest: Action): ReturnType<Action>;
}

/** It may return what to tell the user. */
export type Action = (controls: Controls) => Promise<Notice | string | undefined | void>;

export interface Activity {
  busy?: Busy;
  notice?: Notice;
  dismiss(): void;
  /** Does nothing while another action is under way. */
  perform(label: string, action: Action): void;
}

export function letEventsIn(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

export function useActivity(): Activity {
  const [busy, setBusy] = useState<Busy>();
  const [notice, setNotice] = useState<Notice>();
  const running = useRef(false);

  const perform = useCallback(function start(label: string, action: Action): void {
    if (running.current) return;
    running.current = true;
    const invoker = document.activeElement;
    setNotice(undefined);
    setBusy({ label });
    let retry = (): void => start(label, action);
    const controls: Controls = {
      progress: (text, fraction) => setBusy((now) => now && { ...now, label: text, fraction }),
      stoppable() {
        const controller = new AbortController();
        setBusy((now) => now && { ...now, stop: () => controller.abort() });
        return controller.signal;
      },
      thenDo(text, rest) {
        retry = () => start(text, rest);
        setBusy({ label: text });
        return rest(controls);
      },
    };
    // The pause lets the status bar be drawn before work that holds the thread.
    void letEventsIn()
      .then(() => action(controls))
      .then(
        (result) => setNotice(typeof result === "string" ? { intent: "success", text: result } : (result ?? undefined)),
        (error: unknown) => {
          const text = error instanceof UserError ? error.message : `Something went wrong: ${messageOf(error)}`;
          setNotice({ intent: "error", text, offer: { label: "Try again", accept: retry } });
        },
      )
      .finally(() => {
        running.current = false;
        setBusy(undefined);
        // Stop takes the keyboard's focus and then goes, so the focus returns to where the action began.
        const wasOnStop = document.activeElement === document.body || document.activeElement?.hasAttribute("data-stop");
        if (document.hasFocus() && wasOnStop && invoker instanceof HTMLElement) invoker.focus({ preventScroll: true });
      });
  }, []);

  return { busy, notice, perform, dismiss: useCallback(() => setNotice(undefined), []) };
}
