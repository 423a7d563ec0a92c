// The scores of the training rows and of any held-out rows. They are live, unless those rows are on a data sheet: the
// macro then records them.
import { counted } from "../../core/wording";
import { type Axis, ONE } from "../../network/graph/axis";
import { outputLayer } from "../../network/layers/kinds";
import { type Design, hasDataSheet, hasDropout, hasHeldOutCurve, rowsPerStep } from "../design";
import { targetAxis, unitsOf } from "./axis-labels";
import { type Block, type BlockPlacement, constant, type SheetSection } from "./block";
import { captionOf } from "./captions";
import { blocksBeforeLoss, dataLossBlock, forwardBlocks, type NetworkPass, plainPass } from "./forward-blocks";
import { dataChecksum, weightsChecksum } from "./kinds/checksum";
import { inputData, targetData } from "./kinds/data";
import { scoresStatus } from "./kinds/records";
import { accuracyScore, classNumbers, confusionCounts, squaredErrorScore, targetMeans } from "./kinds/scores";
import { heldOutName } from "./names";
import { parameterBlocks } from "./parameter-blocks";

/** A network that answers at every step of a sequence is scored by its loss alone. */
function scoresEachRow({ layers }: Design): boolean {
  return !outputLayer(layers).eachStep;
}

function scoresOf(design: Design, { input: { rows }, target, result }: NetworkPass): Block[] {
  if (!scoresEachRow(design)) return [];
  const layer = design.layers.length - 1;
  const outputs = unitsOf(design, layer).size;
  const isHeldOut = rows.of === "heldOutRows";
  const named = (name: string): string => (isHeldOut ? heldOutName(name) : name);
  const figure = (name: string): BlockPlacement => ({
    name: named(name),
    layer,
    section: "scores",
    rows: ONE,
    columns: ONE,
  });
  const section: SheetSection = isHeldOut ? "heldOut" : "scores";
  const [output, predicted] = [result("output"), named("predicted")];
  const blocks = [squaredErrorScore(figure("squared_error"), { target, output })];
  if (isHeldOut) blocks.push(squaredErrorScore(figure("baseline_error"), { target, output: "target_mean" }));
  if (design.scoring !== "classes") return blocks;

  const actual = outputs === 1 ? target : named("actual");
  if (outputs > 1) blocks.push(classNumbers({ ...figure("actual"), rows, section }, { scores: target }));
  blocks.push(
    classNumbers({ ...figure("predicted"), rows, section }, { scores: output }),
    accuracyScore(figure("accuracy"), { actual, predicted }),
  );
  if (isHeldOut) blocks.push(accuracyScore(figure("baseline_accuracy"), { actual, predicted: "majority_class" }));
  const classes = (prefix: string): Axis => ({ of: "classes", prefix, size: Math.max(outputs, 2) });
  const confusion = { ...figure("confusion"), rows: classes("actual"), columns: classes("predicted") };
  return [...blocks, confusionCounts(confusion, { actual, predicted })];
}

function lossPlacement(design: Design, name: string, rows: "Training" | "Held-out"): BlockPlacement {
  const isScaled = design.reduction === "sum" && (rows === "Held-out" || hasDataSheet(design));
  const scale = isScaled ? `, scaled to ${counted(rowsPerStep(design), "row")}` : "";
  return {
    name,
    section: "scores",
    layer: design.layers.length - 1,
    rows: ONE,
    columns: ONE,
    caption: `${rows} loss${scale}`,
    sentence: () =>
      `The loss on all the ${rows.toLowerCase()} rows${scale}, with no dropout or penalty. ` +
      "If the held-out loss rises while the training loss falls, the network is overfitting.",
  };
}

function passToLoss(design: Design, pass: NetworkPass, loss: BlockPlacement): Block[] {
  return [...blocksBeforeLoss(design, pass), dataLossBlock(design, pass, loss)];
}

/** All the training rows, with nothing dropped, where the lesson's own pass is not that. */
function wholePass(design: Design): NetworkPass {
  return { ...plainPass(design), section: "support", result: (name) => `all_${name}` };
}

function liveTrainingScores(design: Design): Block[] {
  const loss = hasHeldOutCurve(design) && !design.olderFormat && lossPlacement(design, "training_loss", "Training");
  if (!design.batchSize && !hasDropout(design)) {
    const pass = plainPass(design);
    return [...(loss ? [dataLossBlock(design, pass, loss)] : []), ...scoresOf(design, pass)];
  }
  const pass = wholePass(design);
  return [...(loss ? passToLoss(design, pass, loss) : forwardBlocks(design, pass)), ...scoresOf(design, pass)];
}

