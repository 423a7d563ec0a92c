// Enter in a text field presses the field's button, in any tab and with nothing asked of the field.
import type { KeyboardEvent } from "react";

/** A button inside one of these is only for the fields inside it. */
const FORM = "section, [data-collapsible], [role=tabpanel]";
/** Safari reports the Enter that ends a composition, as in Japanese, by this code alone. */
const COMPOSING = 229;

/** The next action after the field or, failing that, the primary action before it. */
function buttonFor(field: HTMLElement, panel: HTMLElement): HTMLElement | undefined {
  const buttons = [...panel.querySelectorAll<HTMLElement>("[data-action]")].filter((button) =>
    button.closest(FORM)?.contains(field),
  );
  return (
    buttons.find((button) => field.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING) ??
    buttons.findLast(({ dataset }) => dataset.action === "primary")
  );
}

export function submitOnEnter(event: KeyboardEvent<HTMLElement>): void {
  const { key, target, currentTarget, repeat, nativeEvent } = event;
  if (key !== "Enter" || repeat || nativeEvent.isComposing || nativeEvent.keyCode === COMPOSING) return;
  if (!(target instanceof HTMLInputElement) || target.type !== "text") return;
  // Otherwise the same keystroke could press a button that takes the focus, such as Stop.
  event.preventDefault();
  buttonFor(target, currentTarget)?.click();
}
