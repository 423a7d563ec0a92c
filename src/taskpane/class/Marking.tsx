import type { ReactElement } from "react";
import { addTable } from "../../actions/add-table";
import { UserError } from "../../errors";
import { marksSummary } from "../../tutor/exercise/marks-table";
import { ActionButton } from "../components/ActionButton";
import { FilePicker, useForm } from "../components/fields";
import { Hint, Section } from "../components/layout";
import { inputFile } from "../files";
import { usePane } from "../pane";
import type { Action } from "../use-activity";

export function Marking(): ReactElement {
  const { workbook } = usePane();
  const { values, bind } = useForm<{ key: File[]; files: File[] }>({ key: [], files: [] });
  const marking: Action = async ({ thenDo }) => {
    const [key] = values.key;
    if (!key || values.files.length === 0) throw new UserError("Choose the key and the students' files first.");
    const { markFiles } = await import("../../actions/marking");
    const table = await markFiles(values.files.map(inputFile), inputFile(key));
    return thenDo("Writing the marks…", async () => {
      await addTable(workbook, "Marks", table);
      return marksSummary(table);
    });
  };
  return (
    <Section title="Marking">
      <Hint>One row for each file, on a new sheet, with follow-through credit and each mistake named.</Hint>
      <FilePicker label="Choose the key" accept=".xlsx" {...bind("key")} />
      <FilePicker label="Choose the students' files" accept=".xlsx" multiple {...bind("files")} />
      <ActionButton doing="Marking…" action={marking}>
        Mark
      </ActionButton>
    </Section>
  );
}
