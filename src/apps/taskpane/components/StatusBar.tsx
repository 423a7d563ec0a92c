import { Button, makeStyles, ProgressBar, tokens } from "@fluentui/react-components";
import type { ReactElement } from "react";
import { usePane } from "../pane";
import { SaveFile } from "../save/SaveFile";
import { Collapsible, Paragraph, Row } from "./layout";
import { Message } from "./Message";

const useStyles = makeStyles({
  bar: {
    padding: tokens.spacingHorizontalS,
    borderTop: `1px solid ${tokens.colorNeutralStroke2}`,
    overflowWrap: "anywhere",
  },
  busy: {
    display: "grid",
    gridTemplateColumns: "minmax(0, 1fr) auto",
    gap: tokens.spacingHorizontalS,
    alignItems: "center",
  },
  progress: { gridColumn: "1 / -1" },
});

/** At the foot of the pane, so that progress, Stop and messages are in view however far a tab is scrolled. */
export function StatusBar(): ReactElement {
  const styles = useStyles();
  const { busy, notice, mayBeFixed, dismiss } = usePane();
  const message = notice && (
    <div className={styles.bar}>
      <Message intent={mayBeFixed ? "warning" : notice.intent}>
        {mayBeFixed ? (
          <Collapsible title="That failed before your last change">
            <Paragraph>{notice.text}</Paragraph>
          </Collapsible>
        ) : (
          <Paragraph>{notice.text}</Paragraph>
        )}
        {notice.file && <SaveFile file={notice.file} />}
        <Row>
          {notice.offer && (
            <Button size="small" onClick={notice.offer.accept}>
              {notice.offer.label}
            </Button>
          )}
          <Button size="small" onClick={dismiss}>
            Dismiss
          </Button>
        </Row>
      </Message>
    </div>
  );
  return (
    <div>
      {busy && (
        <div className={styles.bar}>
          <div className={styles.busy}>
            <Paragraph>{busy.label}</Paragraph>
            {busy.stop && (
              <Button autoFocus onClick={({ detail }) => detail < 2 && busy.stop?.()}>
                Stop
              </Button>
            )}
            <ProgressBar className={styles.progress} aria-label="Progress" value={busy.fraction} />
          </div>
        </div>
      )}
      <div role="alert">{notice?.intent === "error" && message}</div>
      <div role="status">{notice?.intent !== "error" && message}</div>
    </div>
  );
}
