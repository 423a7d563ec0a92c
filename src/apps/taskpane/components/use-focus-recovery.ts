import { type RefObject, useEffect } from "react";

const PANEL = "[role=tabpanel]";

const isUsable = (element: HTMLElement): boolean =>
  element.isConnected && !element.closest("[hidden], :disabled") && getComputedStyle(element).visibility === "visible";

function withAncestors(element: HTMLElement, top: Element): HTMLElement[] {
  return element === top || !element.parentElement
    ? [element]
    : [element, ...withAncestors(element.parentElement, top)];
}

/**
 * A browser drops the focus when its element goes, as Repair, Stop and Dismiss do once pressed. This gives it back to
 * the last control used in a tab or, if that has gone, to what held it. Never to a neighbour, which a second Enter
 * would press.
 */
export function useFocusRecovery(pane: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const root = pane.current;
    if (!root) return undefined;
    let focused: HTMLElement | undefined;
    let fallbacks: HTMLElement[] = [];
    const onFocus = ({ target }: FocusEvent): void => {
      focused = target as HTMLElement;
      const panel = focused.closest(PANEL);
      if (panel) fallbacks = withAncestors(focused, panel);
    };
    // Some browsers blur an element just before removing it, so only afterwards is it known whether the user left.
    const onBlur = ({ target }: FocusEvent): void =>
      queueMicrotask(() => {
        if (focused && focused === target && isUsable(focused) && document.activeElement !== focused)
          focused = undefined;
      });
    const observer = new MutationObserver(() => {
      if (!focused || isUsable(focused)) return;
      const isLost = document.hasFocus() && [document.body, focused].includes(document.activeElement as HTMLElement);
      const next = fallbacks.find(isUsable) ?? root.querySelector<HTMLElement>(`${PANEL}:not([hidden])`);
      focused = undefined;
      if (!isLost || !next) return;
      // A plain container takes the focus only with the attribute.
      if (next.tabIndex < 0) next.tabIndex = -1;
      next.focus({ preventScroll: true });
    });
    root.addEventListener("focusin", onFocus);
    root.addEventListener("focusout", onBlur);
    observer.observe(root, { subtree: true, childList: true, attributeFilter: ["hidden", "disabled", "style"] });
    return () => {
      root.removeEventListener("focusin", onFocus);
      root.removeEventListener("focusout", onBlur);
      observer.disconnect();
    };
  }, [pane]);
}
