// The class's results in brief, and the files that take them back to the students.
import type { ReactElement } from "react";
import { DEFAULT_ASSIGNMENT, IMPORTER_NAMES, IMPORTERS } from "../../../actions/class-results";
import { counted } from "../../../core/wording";
import type { Importer } from "../../../marking/class/platform-names";
import type { ClassResults } from "../../../marking/class/results";
import type { ClassSummary } from "../../../marking/class/summary";
import { ActionButton } from "../components/ActionButton";
import { Choice, TextField, useForm } from "../components/fields";
import { Columns, Paragraph, Section } from "../components/layout";
import { Message } from "../components/Message";
import { fileNotice } from "../files";
import { optionalNumber } from "../form-values";
import type { Action } from "../use-activity";
import { zipFiles } from "./zip-files";

export interface Marked {
  results: ClassResults;
  summary: ClassSummary;
  costs: string[];
}

const MOST_FLAGS = 10;

export function Results({ results, summary, costs }: Marked): ReactElement {
  const { flags, scores } = summary;
  const source = results.results.find(({ stamp }) => stamp)?.stamp?.platform;
  const { values, bind } = useForm<{ importer: Importer; assignment: string; points: string }>({
    importer: source ?? "canvas",
    assignment: "",
    points: "",
  });
  const { importer, assignment } = values;
  const hasColumns = importer === "blackboard" && results.key.gradeColumns.length > 0;

  const gradebook: Action = async () => {
    const { gradebookFile } = await import("../../../actions/class-results");
    const points = optionalNumber("Points", values.points);
    const { bytes, note } = gradebookFile(results, importer, { assignment, points });
    return fileNotice({ name: `marks-${importer}.csv`, bytes }, note);
  };
  const feedback: Action = async (controls) => {
    const { feedbackFiles, FEEDBACK_WARNING } = await import("../../../actions/class-results");
    const files = feedbackFiles(results);
    const bytes = await zipFiles(files, controls);
    if (!bytes) return { intent: "warning", text: "Stopped. No feedback was made." };
    return fileNotice(
      { name: "feedback.zip", bytes },
      `It holds ${counted(files.length, "feedback sheet")}. ${FEEDBACK_WARNING}`,
    );
  };

  return (
    <Section title="Results">
      {flags.length > 0 && (
        <Message intent="warning">
          {flags.slice(0, MOST_FLAGS).map((flag) => (
            <Paragraph key={flag}>{flag}</Paragraph>
          ))}
          {flags.length > MOST_FLAGS && <Paragraph>The class summary has {flags.length - MOST_FLAGS} more.</Paragraph>}
          <Paragraph>Flagged students are left out of the files below.</Paragraph>
        </Message>
      )}
      {[scores ?? "No student has a mark.", ...costs].map((sentence) => (
        <Paragraph key={sentence}>{sentence}</Paragraph>
      ))}
      <Columns>
        <Choice
          label="Grade book"
          {...bind("importer")}
          choices={IMPORTERS.map((name) => [name, IMPORTER_NAMES[name]] as const)}
        />
        <TextField
          label="Points"
          placeholder={hasColumns ? "The column's" : String(summary.steps.length)}
          {...bind("points")}
        />
      </Columns>
      {!importer.startsWith("moodle") && (
        <TextField
          label="Assignment"
          placeholder={hasColumns ? "As on the class list" : DEFAULT_ASSIGNMENT}
          {...bind("assignment")}
        />
      )}
      <ActionButton doing="Making the file…" action={gradebook}>
        Download marks for {IMPORTER_NAMES[importer]}
      </ActionButton>
      <ActionButton doing="Making the feedback…" action={feedback}>
        Download the feedback sheets
      </ActionButton>
    </Section>
  );
}
