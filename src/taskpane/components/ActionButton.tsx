import { Button } from "@fluentui/react-components";
import { type ReactElement, type ReactNode, useEffect, useRef } from "react";
import { usePane } from "../pane";
import type { Action } from "../use-activity";

interface Props {
  /** What the status bar says meanwhile. */
  doing: string;
  action: Action;
  primary?: boolean;
  small?: boolean;
  /** It may be less wide than a button usually is. */
  narrow?: boolean;
  disabled?: boolean;
  /** Quick clicks are each meant, as on Step. Elsewhere a double click acts once. */
  repeatable?: boolean;
  children: ReactNode;
}

export function ActionButton({
  doing,
  action,
  primary,
  small,
  narrow,
  disabled,
  repeatable,
  children,
}: Props): ReactElement {
  const { busy, perform } = usePane();
  // "Try again" must see the form as it is then, since the user may have corrected it.
  const latest = useRef(action);
  useEffect(() => void (latest.current = action));
  return (
    <Button
      appearance={primary ? "primary" : "secondary"}
      size={small ? "small" : "medium"}
      style={narrow ? { minWidth: 0 } : undefined}
      // It keeps the keyboard's focus while it waits.
      disabledFocusable={!!busy || disabled}
      onClick={({ detail }) => (repeatable || detail < 2) && perform(doing, (controls) => latest.current(controls))}
    >
      {children}
    </Button>
  );
}
