import { memo, type ReactElement, useEffect, useMemo, useRef, useState } from "react";
import { inBackground } from "../../../actions/open-sheet";
import { describeDropped } from "../../../actions/table";
import { readThreshold } from "../../../actions/threshold";
import {
  atThreshold,
  coefficientSentence,
  comparedModels,
  decisionSentences,
  reportCharts,
  rounded,
  secondLookSentences,
  SHOWN,
} from "../../../actions/train";
import { quoted } from "../../../core/wording";
import type { Report } from "../../../model/report/report";
import { Chart } from "../charts/Chart";
import { ActionButton } from "../components/ActionButton";
import { Collapsible, Hint, Paragraph, Section, SmallTable } from "../components/layout";
import { Message } from "../components/Message";
import { usePane } from "../pane";
import { useThresholdSetting } from "./PredictFields";

const SETTLE_MILLISECONDS = 100;
const MOST_TERMS = 40;
const INTENTS = { good: "success", caution: "warning", bad: "error" } as const;

function SuggestedThreshold({ modelId, threshold }: { modelId: string; threshold: number }): ReactElement {
  const setting = useThresholdSetting();
  return (
    <ActionButton doing="Setting the threshold…" action={setting(modelId, threshold)}>
      Use a threshold of {threshold}
    </ActionButton>
  );
}

/** The model's threshold as its cell now has it. While that cannot be read, it is the last that was. */
function useSavedThreshold(modelId?: string): number | undefined {
  const { workbook, edits, busy } = usePane();
  const [saved, setSaved] = useState<{ modelId: string; threshold?: number }>();
  const isBusy = !!busy;
  useEffect(() => {
    if (!modelId || isBusy) return;
    let isCurrent = true;
    const keep = (threshold?: number): void => void (isCurrent && setSaved({ modelId, threshold }));
    const timer = setTimeout(
      () => readThreshold(inBackground(workbook), modelId).then(keep, () => undefined),
      SETTLE_MILLISECONDS,
    );
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [workbook, modelId, edits, isBusy]);
  return saved?.modelId === modelId ? saved?.threshold : undefined;
}

/** `modelId` is given while the model's sheet is in the workbook. */
export const ReportView = memo(function ReportView({
  report: asTrained,
  modelId,
}: {
  report: Report;
  modelId?: string;
}): ReactElement {
  const threshold = useSavedThreshold(asTrained.decision ? modelId : undefined);
  const report = threshold === undefined ? asTrained : atThreshold(asTrained, threshold);
  const { verdict, warnings, metrics, coefficients } = report;
  const decision = decisionSentences(report);
  const suggestion = metrics.kind === "classes" && metrics.suggestion;
  const at = verdict.sentences.indexOf(verdict.headline);
  const [split, details] = [verdict.sentences.slice(0, at), verdict.sentences.slice(at + 1)];
  const [mainChart, ...moreCharts] = useMemo(() => reportCharts(asTrained), [asTrained]);
  const show = SHOWN[verdict.metric];
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => void top.current?.scrollIntoView({ block: "start" }), [asTrained]);
  const rows = comparedModels(report).map(([label, { value, low, high }]) => [
    label,
    show(value),
    `${show(low)} to ${show(high)}`,
  ]);
  return (
    <div ref={top}>
      <Section title="Verdict">
        <Hint>
          Predicting {quoted(report.target)} from {report.source}.
        </Hint>
        {split.length > 0 && <Paragraph>{split} To split another way, open Expert settings.</Paragraph>}
        <Message intent={INTENTS[verdict.tone]}>{verdict.headline}</Message>
        <Paragraph>{details.join(" ")}</Paragraph>
        <SmallTable label="Comparison" head={["Model", verdict.metric, "95% interval"]} rows={rows} />
        {decision.length > 0 && <Paragraph>{decision.join(" ")}</Paragraph>}
        {warnings.map(({ message }) => (
          <Message key={message} intent="warning">
            {message}
          </Message>
        ))}
        {suggestion && modelId && suggestion.threshold !== threshold && (
          <SuggestedThreshold modelId={modelId} threshold={suggestion.threshold} />
        )}
        {secondLookSentences(report).map((sentence) => (
          <Hint key={sentence}>{sentence}</Hint>
        ))}
        {report.dropped.map((rows) => (
          <Hint key={rows.reason}>{describeDropped(rows)}</Hint>
        ))}
        <Chart data={mainChart} />
        {coefficients && (
          <Collapsible title={coefficients.isSaved ? "The model is linear" : "A linear model is about as good"}>
            <Paragraph>{coefficientSentence(coefficients)}</Paragraph>
            {coefficients.outputs.length === 1 && coefficients.terms.length <= MOST_TERMS ? (
              <SmallTable
                label="Coefficients"
                head={["Term", "Change"]}
                rows={coefficients.terms.map(({ term, values }) => [term, rounded(values[0])])}
              />
            ) : (
              <Hint>The report lists them.</Hint>
            )}
          </Collapsible>
        )}
        {moreCharts.length > 0 && (
          <Collapsible title="More charts">
            {moreCharts.map((chart) => (
              <Chart key={chart.title} data={chart} />
            ))}
          </Collapsible>
        )}
      </Section>
    </div>
  );
});
