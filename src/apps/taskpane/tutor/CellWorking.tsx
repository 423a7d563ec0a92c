import type { ReactElement } from "react";
import { addGradientCheck, labelOf } from "../../../actions/tutor";
import { areaAddress } from "../../../core/cells";
import { shown } from "../../../core/number-display";
import { counted } from "../../../core/wording";
import type { Design } from "../../../lesson/design";
import type { ChainRule } from "../../../lesson/explain/chain-rule";
import type { Explanation } from "../../../lesson/explain/explain";
import { ActionButton } from "../components/ActionButton";
import { ActionLink } from "../components/ActionLink";
import { Code, Hint, Paragraph, Row, SmallTable, Stack } from "../components/layout";
import { usePane } from "../pane";
import { OperandGrid } from "./OperandGrid";

const LETTERS = "ABC";

function ChainRuleTable({ rule: { factors, rows, others, divisor, gradient } }: { rule: ChainRule }): ReactElement {
  const blanks = factors.map(() => "");
  const letters = factors.map((_, i) => LETTERS[i]);
  const body = [
    ...rows.map(({ row, word, values, product }) => [
      word ? `${row + 1} ${word}` : row + 1,
      ...[...values, product].map((value) => shown(value, 3)),
    ]),
    ...(others.count > 0 ? [[`${others.count} more`, ...blanks, shown(others.total, 3)]] : []),
    [<b>{divisor === 1 ? "Sum" : "Mean"}</b>, ...blanks, <b>{shown(gradient, 4)}</b>],
  ];
  return (
    <>
      <Paragraph>
        By the chain rule, each row adds a product of {counted(factors.length, "factor")} to the slope of the loss:
      </Paragraph>
      {factors.map(({ derivative, source }, i) => (
        <Hint key={derivative}>
          <b>{letters[i]}</b> is {derivative} = {source}
        </Hint>
      ))}
      <SmallTable label="The chain rule" head={["Row", ...letters, letters.join("×")]} rows={body} />
      <Hint>Training moves against that slope, so it goes downhill.</Hint>
    </>
  );
}

/** A long sum breaks between its terms, and never inside a product. */
function Terms({ text }: { text: string }): ReactElement {
  return (
    <Code>
      {text.split(/(?= [+=] )/).map((part, i) => (
        <span key={i} style={{ display: "inline-block", whiteSpace: "pre-wrap" }}>
          {part}
        </span>
      ))}
    </Code>
  );
}

export function CellWorking({ explanation, design }: { explanation: Explanation; design: Design }): ReactElement {
  const { workbook } = usePane();
  const { sheetId, equation, substituted, winner, remark, inputs, operands, chainRule, parameter } = explanation;
  return (
    <>
      {equation && <Code>{equation}</Code>}
      {substituted && <Terms text={substituted} />}
      {winner && <Paragraph>{winner}</Paragraph>}
      {remark && <Paragraph>{remark}</Paragraph>}
      {operands.map((view) => (
        <Stack key={view.block}>
          <Row>
            {inputs
              .filter(({ block }) => block === view.block)
              .map(({ block, area }, i) => (
                <ActionLink key={areaAddress(area)} action={() => workbook.select({ sheetId, area })}>
                  {i === 0 && labelOf(block, design)} ({areaAddress(area)})
                </ActionLink>
              ))}
          </Row>
          <OperandGrid view={view} />
        </Stack>
      ))}
      {chainRule && <ChainRuleTable rule={chainRule} />}
      {parameter && (
        <ActionButton
          doing="Making the gradient check…"
          action={async () => void (await addGradientCheck(workbook, sheetId, parameter))}
        >
          Check this gradient
        </ActionButton>
      )}
    </>
  );
}
