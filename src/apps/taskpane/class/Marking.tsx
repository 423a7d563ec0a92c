import { type ReactElement, useState } from "react";
import { UserError } from "../../../core/errors";
import { counted } from "../../../core/wording";
import { ActionButton } from "../components/ActionButton";
import { FilePicker, useForm } from "../components/fields";
import { Hint, Section } from "../components/layout";
import { pickedFile } from "../files";
import { usePane } from "../pane";
import { type Action, letEventsIn } from "../use-activity";
import { type Marked, Results } from "./Results";

export function Marking(): ReactElement {
  const { workbook } = usePane();
  const { values, set } = useForm<{ key: File[]; files: File[] }>({ key: [], files: [] });
  const [marked, setMarked] = useState<Marked>();
  // Choosing other files clears the results, so that old marks can't be exported as theirs.
  const choose = (changes: Partial<typeof values>): void => {
    set(changes);
    setMarked(undefined);
  };
  const marking: Action = async ({ thenDo, progress, stoppable }) => {
    const [key] = values.key;
    if (!key || values.files.length === 0)
      throw new UserError("invalid-option", "Choose the key and the students' files first.");
    const signal = stoppable();
    const [{ markFiles }, { addResults, classSummary, costliest }] = await Promise.all([
      import("../../../actions/marking"),
      import("../../../actions/class-results"),
    ]);
    const results = await markFiles(values.files.map(pickedFile), pickedFile(key), async (count, share) => {
      progress(`File ${count}`, share);
      await letEventsIn();
      signal.throwIfAborted();
    }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    if (!results) return { intent: "warning", text: "Stopped. No marks were written." };
    const summary = classSummary(results);
    setMarked({ results, summary, costs: costliest(summary) });
    return thenDo("Writing the marks…", async () => {
      await addResults(workbook, results);
      const { flags, headline } = summary;
      if (summary.isEmpty) return { intent: "warning", text: headline };
      if (flags.length === 0) return headline;
      const more = flags.length > 1 ? ` There is more to look into: ${counted(flags.length - 1, "other flag")}.` : "";
      return { intent: "warning", text: `${flags[0]}${more} ${headline}` };
    });
  };
  return (
    <>
      <Section title="Marking">
        <Hint>
          Choose workbooks, or the zip from Canvas, Moodle or Blackboard. The marks and a class summary go on new
          sheets.
        </Hint>
        <FilePicker label="Choose the key" accept=".xlsx" value={values.key} onChange={(key) => choose({ key })} />
        <FilePicker
          label="Choose the students' files"
          accept=".xlsx,.xlsm,.zip"
          multiple
          value={values.files}
          onChange={(files) => choose({ files })}
        />
        <ActionButton doing="Marking…" action={marking}>
          Mark
        </ActionButton>
      </Section>
      {marked && <Results {...marked} />}
    </>
  );
}
