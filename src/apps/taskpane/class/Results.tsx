// The class's results in brief, and the files that take them back to the students.
import type { ReactElement } from "react";
import { DEFAULT_ASSIGNMENT, PLATFORM_NAMES, PLATFORMS } from "../../../actions/class-results";
import { counted } from "../../../core/wording";
import type { Platform } from "../../../marking/class/platform-names";
import type { ClassResults } from "../../../marking/class/results";
import type { ClassSummary } from "../../../marking/class/summary";
import { ActionButton } from "../components/ActionButton";
import { Choice, TextField, useForm } from "../components/fields";
import { Columns, Hint, Paragraph, Section } from "../components/layout";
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

const HOW_TO_IMPORT: Record<Platform, string> = {
  canvas: "In Grades, choose Import. Canvas finds the assignment by its title, or offers to make it.",
  moodle: "In the assignment, choose Upload grading worksheet. Or in Grades, import it by email address.",
  blackboard: "Upload it in the Grade Center. To fill an existing column, give its whole header from a download.",
};

export function Results({ results, summary, costs }: Marked): ReactElement {
  const { flags, scores } = summary;
  const source = results.results.find(({ stamp }) => stamp)?.stamp?.platform;
  const { values, bind } = useForm({ platform: source ?? "canvas", assignment: "", points: "" });
  const { platform, assignment } = values;

  const gradebook: Action = async () => {
    const { gradebookFile } = await import("../../../actions/class-results");
    const points = optionalNumber("Points", values.points);
    const { bytes, note } = gradebookFile(results, platform, { assignment, points });
    return fileNotice({ name: `marks-${platform}.csv`, bytes }, note);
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
          {...bind("platform")}
          choices={PLATFORMS.map((name) => [name, PLATFORM_NAMES[name]] as const)}
        />
        <TextField label="Points" placeholder={String(summary.steps.length)} {...bind("points")} />
      </Columns>
      {platform !== "moodle" && (
        <TextField label="Assignment" placeholder={DEFAULT_ASSIGNMENT} {...bind("assignment")} />
      )}
      <ActionButton doing="Making the file…" action={gradebook}>
        Download marks for {PLATFORM_NAMES[platform]}
      </ActionButton>
      <Hint>{HOW_TO_IMPORT[platform]}</Hint>
      <ActionButton doing="Making the feedback…" action={feedback}>
        Download the feedback sheets
      </ActionButton>
    </Section>
  );
}
