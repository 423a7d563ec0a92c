import { type ReactElement, useEffect, useMemo, useState } from "react";
import { keepWeights, restoreWeights } from "../../../actions/solve/keep";
import { selectedCells } from "../../../actions/solve/selected-cells";
import type { SolveChoices, SolveProgress, TrainedSheet } from "../../../actions/solve/train-sheet";
import { savedChoices, trainSheet } from "../../../actions/solve/train-sheet";
import { shown } from "../../../core/number-display";
import { PALETTE } from "../../../core/sheet/styles";
import { Chart } from "../charts/Chart";
import { ActionButton } from "../components/ActionButton";
import { Choice, TextField, useForm } from "../components/fields";
import { Collapsible, Columns, Hint, Paragraph, Row, Stack } from "../components/layout";
import { optionalSeed } from "../form-values";
import { usePane } from "../pane";
import type { Action } from "../use-activity";
import { SolutionView } from "./SolutionView";

const GOALS = [
  ["saved", "As in Solver, or else least"],
  ["minimum", "Least"],
  ["maximum", "Greatest"],
] as const;
const SIGNS = [
  ["saved", "As in Solver, or else allowed"],
  ["allowed", "Allowed"],
  ["forbidden", "Not allowed"],
] as const;
/** If the loss falls by this factor, it is plotted on a log scale. */
const STEEP_FALL = 100;

function LossCurve({ history }: { history: readonly SolveProgress[] }): ReactElement {
  const data = useMemo(() => {
    const losses = history.map(({ loss }) => loss);
    const isSteep = Math.min(...losses) > 0 && Math.max(...losses) > STEEP_FALL * Math.min(...losses);
    const points = { x: history.map(({ evaluations }) => evaluations), y: isSteep ? losses.map(Math.log10) : losses };
    const series = [{ name: "Loss", ...points, color: PALETTE.blue, mark: "line" } as const];
    return {
      kind: "scatter" as const,
      title: `Best loss so far${isSteep ? ", as a power of 10" : ""}`,
      xTitle: "Gradients calculated",
      yTitle: "Loss",
      series,
    };
  }, [history]);
  return <Chart data={data} />;
}

/** The active sheet's saved Solver set-up. It is read only while this tab is shown. */
function useSavedChoices(): SolveChoices | undefined {
  const { workbook, tab, sheets, reads, busy } = usePane();
  const sheetId = sheets.find(({ active }) => active)?.id;
  const [saved, setSaved] = useState<{ sheetId: string; choices?: SolveChoices }>();
  const isWanted = tab === "Solve" && !busy;
  useEffect(() => {
    if (!isWanted || !sheetId) return;
    let isCurrent = true;
    // A failure, as while a cell is being edited, is ignored: this runs again after the pane's next read.
    savedChoices(workbook, sheetId).then(
      (choices) => isCurrent && setSaved({ sheetId, choices }),
      () => {},
    );
    return () => void (isCurrent = false);
  }, [workbook, isWanted, sheetId, reads]);
  return saved?.sheetId === sheetId ? saved?.choices : undefined;
}

