import { type ReactElement, useMemo, useState } from "react";
import {
  addModelLesson,
  checkOnRunner,
  furtherJobOnRunner,
  type ModelUse,
  trainOnRunner,
} from "../../../actions/background-model";
import { predictOnRunner } from "../../../actions/background-predictions";
import { type Blanks, blanksOf, unlabelledRows } from "../../../actions/blanks";
import { exportedModel, horizonOf, isModelSheet, loadModel, saveModel } from "../../../actions/model";
import type { ChosenTable } from "../../../actions/table";
import { isForecast } from "../../../actions/threshold";
import { type TrainingChoices, trainingJob, twoClassesOf } from "../../../actions/train";
import type { CellGrid } from "../../../core/cells";
import { UserError } from "../../../core/errors";
import { counted, quoted } from "../../../core/wording";
import type { ExportFormat } from "../../../export/formats";
import type { SheetInfo } from "../../../hosts/workbook";
import type { ModelJob } from "../../../model/model";
import type { ModelChecks } from "../../../model/monitor/check-models";
import type { PredictionOptions } from "../../../model/predict";
import type { Report } from "../../../model/report/report";
import { ActionButton } from "../components/ActionButton";
import { Choice, TextField, Tick, useForm } from "../components/fields";
import { Columns, Hint, Section, Sections } from "../components/layout";
import { TableFields } from "../components/TableFields";
import { useTableForm } from "../components/use-table-form";
import { fileNotice } from "../files";
import { optionalNumber, optionalSeed } from "../form-values";
import { usePane } from "../pane";
import type { Action, Controls, Notice } from "../use-activity";
import { ChecksView } from "./ChecksView";
import { CostFields, costSettingsOf, NO_COST_VALUES } from "./CostFields";
import { ExpertFields, NO_EXPERT_VALUES, settingsOf } from "./ExpertFields";
import {
  NO_PREDICT_VALUES,
  predictedText,
  PredictFields,
  predictionOptionsOf,
  useTableAddition,
} from "./PredictFields";
import { ReportView } from "./ReportView";
import { useTableInUse } from "./use-table-in-use";

/** A report, with the table and target that it is for. It is hidden once the form's choice changes. */
interface Trained {
  report: Report;
  chosen?: ChosenTable;
  /** Once it is saved. */
  modelId?: string;
}

interface Prepared {
  job: ModelJob;
  blanks?: Blanks;
  /** What the form shows, if preparing the job has changed that. */
  shown?: ChosenTable;
}

function isSameChoice(a?: ChosenTable, b?: ChosenTable): boolean {
  return a?.table === b?.table && a?.target === b?.target && a?.task === b?.task;
}

