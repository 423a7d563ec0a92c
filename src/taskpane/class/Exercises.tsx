import { Button } from "@fluentui/react-components";
import type { ReactElement } from "react";
import { addExercise, lessonOnSheet } from "../../actions/exercise";
import { counted } from "../../data/text";
import { UserError } from "../../errors";
import type { ExerciseMode } from "../../sheets/iteration/design";
import { designOf, type Lesson } from "../../sheets/iteration/lesson";
import { buildLesson } from "../../sheets/lessons/build-lesson";
import { preset, type PresetName } from "../../sheets/lessons/presets";
import { readRoster } from "../../tutor/exercise/roster";
import { blankChoices, type ExerciseOptions, MAX_VARIANTS } from "../../tutor/exercise/variant";
import { ActionButton } from "../components/ActionButton";
import { PRESET_CHOICES } from "../components/choices";
import { Choice, FilePicker, TextField, Tick, useForm } from "../components/fields";
import { Columns, Fold, Hint, Section } from "../components/layout";
import { download, inputFile } from "../files";
import { optionalNumber, optionalSeed, randomSeed, wholeNumber } from "../form-values";
import { usePane } from "../pane";
import type { Action } from "../use-activity";

interface Values {
  network: PresetName | "sheet";
  /** The blocks that keep their formulas. */
  filled: string[];
  tolerance: string;
  seed: string;
  mode: ExerciseMode;
  count: string;
  roster: File[];
}

const FIRST_VALUES: Values = {
  network: "tutorial",
  filled: [],
  tolerance: "",
  seed: "",
  mode: "assessed",
  count: "30",
  roster: [],
};

export function Exercises(): ReactElement {
  const { workbook, overview, showTab } = usePane();
  const { values, set, bind } = useForm(FIRST_VALUES);
  const { network, filled, roster } = values;
  const example = network === "sheet" ? undefined : buildLesson({ recipe: preset(network) });
  const design = example ? designOf(example) : overview?.design;
  const choices = design ? blankChoices(design) : [];
  const blanks = choices.filter((name) => !filled.includes(name));

  const lesson = async (): Promise<Lesson> => {
    if (example) return example;
    if (!overview) throw new UserError("Go to the iteration sheet whose network the exercise is to have.");
    return lessonOnSheet(workbook, overview.sheetId);
  };
  const options = (mode: ExerciseMode): ExerciseOptions => ({
    mode,
    blanks,
    tolerance: optionalNumber("The tolerance", values.tolerance) ?? 0,
    seed: optionalSeed(values.seed) ?? randomSeed(),
  });
  const practising: Action = async () => {
    await addExercise(workbook, await lesson(), options("practice"));
    showTab("Sheet");
  };
  const downloading: Action = async ({ progress, stoppable }) => {
    const [{ classSetZip }, { readDataFile }] = await Promise.all([
      import("./class-set-zip"),
      import("../../actions/data-file"),
    ]);
    const students = roster[0]
      ? readRoster(await readDataFile(inputFile(roster[0])))
      : new Array<string>(wholeNumber("Students", values.count, 1, MAX_VARIANTS)).fill("");
    const zip = await classSetZip(await lesson(), students, options(values.mode), stoppable(), progress);
    if (!zip) return { intent: "warning", text: "Stopped. Nothing was downloaded." };
    download(zip, "exercises.zip");
    return `exercises.zip holds ${counted(students.length, "exercise")} and key.xlsx. Keep the key from your students.`;
  };

  return (
    <>
      <Section title="Exercises">
        <Hint>Each is one iteration with its own random weights, and with blocks left blank.</Hint>
        <Choice
          label="Network"
          {...bind("network")}
          choices={[...PRESET_CHOICES, ["sheet", "As on the active sheet"]]}
        />
        <Fold title={`Blank blocks: ${blanks.length} of ${choices.length}`}>
          <Columns>
            <Button onClick={() => set({ filled: [] })}>All</Button>
            <Button onClick={() => set({ filled: choices })}>None</Button>
          </Columns>
          <div style={{ display: "grid" }}>
            {choices.map((name) => (
              <Tick
                key={name}
                label={name}
                value={blanks.includes(name)}
                onChange={(isBlank) =>
                  set({ filled: isBlank ? filled.filter((other) => other !== name) : [...filled, name] })
                }
              />
            ))}
          </div>
        </Fold>
        <Columns>
          <TextField label="Tolerance" placeholder="Formulas only" {...bind("tolerance")} />
          <TextField label="Seed" placeholder="Random" {...bind("seed")} />
        </Columns>
        <Hint>A tolerance such as 0.001 allows answers worked out by hand.</Hint>
        <ActionButton primary doing="Making the exercise…" action={practising}>
          Practise in this workbook
        </ActionButton>
      </Section>
      <Section title="A class set">
        <Choice
          label="Kind"
          {...bind("mode")}
          choices={[
            ["assessed", "Assessed: no help"],
            ["practice", "Practice: with hints"],
          ]}
        />
        {roster.length === 0 ? (
          <TextField label="Students" {...bind("count")} />
        ) : (
          <Button onClick={() => set({ roster: [] })}>Use no roster</Button>
        )}
        <FilePicker label="Name them from a roster" accept=".csv,.tsv,.txt,.xlsx" {...bind("roster")} />
        <ActionButton doing="Making the class set…" action={downloading}>
          Download the set and its key
        </ActionButton>
      </Section>
    </>
  );
}