function heldOutRows(design: Design): [input: Block, target: Block] {
  const layer = design.layers.length - 1;
  const given = { section: "heldOut", layer, rows: { of: "heldOutRows", size: design.heldOutRows } } as const;
  return [
    inputData({ ...given, name: "test_input", columns: unitsOf(design, -1) }),
    targetData({ ...given, name: "test_target", columns: targetAxis(design) }),
  ];
}

function heldOutPass(design: Design): NetworkPass {
  const [input, target] = heldOutRows(design);
  return { ...plainPass(design), section: "heldOut", input, target: target.name, result: heldOutName };
}

function heldOutScores(design: Design): Block[] {
  if (!scoresEachRow(design)) return [];
  const layer = design.layers.length - 1;
  const helper = { section: "support", layer, rows: ONE } as const;
  const majority = classNumbers({ ...helper, name: "majority_class", columns: ONE }, { scores: "target_mean" });
  return [
    targetMeans(
      { ...helper, name: "target_mean", columns: unitsOf(design, layer) },
      { target: "target", ones: "ones" },
    ),
    ...(design.scoring === "classes" ? [majority] : []),
    ...scoresOf(design, heldOutPass(design)),
  ];
}

function liveHeldOutScores(design: Design): Block[] {
  const pass = heldOutPass(design);
  const loss = lossPlacement(design, "test_loss", "Held-out");
  return [
    ...heldOutRows(design),
    ...(hasHeldOutCurve(design) ? passToLoss(design, pass, loss) : forwardBlocks(design, pass)),
    ...heldOutScores(design),
  ];
}

/** The steps to every score but the losses, from `all_output`, `target`, `ones`, `test_output` and `test_target`. */
export function scoreWorking(design: Design): Block[] {
  return [...scoresOf(design, wholePass(design)), ...(design.heldOutRows > 0 ? heldOutScores(design) : [])];
}

function recordedScores(design: Design): Block[] {
  const recorded = (placement: BlockPlacement, caption: string, like?: Block): Block =>
    constant({
      role: "score",
      caption: () => caption,
      sentence: () => `${caption}. The macro records it at each Step, Run and Reset.`,
      format: like?.kind.format ?? "general",
    })(placement);
  const losses = [
    lossPlacement(design, "training_loss", "Training"),
    ...(design.heldOutRows > 0 ? [lossPlacement(design, "test_loss", "Held-out")] : []),
  ];
  const totals = scoreWorking(design).filter(({ section, rows }) => section === "scores" && rows.of !== "rows");
  const cell = { section: "support", layer: design.layers.length - 1, rows: ONE, columns: ONE } as const;
  const pair = (...labels: string[]): Axis => ({ of: "positions", size: 2, label: (index) => labels[index] });
  const checksums = { ...cell, rows: pair("weights", "data"), columns: pair("checksum", "margin") };
  const weights = Object.fromEntries(parameterBlocks(design).map(({ name }) => [name, name]));
  return [
    recorded({ ...cell, name: "scores_iteration" }, "The iteration that was scored"),
    recorded({ ...checksums, name: "scores_checksums" }, "Of what was scored"),
    weightsChecksum({ ...cell, name: "weights_checksum" }, weights),
    dataChecksum({ ...cell, name: "data_checksum" }),
    scoresStatus(
      { ...cell, name: "scores_status", section: "scores" },
      {
        iteration: "scores_iteration",
        weights: "weights_checksum",
        data: "data_checksum",
        recorded: "scores_checksums",
      },
    ),
    ...losses.map((loss) => recorded(loss, "The loss over all the rows")),
    ...(design.tokens && design.heldOutRows > 0
      ? [recorded({ ...cell, name: "test_bigram_loss", section: "scores" }, "Held-out loss, by counting pairs")]
      : []),
    ...totals.map((block) => recorded(block, captionOf(block, design), block)),
  ];
}

export function scoreBlocks(design: Design): Block[] {
  if (design.scoring === "none") return [];
  if (hasDataSheet(design)) return recordedScores(design);
  return [...liveTrainingScores(design), ...(design.heldOutRows > 0 ? liveHeldOutScores(design) : [])];
}
