import { makeStyles } from "@fluentui/react-components";
import { lazy, type ReactElement, type ReactNode, Suspense, useMemo, useState } from "react";
import {
  divergenceMessage,
  extendedHistory,
  heldOutCurve,
  MAX_ITERATIONS,
  redraw,
  reset,
  runIterations,
  saveRun,
  stepSheet,
} from "../../../actions/macro";
import { denseLayers, type Overview } from "../../../actions/overview";
import { shown } from "../../../core/number-display";
import { PALETTE } from "../../../core/sheet/styles";
import { counted } from "../../../core/wording";
import type { ChartData, ChartSeries } from "../../../sheets/model/report-charts";
import type { LossPoint, MacroProgress } from "../../../training/macro-job";
import { NetworkDiagram } from "../charts/NetworkDiagram";
import { ActionButton } from "../components/ActionButton";
import { TextField, useForm } from "../components/fields";
import { Columns, Paragraph, Row, Stack } from "../components/layout";
import { randomSeed, wholeNumber } from "../form-values";
import { usePane } from "../pane";
import type { Action } from "../use-activity";

const Chart = lazy(async () => ({ default: (await import("../charts/Chart")).Chart }));
const DecisionBoundary = lazy(async () => ({ default: (await import("../charts/DecisionBoundary")).DecisionBoundary }));
const Language = lazy(async () => ({ default: (await import("./Language")).Language }));

const DEFAULT_ITERATIONS = 1000;

const useStyles = makeStyles({
  // Hides stale numbers, which can't be refreshed while the user types in a cell. The delay avoids a flicker.
  outdated: { visibility: "hidden", transitionProperty: "visibility", transitionDelay: "600ms" },
});

function curve(name: string, points: readonly LossPoint[], color: string): ChartSeries {
  return { name, x: points.map(({ iteration }) => iteration), y: points.map(({ loss }) => loss), color, mark: "line" };
}

function lossChart(history: readonly LossPoint[], hasBatches: boolean): ChartData {
  const heldOut = heldOutCurve(history);
  const series =
    heldOut.length > 1
      ? [
          curve(hasBatches ? "Each batch" : "Training rows", history, PALETTE.blue),
          curve("Held-out rows", heldOut, PALETTE.green),
        ]
      : [curve("Loss", history, PALETTE.blue)];
  return { kind: "scatter", title: "Loss", xTitle: "Iteration", yTitle: "Loss", series };
}

/** The sheet as it will be when the run so far is saved. */
function withProgress(overview: Overview, { layers, iterations, history }: MacroProgress): Overview {
  const first = overview.iteration ?? 0;
  return {
    ...overview,
    layers,
    iteration: first + iterations,
    loss: history.at(-1)?.loss,
    history: extendedHistory(overview.history ?? [], first, history),
  };
}

interface Props {
  overview: Overview;
  /** Shown between the buttons and the charts, so that its changing height never moves the buttons. */
  children: ReactNode;
}

export function Training({ overview, children }: Props): ReactElement {
  const { workbook, runner, suggestedIterations, perform, checkSheet, forgetCheck, outdated, busy } = usePane();
  const { sheetId } = overview;
  const form = useForm({ count: String(suggestedIterations.get(sheetId) ?? DEFAULT_ITERATIONS) }, sheetId);
  // Progress is shown only over the overview that it started from, so it goes when the sheet is next read.
  const [live, setLive] = useState<{ from: Overview; progress: MacroProgress }>();
  const now = useMemo(
    () => (live?.from === overview ? withProgress(overview, live.progress) : overview),
    [overview, live],
  );
  const chart = useMemo(
    () => now.history && now.history.length > 1 && lossChart(now.history, !!now.design.batchSize),
    [now.history, now.design],
  );

  const dense = now.layers && denseLayers(now.layers);

  const styles = useStyles();
  const freshness = outdated && !busy ? styles.outdated : undefined;

  const changing =
    (change: () => Promise<void>): Action =>
    () => {
      forgetCheck(sheetId);
      return change();
    };
  const resetting =
    (discardTyped = false): Action =>
    async () => {
      forgetCheck(sheetId);
      if (!(await reset(workbook, sheetId, { discardTyped }))) return undefined;
      return {
        intent: "success",
        text: "Training has not begun, so the weights that you typed are kept as its start.",
        offer: { label: "Discard them", accept: () => perform("Resetting…", resetting(true)) },
        describesCells: true,
      };
    };
  const training: Action = async ({ progress, stoppable, thenDo }) => {
    const iterations = wholeNumber("Iterations", form.values.count, 1, MAX_ITERATIONS);
    forgetCheck(sheetId);
    const onProgress = (soFar: MacroProgress): void => {
      progress(
        `Iteration ${soFar.iterations.toLocaleString("en")} of ${iterations.toLocaleString("en")}`,
        soFar.iterations / iterations,
      );
      setLive({ from: overview, progress: soFar });
    };
    const finished = await runIterations(workbook, runner, iterations, { sheetId, signal: stoppable(), onProgress });
    const { result, job } = finished;
    return thenDo("Writing the weights…", async (saving) => {
      await saveRun(workbook, finished);
      return saving.thenDo("Checking…", async () => {
        await checkSheet(sheetId);
        if (result.outcome === "diverged")
          return { intent: "warning", text: divergenceMessage(job.network.learningRate), describesCells: true };
        return result.outcome === "stopped"
          ? {
              intent: "success",
              text: `Stopped after ${counted(result.iterations, "iteration")}, which the sheet now has.`,
              describesCells: true,
            }
          : undefined;
      });
    });
  };

  return (
    <Stack>
      <div className={freshness}>
        <Paragraph>
          Iteration <b>{now.iteration?.toLocaleString("en") ?? "?"}</b>, {now.design.batchSize ? "batch loss" : "loss"}{" "}
          <b>{now.loss === undefined ? "?" : shown(now.loss, 6)}</b>
        </Paragraph>
      </div>
      {!overview.isChained && (
        <>
          <Columns>
            <ActionButton
              sheetId={sheetId}
              narrow
              repeatable
              doing="Stepping…"
              action={changing(() => stepSheet(workbook, sheetId))}
            >
              Step
            </ActionButton>
            <TextField label="Iterations" {...form.bind("count")} />
            <ActionButton sheetId={sheetId} narrow primary doing="Training…" action={training}>
              Run
            </ActionButton>
          </Columns>
          <Row>
            <ActionButton sheetId={sheetId} doing="Resetting…" action={resetting()}>
              Reset
            </ActionButton>
            <ActionButton
              sheetId={sheetId}
              doing="Drawing weights…"
              action={changing(() => redraw(workbook, randomSeed(), sheetId))}
            >
              New random weights
            </ActionButton>
          </Row>
        </>
      )}
      {children}
      <div className={freshness}>
        <Stack>
          <Suspense>{now.words && <Language key={sheetId} now={now} words={now.words} />}</Suspense>
          <Suspense>{chart && <Chart data={chart} />}</Suspense>
          <Suspense>
            {" "}
            {dense && now.examples && <DecisionBoundary layers={dense} examples={now.examples} heldOut={now.heldOut} />}
          </Suspense>
          {now.layers && <NetworkDiagram layers={now.layers} inputShape={now.design.inputShape} />}
        </Stack>
      </div>
    </Stack>
  );
}
