import type { ReactElement } from "react";
import { addGradientCheck } from "../../../actions/tutor";
import { areaAddress } from "../../../core/cells";
import { shown } from "../../../core/number-display";
import { counted } from "../../../core/wording";
import type { ChainRule } from "../../../lesson/explain/chain-rule";
import type { Explanation } from "../../../lesson/explain/explain";
import { ActionButton } from "../components/ActionButton";
import { ActionLink } from "../components/ActionLink";
import { Code, Hint, Paragraph, Row, SmallTable } from "../components/layout";
import { usePane } from "../pane";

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

export function CellWorking({ explanation }: { explanation: Explanation }): ReactElement {
  const { workbook } = usePane();
  const { sheetId, equation, substituted, remark, inputs, chainRule, parameter } = explanation;
  return (
    <>
      {equation && <Code>{equation}</Code>}
      {substituted && <Code>{substituted}</Code>}
      {remark && <Paragraph>{remark}</Paragraph>}
      {inputs.length > 0 && (
        <Row>
          {inputs.map(({ block, area }) => (
            <ActionLink key={block} action={() => workbook.select({ sheetId, area })}>
              {block} ({areaAddress(area)})
            </ActionLink>
          ))}
        </Row>
      )}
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
