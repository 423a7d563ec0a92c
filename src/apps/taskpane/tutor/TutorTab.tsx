import { lazy, type ReactElement, Suspense, useEffect, useState } from "react";
import { inBackground } from "../../../actions/open-sheet";
import { labelAndName } from "../../../actions/select-block";
import { explainSelection } from "../../../actions/tutor";
import { hasCode, messageOf } from "../../../core/errors";
import type { Explanation } from "../../../lesson/explain/explain";
import { NetworkDiagram } from "../charts/NetworkDiagram";
import { Paragraph, Section, Sections } from "../components/layout";
import { NoSheet, SheetProblem } from "../components/NoSheet";
import { usePane } from "../pane";
import { CellWorking } from "./CellWorking";
import { OwnHeadings } from "./OwnHeadings";
import { WalkThrough } from "./WalkThrough";

const HandBuiltTutor = lazy(async () => ({ default: (await import("../audit/HandBuiltTutor")).HandBuiltExplanation }));

const PROMPT = "Select a cell in any block of the sheet.";

/** The selected cell's explanation, or what to say instead. */
function useExplanation(): Explanation | string {
  const { workbook, overview, reads, tab } = usePane();
  const [explanation, setExplanation] = useState<Explanation | string>(PROMPT);
  const isWanted = tab === "Tutor" && !!overview;
  const opened = overview?.opened;
  useEffect(() => {
    if (!isWanted) return undefined;
    let isCurrent = true;
    void explainSelection(inBackground(workbook), opened).then(
      (found) => isCurrent && setExplanation(found ?? PROMPT),
      // Excel is busy while the user types in a cell. That is not shown, as the next read retries.
      (error: unknown) => isCurrent && !hasCode(error, "workbook-busy") && setExplanation(messageOf(error)),
    );
    return () => void (isCurrent = false);
  }, [workbook, reads, isWanted, opened]);
  // Until the next one arrives, an explanation may be of the sheet that the user has just left.
  return typeof explanation === "string" || explanation.sheetId === overview?.sheetId ? explanation : PROMPT;
}

export function TutorTab(): ReactElement {
  const { overview } = usePane();
  const explanation = useExplanation();
  // The walk-through's step on each sheet, so that it survives a visit to another sheet.
  const [places, setPlaces] = useState<Record<string, number>>({});
  if (!overview)
    return (
      <Sections>
        <Suspense>
          <HandBuiltTutor />
        </Suspense>
        <NoSheet purpose="have its cells explained" />
      </Sections>
    );
  if (overview.design.exercise?.mode === "assessed")
    return <Paragraph>This exercise is assessed, so the tutor gives no help on it.</Paragraph>;
  const isExplained = typeof explanation !== "string";
  const diagram = overview.layers && (
    <NetworkDiagram
      layers={overview.layers}
      inputShape={overview.design.inputShape}
      focus={isExplained ? explanation.focus : undefined}
    />
  );
  return (
    <Sections>
      <SheetProblem />
      <WalkThrough
        overview={overview}
        place={places[overview.sheetId]}
        onMove={(place) => setPlaces({ ...places, [overview.sheetId]: place })}
      />
      <Section
        title={
          isExplained
            ? `${explanation.address}, in ${labelAndName(explanation.block, overview.design)}`
            : "Explain this cell"
        }
      >
        <Paragraph>{isExplained ? explanation.sentence : explanation}</Paragraph>
        {isExplained && <CellWorking explanation={explanation} design={overview.design} />}
        {diagram}
      </Section>
      {overview.hasOwnHeadings && <OwnHeadings overview={overview} />}
    </Sections>
  );
}
