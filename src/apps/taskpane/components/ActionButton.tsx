import { Button } from "@fluentui/react-components";
import { type ReactElement, type ReactNode, useEffect, useRef } from "react";
import { usePane } from "../pane";
import { type Action, letEventsIn } from "../use-activity";

interface Props {
  /** What the status bar says meanwhile. */
  doing: string;
  action: Action;
  /** The sheet that the action works on, if the button follows the active sheet. "Try again" stays with that sheet. */
  sheetId?: string;
  primary?: boolean;
  /** Enter in a field presses the next button after it, but never one that is small or only `fillsField`. */
  small?: boolean;
  fillsField?: boolean;
  /** Removes the button's minimum width. */
  narrow?: boolean;
  disabled?: boolean;
  /** Every click of a double click acts, as on Step. By default only the first does. */
  repeatable?: boolean;
  children: ReactNode;
}

export function ActionButton({
  doing,
  action,
  sheetId,
  primary,
  small,
  fillsField,
  narrow,
  disabled,
  repeatable,
  children,
}: Props): ReactElement {
  const { busy, perform, activeSheetId } = usePane();
  // "Try again" must see the form as it is then, since the user may have corrected it.
  const latest = useRef(new Map<string | undefined, Action>());
  useEffect(() => void latest.current.set(sheetId, action));
  const latestAction: Action = async (controls) => {
    // A click just after going to another sheet is meant for that sheet, though the pane has yet to show it.
    const id = sheetId && (await controls.once("sheet", activeSheetId));
    if (id !== sheetId) await letEventsIn();
    const wanted = sheetId && !id ? undefined : latest.current.get(id);
    return wanted
      ? wanted(controls)
      : { intent: "warning", text: "Another sheet is in front now, so nothing was done." };
  };
  return (
    <Button
      appearance={primary ? "primary" : "secondary"}
      data-action={small || fillsField ? undefined : primary ? "primary" : "secondary"}
      size={small ? "small" : "medium"}
      style={narrow ? { minWidth: 0 } : undefined}
      // Unlike `disabled`, this keeps the keyboard's focus on the button while an action runs.
      disabledFocusable={!!busy || disabled}
      onClick={({ detail }) => (repeatable || detail < 2) && perform(doing, latestAction)}
    >
      {children}
    </Button>
  );
}