export function SolveTab(): ReactElement {
  const { workbook, runner } = usePane();
  const saved = useSavedChoices();
  const form = useForm({
    loss: "",
    weights: "",
    goal: "saved" as (typeof GOALS)[number][0],
    negative: "saved" as (typeof SIGNS)[number][0],
    seed: "1",
  });
  const [history, setHistory] = useState<SolveProgress[]>([]);
  const [trained, setTrained] = useState<TrainedSheet>();
  // A stack: each Restore takes back the latest Keep.
  const [kept, setKept] = useState<TrainedSheet[]>([]);
  const curve = useMemo(() => history.filter(({ isAlternative }) => !isAlternative), [history]);
  const lastKept = kept.at(-1);

  const solve =
    (negative: typeof form.values.negative): Action =>
    async ({ progress, stoppable }) => {
      const { loss, weights, goal, seed } = form.values;
      const options = {
        // A loss that names its sheet uses that sheet's Solver set-up. Otherwise the active sheet's applies.
        sheet: loss.includes("!") ? undefined : (await workbook.listSheets()).find(({ active }) => active)?.name,
        loss: loss.trim() || undefined,
        weights: weights.trim() || undefined,
        goal: goal === "saved" ? undefined : goal,
        nonNegative: negative === "forbidden",
        allowNegative: negative === "allowed",
        seed: optionalSeed(seed),
      };
      setTrained(undefined);
      setHistory([]);
      const onProgress = (soFar: SolveProgress): void => {
        progress(
          `Training${soFar.isAlternative ? " with negative weights" : ""}: loss ${shown(soFar.loss, 6)}`,
          soFar.share,
        );
        if (soFar.isFeasible) setHistory((earlier) => [...earlier, soFar]);
      };
      setTrained(await trainSheet(workbook, runner, options, { signal: stoppable(), onProgress }));
    };

  const allowNegative =
    (result: TrainedSheet): Action =>
    async (context) => {
      form.set({ negative: "allowed" });
      // Keep has changed the sheet that the alternative started from.
      if (result === lastKept) return solve("allowed")(context);
      setTrained(result.alternative);
      setHistory((both) => both.flatMap((step) => (step.isAlternative ? { ...step, isAlternative: false } : [])));
    };

  const keep =
    (result: TrainedSheet): Action =>
    async () => {
      const { loss, warning } = await keepWeights(workbook, result);
      setKept((earlier) => [...earlier, result]);
      const text = `Kept. ${result.solution.cell} now shows ${shown(loss, 6)}. ${warning ?? ""}`.trim();
      return { intent: warning ? "warning" : "success", text, describesCells: true };
    };

  const restore =
    (result: TrainedSheet): Action =>
    async () => {
      const warning = await restoreWeights(workbook, result);
      setKept((earlier) => earlier.slice(0, -1));
      return {
        intent: warning ? "warning" : "success",
        text: warning ?? "The old weights are back.",
        describesCells: true,
      };
    };

  const cellsField = (key: "loss" | "weights", label: string, example: string): ReactElement => (
    <Columns>
      <TextField label={label} placeholder={saved?.[key] ?? `such as ${example}`} {...form.bind(key)} />
      <ActionButton
        fillsField
        narrow
        doing="Reading the selection…"
        action={async () => form.set({ [key]: await selectedCells(workbook) })}
      >
        {key === "loss" ? "Use selected cell" : "Use selection"}
      </ActionButton>
    </Columns>
  );
  const showing = trained ?? lastKept;

  return (
    <Stack>
      <Paragraph>Train the weights of your own sheet, by the exact slopes of its formulas.</Paragraph>
      {cellsField("loss", "Loss cell", "B20")}
      {cellsField("weights", "Weight cells", "B2:D4, F2")}
      {saved && <Hint>A box that is left empty takes the cells of this sheet's Solver set-up.</Hint>}
      <Collapsible title="Options">
        <Choice label="Make the loss" choices={GOALS} {...form.bind("goal")} />
        <Choice label="Negative weights" choices={SIGNS} {...form.bind("negative")} />
        <TextField label="Seed of the random starts" {...form.bind("seed")} />
      </Collapsible>
      <Row>
        <ActionButton narrow primary={!trained} doing="Reading the formulas…" action={solve(form.values.negative)}>
          Solve
        </ActionButton>
        {trained && trained.solution.changed > 0 && (
          <ActionButton
            narrow
            primary
            disabled={trained === lastKept}
            doing="Writing the weights…"
            action={keep(trained)}
          >
            Keep
          </ActionButton>
        )}
        {lastKept && (
          <ActionButton narrow doing="Restoring the weights…" action={restore(lastKept)}>
            Restore
          </ActionButton>
        )}
      </Row>
      {showing && (
        <SolutionView solution={showing.solution} isKept={showing === lastKept}>
          {trained?.alternative && (
            <Row>
              <ActionButton narrow doing="Reading the formulas…" action={allowNegative(trained)}>
                Allow negative weights
              </ActionButton>
            </Row>
          )}
        </SolutionView>
      )}
      {curve.length > 1 && <LossCurve history={curve} />}
    </Stack>
  );
}
