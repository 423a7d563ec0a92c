// One student's feedback. It says nothing of any classmate.
import type { SheetPlan } from "../../core/sheet/plan";
import { isCalculated } from "../../lesson/blocks/block";
import { blocksOf } from "../../lesson/blocks/blocks";
import { captionOf } from "../../lesson/blocks/captions";
import { labelAndName, labelledMessage, labelledProse } from "../../lesson/blocks/labels";
import { errorSigns, signNote } from "../../lesson/check/signs";
import type { Design } from "../../lesson/design";
import { howToAnswer } from "../../lesson/exercise/answer-formula";
import { percentOf } from "../../marking/class/marks-table";
import { scoreOf } from "../../marking/class/results";
import type { Marks } from "../../marking/mark";
import { Page } from "../page";

export function feedbackPlan(student: string, marks: Marks, design: Design): SheetPlan {
  const { blocks, variant } = marks;
  const score = scoreOf(marks);
  const isLost = ({ outcome }: Marks["blocks"][number]): boolean => outcome === "wrong" || outcome === "blank";
  const page = new Page("Feedback", 10);
  page.title(design.title ? `Feedback: ${design.title}` : "Feedback");
  page.paragraph(`Exercise ${variant}${student && `, for ${student}`}.`);
  page.paragraph(`You scored ${score} of ${blocks.length} (${percentOf(score, blocks.length)}%).`, "verdict");
  if (blocks.some(({ outcome }) => outcome === "follow-through"))
    page.paragraph("Follow-through means that a step is right but for a slip that has already cost its mark.");
  const ownSigns = signNote(marks.negated, design);
  if (ownSigns)
    page.paragraph(`Your sheet has its own signs. ${ownSigns} The formulas below take ${errorSigns(design)[0]}.`);
  page.gap();
  page.panels([
    {
      title: "Your marks",
      rows: blocks.length,
      columns: 5,
      style: "setting",
      // A step's name runs on over the two empty cells.
      content: {
        values: blocks.map((step) => [
          labelAndName(step.block, design),
          null,
          null,
          isLost(step) ? "0 of 1" : "1 of 1",
          step.outcome,
        ]),
      },
    },
  ]);

  const steps = blocksOf(design).filter(isCalculated);
  if (score < blocks.length) page.heading("Where marks were lost");
  for (const { block, mistake, message } of blocks.filter(isLost)) {
    const step = steps.find(({ name }) => name === block);
    page.heading(`${labelAndName(block, design)}: ${mistake ?? "left blank"}`, "subheading");
    if (message) page.paragraph(labelledMessage(message, block, design));
    if (step) page.paragraph(`${labelledProse(captionOf(step, design), design)}. ${howToAnswer(step, design)}`);
  }
  return page.plan();
}
