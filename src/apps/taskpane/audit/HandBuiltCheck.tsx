import { type ReactElement, useEffect, useRef, useState } from "react";
import {
  applyCorrection,
  type AuditFinding,
  auditNetworks,
  isAsLeft,
  type NetworkAudit,
  undoCorrection,
} from "../../../actions/audit";
import { areaAddress } from "../../../core/cells";
import { counted } from "../../../core/wording";
import type { SheetInfo } from "../../../hosts/workbook";
import { ActionButton } from "../components/ActionButton";
import { TextField, useForm } from "../components/fields";
import { Collapsible, Hint, Paragraph, Row, Section, Stack } from "../components/layout";
import { Message } from "../components/Message";
import { usePane } from "../pane";
import { type Action, letEventsIn } from "../use-activity";

const INTENTS = { sound: "success", faulty: "warning", unsure: "warning", untrained: "warning" } as const;
const NO_CHOICES = { loss: "", weights: "" };

interface Checked {
  networks: NetworkAudit[];
  /** The pane's `edits` when the sheet was read, to tell whether this is out of date. */
  edits: number;
}

/** A correction that has been written, with the sheets on which it can be undone. */
interface Applied extends AuditFinding {
  sheetIds: string[];
}

/** With its sheet, if that is not the one in view. */
function placeOf({ sheetId, area }: AuditFinding, sheets: readonly SheetInfo[]): string {
  const sheet = sheets.find(({ id, active }) => id === sheetId && !active);
  return `${areaAddress(area)}${sheet ? ` on ${sheet.name}` : ""}`;
}

function correctionText(finding: AuditFinding, sheets: readonly SheetInfo[]): string {
  const others = finding.changes.length - 1;
  const copies = others > 0 ? ` and ${counted(others, "other cell")} have` : " has";
  return `${placeOf(finding, sheets)}${copies} been corrected.`;
}

function Finding({ finding, onApply }: { finding: AuditFinding; onApply: Action }): ReactElement {
  const { workbook, sheets } = usePane();
  const { sheetId, area, message, changes, isUncertain } = finding;
  return (
    <Message intent={isUncertain ? "warning" : "error"}>
      <Paragraph>{message}</Paragraph>
      <Row>
        <ActionButton small doing="Selecting…" action={() => workbook.select({ sheetId, area })}>
          Go to {placeOf(finding, sheets)}
        </ActionButton>
        {changes.length > 0 && (
          <ActionButton small doing="Correcting…" action={onApply}>
            Correct {changes.length > 1 ? counted(changes.length, "formula") : "it"}
          </ActionButton>
        )}
      </Row>
    </Message>
  );
}

function Network({
  network,
  applying,
  choosingLoss,
}: {
  network: NetworkAudit;
  choosingLoss(loss: string): Action;
  applying(finding: AuditFinding, network: NetworkAudit): Action;
}): ReactElement {
  const { verdict, summary, notes, findings, lossChoices } = network;
  return (
    <Stack>
      <Message intent={INTENTS[verdict]}>{summary}</Message>
      {notes.length > 0 && <Hint>{notes.join(" ")}</Hint>}
      {lossChoices && (
        <>
          <Paragraph>Which cell is the loss?</Paragraph>
          <Row>
            {lossChoices.map((loss) => (
              <ActionButton key={loss} small doing="Checking…" action={choosingLoss(loss)}>
                {loss}
              </ActionButton>
            ))}
          </Row>
        </>
      )}
      {findings.map((finding) => (
        <Finding key={finding.sheetId + finding.message} finding={finding} onApply={applying(finding, network)} />
      ))}
    </Stack>
  );
}

