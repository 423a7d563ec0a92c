import { type ReactElement, useState } from "react";
import { addModelLesson, addPredictions, isModelSheet, loadModel, saveModel } from "../../actions/model";
import type { CellGrid } from "../../data/cells";
import { UserError } from "../../errors";
import type { ExportFormat } from "../../export/formats";
import type { ModelJob } from "../../model/model";
import { jobToTrainFurther } from "../../model/predict";
import type { Report } from "../../model/report";
import { DEFAULT_SEED } from "../../network/spec";
import { predictionNotes } from "../../sheets/model/prediction-notes";
import { ActionButton } from "../components/ActionButton";
import { Choice, useForm } from "../components/fields";
import { Columns, Hint, Section, Sections } from "../components/layout";
import { TableFields } from "../components/TableFields";
import { useTableForm } from "../components/use-table-form";
import { download } from "../files";
import { optionalSeed } from "../form-values";
import { usePane } from "../pane";
import type { Action } from "../use-activity";
import { ExpertFields, NO_EXPERT_VALUES, settingsOf } from "./ExpertFields";
import { ReportView } from "./ReportView";

export function ModelTab(): ReactElement {
  const { workbook, runner, sheets, showTab, suggestIterations } = usePane();
  const table = useTableForm();
  const expert = useForm(NO_EXPERT_VALUES);
  const [report, setReport] = useState<Report>();
  const [chosenId, setChosenId] = useState("");
  const models = sheets.filter(isModelSheet);
  const model = models.find(({ id }) => id === chosenId) ?? models.at(-1);

  /** With no table picked, it is the one that the user has clicked in. */
  const cells = (): Promise<CellGrid> => table.picked?.readAgain() ?? workbook.readTable({ kind: "selection" });
  const training =
    (jobWith: (seed: number) => Promise<ModelJob>): Action =>
    async ({ progress, stoppable, thenDo }) => {
      const [settings, seed] = [settingsOf(expert.values), optionalSeed(expert.values.seed) ?? DEFAULT_SEED];
      const job = { ...(await jobWith(seed)), settings };
      setReport(undefined);
      const result = await runner.run("model", job, {
        signal: stoppable(),
        onProgress: ({ message, fraction }) => progress(message, fraction),
      });
      setReport(result.report);
      return thenDo("Writing the report and the model…", async () => setChosenId(await saveModel(workbook, result)));
    };
  const withModel =
    (action: (modelId: string) => ReturnType<Action>): Action =>
    () => {
      if (!model) throw new UserError("Train a model first.");
      return action(model.id);
    };
  const exporting = (format: ExportFormat): Action =>
    withModel(async (modelId) => {
      const { EXPORTS } = await import("../../export/formats");
      download(EXPORTS[format](await loadModel(workbook, modelId)), `model.${format}`);
      return `Saved model.${format} to your downloads.`;
    });
  const predicting = withModel(async (modelId) => {
    const { predictions, live } = await addPredictions(workbook, modelId, await cells(), table.readOptions);
    return predictionNotes(predictions, live).join(" ");
  });
  const teaching = withModel(async (modelId) => {
    await addModelLesson(workbook, modelId, await cells(), table.readOptions);
    suggestIterations(undefined);
    showTab("Sheet");
  });

  return (
    <Sections>
      <Section title="Train on your table">
        <Hint>
          Choose a table and the column to predict. You get a tested model, and a report on how far to trust it.
        </Hint>
        <TableFields form={table} />
        <ExpertFields form={expert} />
        <ActionButton
          primary
          disabled={!table.chosen}
          doing="Training…"
          action={training(async (seed) => ({ ...(await table.readAgain()), seed }))}
        >
          Train
        </ActionButton>
      </Section>
      {report && <ReportView report={report} />}
      {model && (
        <Section title="Use a saved model">
          <Choice
            label="Model sheet"
            value={model.id}
            choices={models.map(({ id, name }) => [id, name] as const)}
            onChange={setChosenId}
          />
          <Hint>
            These three work on{" "}
            {table.picked ? `the table chosen above, ${table.picked.grid.source}` : "the table at the selection"}.
          </Hint>
          <ActionButton doing="Predicting…" action={predicting}>
            Predict
          </ActionButton>
          <Columns>
            <ActionButton
              doing="Training…"
              action={training(async (seed) =>
                jobToTrainFurther(await cells(), await loadModel(workbook, model.id), seed, table.readOptions),
              )}
            >
              Train further
            </ActionButton>
            <ActionButton doing="Making the lesson…" action={teaching}>
              Open as a lesson
            </ActionButton>
          </Columns>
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
    </Sections>
  );
}