export function ModelTab(): ReactElement {
  const { workbook, runner, sheets, showTab } = usePane();
  const table = useTableForm();
  // Settings belong to one table, and costs to one of its columns.
  const tableKey = JSON.stringify([table.picked?.grid.sheetId, table.picked?.grid.origin]);
  const expert = useForm(NO_EXPERT_VALUES, tableKey);
  const { chosen } = table;
  const classes = useMemo(() => chosen && twoClassesOf(chosen), [chosen]);
  const unlabelled = useMemo(() => (chosen ? unlabelledRows(chosen).length : 0), [chosen]);
  const targetName = chosen?.table.columns[chosen.target].name ?? "";
  const costs = useForm(NO_COST_VALUES, tableKey + targetName);
  const predictForm = useForm(NO_PREDICT_VALUES);
  const [fillsBlanks, setFillsBlanks] = useState(true);
  const [trained, setTrained] = useState<Trained>();
  const [checked, setChecked] = useState<{ checks: ModelChecks; use: ModelUse }>();
  const [chosenId, setChosenId] = useState("");
  const { readFor } = useTableInUse(table, sheets.some(isModelSheet));
  const addingToTable = useTableAddition(predictForm.values, readFor);
  const models = sheets.filter(isModelSheet);
  const model = models.find(({ id }) => id === chosenId) ?? models.at(-1);

  const splitColumns = (table.chosen?.table.columns ?? []).flatMap(({ name }, i) =>
    i === table.chosen?.target ? [] : name,
  );

  const predictInto = async (
    modelId: string,
    grid: CellGrid,
    options: PredictionOptions,
    controls: Controls,
    signal?: AbortSignal,
  ): Promise<Notice> => {
    const { notes, judgements, isDoubtful } = await predictOnRunner(workbook, runner, modelId, grid, options, {
      signal,
      onExplaining: ({ message, fraction }) => controls.progress(message, fraction),
      onProgress: (share) => controls.progress("Writing the predictions…", share),
    });
    const text = predictedText(grid, notes, judgements);
    return { intent: isDoubtful ? "warning" : "success", text };
  };
  const training =
    (jobWith: (controls: Controls) => Promise<Prepared>): Action =>
    async (controls) => {
      const { progress, stoppable, thenDo } = controls;
      setTrained(undefined);
      const { job, blanks, shown = chosen } = await jobWith(controls);
      const result = await trainOnRunner(runner, job, {
        signal: stoppable(),
        onProgress: ({ message, fraction }) => progress(message, fraction),
      });
      const { report } = result;
      setTrained({ report, chosen: shown });
      return thenDo("Writing the report and the model…", async () => {
        const modelId = await saveModel(workbook, result);
        setChosenId(modelId);
        setChecked(undefined);
        setTrained({ report, chosen: shown, modelId });
        if (!blanks || report.stoppedWhile) return undefined;
        return thenDo("Filling the blanks…", async (later) => {
          const sheet = (await workbook.listSheets()).find(({ id }) => id === modelId);
          const wanted = sheet && predictionOptionsOf(predictForm.values, sheet);
          return predictInto(modelId, blanks.grid, { ...blanks.options, ...wanted }, later, later.stoppable());
        });
      });
    };
  const expertChoices = (): TrainingChoices => ({
    settings: settingsOf(expert.values, splitColumns),
    seed: optionalSeed(expert.values.seed),
  });
  // The layers, the preparation and the costs are the model's. A split or class weights are the chosen table's alone.
  const trainingFurther = (read: (controls: Controls) => Promise<ModelUse>): Action =>
    training(async (controls) => {
      const { seed, settings } = expertChoices();
      const use = await read(controls);
      const ofOtherTable = table.picked && !use.options && { split: undefined, classWeights: undefined };
      const kept = { ...settings, hidden: undefined, transform: undefined, ...ofOtherTable };
      return { job: await furtherJobOnRunner(workbook, runner, use, { seed, settings: kept }) };
    });
  const withModel =
    (action: (modelId: string, controls: Controls) => ReturnType<Action>): Action =>
    (controls) => {
      if (!model) throw new UserError("not-found", "Train a model first.");
      return action(model.id, controls);
    };
  const exporting = (format: ExportFormat): Action =>
    withModel(async (modelId) => {
      return fileNotice({
        name: `model.${format}`,
        bytes: await exportedModel(await loadModel(workbook, modelId), format),
      });
    });
  const predicting =
    (sheet: SheetInfo): Action =>
    async (controls) => {
      const wanted = predictionOptionsOf(predictForm.values, sheet);
      const { grid, options, signal } = await readFor(sheet.id, controls);
      return predictInto(sheet.id, grid, { ...options, ...wanted }, controls, signal);
    };
  const forecasting =
    (sheet: SheetInfo): Action =>
    async (controls) => {
      const horizon = optionalNumber("The number of steps", predictForm.values.horizon);
      if (horizon === undefined) throw new UserError("invalid-option", "Type how many steps to forecast, such as 12.");
      const options = { ...predictionOptionsOf(predictForm.values, sheet), ranked: false, isHorizon: true };
      const signal = controls.stoppable();
      return predictInto(sheet.id, await horizonOf(workbook, sheet.id, horizon), options, controls, signal);
    };
  const exploring = withModel(async (modelId, { stoppable, progress }) => {
    const signal = stoppable();
    const { addWhatIf } = await import("../../../actions/what-if");
    const onProgress = (share: number): void => progress("Writing the sheet…", share);
    const { notes, isDoubtful } = await addWhatIf(workbook, modelId, { signal, onProgress });
    return { intent: isDoubtful ? "warning" : "success", text: notes.join(" ") };
  });
  const checking = withModel(async (modelId, controls) => {
    setChecked(undefined);
    const use = await readFor(modelId, controls);
    setChecked({ checks: await checkOnRunner(workbook, runner, use), use });
  });
  const teaching = withModel(async (modelId, controls) => {
    await addModelLesson(workbook, runner, await readFor(modelId, controls));
    showTab("Sheet");
  });

  return (
    <Sections>
      <Section title="Train on your table">
        <Hint>
          Choose a table and the column to predict. You get a tested model, and a report on how far to trust it.
        </Hint>
        <TableFields form={table} />
        {unlabelled > 0 && (
          <Tick
            label={`Also predict the ${counted(unlabelled, "row")} with no ${quoted(targetName)}, on a new sheet`}
            value={fillsBlanks}
            onChange={setFillsBlanks}
          />
        )}
        {classes && <CostFields form={costs} classes={classes} />}
        <ExpertFields form={expert} columns={splitColumns} />
        <ActionButton
          primary
          disabled={!table.chosen}
          doing="Training…"
          action={training(async ({ stoppable }) => {
            const { seed, settings } = expertChoices();
            const choices = { seed, settings: { ...settings, ...costSettingsOf(costs.values, classes) } };
            const fresh = await table.readAgain(stoppable());
            const wanted = unlabelled > 0 && fillsBlanks;
            return {
              job: trainingJob(fresh, choices),
              shown: fresh,
              blanks: wanted ? blanksOf(fresh.grid, fresh, table.readOptions) : undefined,
            };
          })}
        >
          Train
        </ActionButton>
      </Section>
      {trained && isSameChoice(trained.chosen, table.chosen) && (
        <ReportView report={trained.report} modelId={models.find(({ id }) => id === trained.modelId)?.id} />
      )}
      {model && (
        <Section title="Use a saved model">
          <Choice
            label="Model sheet"
            value={model.id}
            choices={models.map(({ id, name }) => [id, name] as const)}
            onChange={setChosenId}
          />
          {isForecast(model) && (
            <Columns>
              <TextField label="Steps ahead" {...predictForm.bind("horizon")} />
              <ActionButton doing="Forecasting…" action={forecasting(model)}>
                Forecast
              </ActionButton>
            </Columns>
          )}
          <Hint>
            These work on{" "}
            {table.picked ? "the table chosen above, or on another that you click in" : "the table at the selection"}.
            What if starts from the row that you click in. Evaluate and Train further need labelled rows.
          </Hint>
          <PredictFields form={predictForm} model={model} />
          <ActionButton doing="Adding the column…" action={addingToTable(model, predicting(model))}>
            Add to my table
          </ActionButton>
          <Hint>
            It puts one live column beside your rows. Predict copies them to a new sheet, with all the working.
          </Hint>
          <Columns>
            <ActionButton doing="Predicting…" action={predicting(model)}>
              Predict
            </ActionButton>
            <ActionButton doing="Making the sheet…" action={exploring}>
              What if
            </ActionButton>
          </Columns>
          <Columns>
            <ActionButton doing="Evaluating…" action={checking}>
              Evaluate
            </ActionButton>
            <ActionButton doing="Training…" action={trainingFurther((controls) => readFor(model.id, controls))}>
              Train further
            </ActionButton>
          </Columns>
          <ActionButton doing="Making the lesson…" action={teaching}>
            Open as a lesson
          </ActionButton>
          <Hint>An export has the preparation in it, and runs without Excel.</Hint>
          <Columns>
            <ActionButton doing="Exporting…" action={exporting("onnx")}>
              Export ONNX
            </ActionButton>
            <ActionButton doing="Exporting…" action={exporting("py")}>
              Export NumPy
            </ActionButton>
          </Columns>
        </Section>
      )}
      {checked && checked.use.modelId === model?.id && (
        <ChecksView
          checks={checked.checks}
          retrain={trainingFurther(async ({ stoppable }) => ({ ...checked.use, signal: stoppable() }))}
        />
      )}
    </Sections>
  );
}