/** The check of a sheet that is not one of ours. */
export function HandBuiltCheck(): ReactElement | undefined {
  const { workbook, runner, sheets, edits, busy, activeSheetId, checkSheet } = usePane();
  const sheet = sheets.find(({ active }) => active);
  const { values, bind } = useForm(NO_CHOICES, sheet?.id);
  const [checks, setChecks] = useState<Partial<Record<string, Checked>>>({});
  const [applied, setApplied] = useState<Applied[]>([]);
  const latestEdits = useRef(edits);
  useEffect(() => void (latestEdits.current = edits));
  // Ctrl+Z, typing or an inserted row leaves nothing for our own Undo to put back.
  useEffect(() => {
    if (busy || applied.length === 0) return undefined;
    let isCurrent = true;
    const forgetStale = async (): Promise<void> => {
      if (!(await isAsLeft(workbook, applied[applied.length - 1].changes, "after")) && isCurrent)
        setApplied(applied.slice(0, -1));
    };
    // If Excel is busy, the next edit retries, and Undo checks for itself.
    forgetStale().catch(() => undefined);
    return () => void (isCurrent = false);
  }, [workbook, applied, edits, busy]);
  if (!sheet) return undefined;

  const checkingWith =
    (chosenLoss?: string): Action =>
    async ({ stoppable }) => {
      // A click just after going to an iteration sheet is meant for that sheet.
      const ownSheetId = await activeSheetId();
      if (ownSheetId) return void (await checkSheet(ownSheetId));
      // Excel's change events for our own writes arrive late. Wait a round trip for them, or they would mark this check
      // as out of date.
      const now = (await workbook.listSheets()).find(({ active }) => active) ?? sheet;
      await letEventsIn();
      const editsBefore = latestEdits.current;
      const { loss, weights } = now.id === sheet.id ? values : NO_CHOICES;
      setChecks((all) => ({ ...all, [now.id]: undefined }));
      const choices = {
        sheet: now.name,
        loss: chosenLoss ?? (loss.trim() || undefined),
        weights: weights.trim() || undefined,
      };
      const networks = await auditNetworks(workbook, choices, { runner, signal: stoppable() });
      const ids = [now.id, ...(networks.length === 1 ? networks[0].sheets.map(({ id }) => id) : [])];
      setChecks((all) => ({ ...all, ...Object.fromEntries(ids.map((id) => [id, { networks, edits: editsBefore }])) }));
    };
  const checking = checkingWith();
  const choosingLoss =
    (loss: string): Action =>
    (context) => {
      bind("loss").onChange(loss);
      return checkingWith(loss)(context);
    };
  const applying =
    (finding: AuditFinding, network: NetworkAudit): Action =>
    async ({ thenDo }) => {
      await applyCorrection(workbook, finding.changes);
      const sheetIds = [...network.sheets.map(({ id }) => id), ...finding.changes.map(({ sheetId }) => sheetId)];
      setApplied((all) => [...all, { ...finding, sheetIds }]);
      return thenDo("Checking…", checking);
    };
  const last = applied.findLast(({ sheetIds }) => sheetIds.includes(sheet.id));
  const undoing: Action = async ({ thenDo }) => {
    await undoCorrection(workbook, last?.changes ?? []);
    setApplied((all) => all.filter((finding) => finding !== last));
    return thenDo("Checking…", checking);
  };

  const checked = checks[sheet.id];
  const networks = checked?.edits === edits ? checked.networks : undefined;
  return (
    <Section title={sheet.name}>
      <Hint>
        If this sheet trains a network, the check holds each gradient and update to the true slope of its loss.
      </Hint>
      <Row>
        <ActionButton primary doing="Checking…" action={checking}>
          Check the sheet
        </ActionButton>
        {last && (
          <ActionButton doing="Restoring…" action={undoing}>
            Undo the correction of {placeOf(last, sheets)}
          </ActionButton>
        )}
      </Row>
      <div role="status">
        <Stack>
          {last && <Hint>{correctionText(last, sheets)}</Hint>}
          {checked && !networks && <Hint>Cells have changed since the last check.</Hint>}
          {networks?.length === 0 && (
            <Message intent="warning">
              No network was found on this sheet. Go to the sheet with its formulas, or say where they are, below.
            </Message>
          )}
          {networks?.map((network, index) => (
            <Network key={index} network={network} applying={applying} choosingLoss={choosingLoss} />
          ))}
        </Stack>
      </div>
      <Collapsible title="Say where the loss and the weights are">
        <TextField
          label="Loss cell"
          hint="In any one iteration."
          placeholder={networks?.[0]?.parts.loss ?? "Q5"}
          {...bind("loss")}
        />
        <TextField label="Weight cells" placeholder={networks?.[0]?.parts.weights ?? "D5:L5"} {...bind("weights")} />
      </Collapsible>
    </Section>
  );
}
