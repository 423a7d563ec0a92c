import { Button } from "@fluentui/react-components";
import type { ReactElement } from "react";
import {
  addExercise,
  blankChoices,
  designOf,
  type ExerciseRequest,
  FORWARD_PASS,
  isGuessable,
  lessonOnSheet,
  MAX_VARIANTS,
  TOLERANCE_BY_HAND,
} from "../../../actions/exercise";
import { buildLesson, preset } from "../../../actions/new-sheet";
import { labelAndName } from "../../../actions/select-block";
import { UserError } from "../../../core/errors";
import { counted } from "../../../core/wording";
import type { ExerciseMode } from "../../../lesson/design";
import type { Lesson } from "../../../lesson/lesson";
import type { PresetName } from "../../../lesson/presets/presets";
import type { NotationName } from "../../../network/notation";
import { ActionButton } from "../components/ActionButton";
import { NOTATION_CHOICES, PRESET_CHOICES } from "../components/choices";
import { Choice, TextField, Tick, useForm } from "../components/fields";
import { Collapsible, Columns, Hint, Section } from "../components/layout";
import { fileNotice } from "../files";
import { optionalNumber, wholeNumber } from "../form-values";
import { usePane } from "../pane";
import type { Action } from "../use-activity";
import { RosterFields, useRosterForm } from "./RosterFields";
import { zipFiles } from "./zip-files";

interface Values {
  network: PresetName | "sheet";
  /** The blocks that keep their formulas. */
  notation: NotationName;
  filled: string[];
  numbers: NonNullable<ExerciseRequest["numbers"]>;
  tolerance: string;
  seed: string;
  mode: ExerciseMode;
  count: string;
}

const FIRST_VALUES: Values = {
  network: "tutorial",
  notation: "walkthrough",
  filled: [],
  numbers: "decimals",
  tolerance: "",
  seed: "",
  mode: "assessed",
  count: "30",
};

export function Exercises(): ReactElement {
  const { workbook, overview, showTab } = usePane();
  const { values, set, bind } = useForm(FIRST_VALUES);
  const { network, filled } = values;
  const rosterForm = useRosterForm();
  const example = network === "sheet" ? undefined : buildLesson({ recipe: preset(network), notation: values.notation });
  const design = example ? designOf(example) : overview?.design;
  const choices = design ? blankChoices(design) : [];
  const forward = design ? blankChoices(design, FORWARD_PASS) : [];
  const blanks = choices.filter((name) => !filled.includes(name));

  const lesson = async (): Promise<Lesson> => {
    if (example) return example;
    if (!overview)
      throw new UserError("invalid-option", "Go to the iteration sheet whose network the exercise is to have.");
    return lessonOnSheet(workbook, overview.sheetId);
  };
  const request = (mode: ExerciseMode): ExerciseRequest => ({
    mode,
    blanks,
    numbers: values.numbers,
    tolerance: optionalNumber("The tolerance", values.tolerance),
    seed: values.seed,
  });
  const practising: Action = async () => {
    await addExercise(workbook, await lesson(), request("practice"));
    showTab("Sheet");
  };
  const downloading: Action = async (controls) => {
    const { classSet } = await import("../../../actions/class-set");
    if (rosterForm.problem) throw new UserError("invalid-option", rosterForm.problem);
    const students =
      rosterForm.students ?? new Array<string>(wholeNumber("Students", values.count, 1, MAX_VARIANTS)).fill("");
    const bytes = await zipFiles(
      await classSet(await lesson(), students, request(values.mode), rosterForm.roster?.gradeColumns),
      controls,
    );
    if (!bytes) return { intent: "warning", text: "Stopped. No set was made." };
    const note = `It holds ${counted(students.length, "exercise")} and key.xlsx. Keep the key from your students.`;
    return fileNotice({ name: "exercises.zip", bytes }, note);
  };
  const sheetId = example ? undefined : overview?.sheetId;

  return (
    <>
      <Section title="Exercises">
        <Hint>Each is one iteration, with blocks left blank.</Hint>
        <Choice
          label="Network"
          {...bind("network")}
          choices={[...PRESET_CHOICES, ["sheet", "As on the active sheet"]]}
        />
        {example && <Choice label="Notation" choices={NOTATION_CHOICES} {...bind("notation")} />}
        <Choice
          label="Numbers"
          {...bind("numbers")}
          choices={[
            ["decimals", "Random, for each student"],
            ["whole", "Small whole numbers, for pencil and paper"],
            ["kept", "The network's own, for everyone"],
          ]}
        />
        <Collapsible title={`Blank blocks: ${blanks.length} of ${choices.length}`}>
          <Columns>
            <Button onClick={() => set({ filled: [] })}>All</Button>
            <Button onClick={() => set({ filled: choices })}>None</Button>
          </Columns>
          <Button onClick={() => set({ filled: choices.filter((name) => !forward.includes(name)) })}>
            Forward pass only
          </Button>
          <div style={{ display: "grid" }}>
            {choices.map((name) => (
              <Tick
                key={name}
                label={design ? labelAndName(name, design) : name}
                value={blanks.includes(name)}
                onChange={(isBlank) =>
                  set({ filled: isBlank ? filled.filter((other) => other !== name) : [...filled, name] })
                }
              />
            ))}
          </div>
        </Collapsible>
        <Columns>
          <TextField
            label="Tolerance"
            placeholder={values.numbers === "whole" ? String(TOLERANCE_BY_HAND) : "Formulas only"}
            {...bind("tolerance")}
          />
          <TextField label="Seed" placeholder="Secret" {...bind("seed")} />
        </Columns>
        <Hint>A tolerance such as 0.001 allows answers worked out by hand.</Hint>
        <ActionButton primary doing="Making the exercise…" action={practising} sheetId={sheetId}>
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
        {!rosterForm.file && <TextField label="Students" {...bind("count")} />}
        <RosterFields form={rosterForm} />
        {values.mode === "assessed" && isGuessable(values.seed) && (
          <Hint>A student who guesses the seed can make the key. Leave it empty for a secret one.</Hint>
        )}
        <ActionButton doing="Making the class set…" action={downloading} sheetId={sheetId}>
          Download the set and its key
        </ActionButton>
      </Section>
    </>
  );
}
