// The page's structure, from the blocks' operands. A stage is one place along the forward pass: a block, the weights
// above it, and the backward block under it.
import { type Block, isCalculated, isLessonStep, isParameter, operandsOf } from "../../lesson/blocks/block";
import { newName } from "../../network/layers/names";

export interface Stage {
  above: Block[];
  forward?: Block;
  backward?: Block;
}

export interface Structure {
  stages: Stage[];
  /** By parameter: the blocks of its update, in order, from any state that its rule keeps to its new value. */
  updates: Map<string, Block[]>;
  /** Single numbers that belong to no stage: those that are given, and those that the update ends with. */
  settings: Block[];
  results: Block[];
}

function isSingle({ rows, columns }: Block): boolean {
  return rows.of === "one" && columns.of === "one";
}

function placeBackward(stages: Stage[], backward: readonly Block[]): void {
  const losses = backward.filter(isSingle);
  let previous = stages.length - 1;
  for (const block of backward.filter((block) => !isSingle(block))) {
    // A delta that belongs to a sum with no block of its own goes under the block that it is named after.
    const adjoint = block.adjoint ?? { of: block.name.replace(/^delta_/, ""), role: "delta" };
    const own = stages.findIndex((stage) => stage.forward?.name === adjoint.of);
    // The pass runs leftwards, so a block with no place of its own goes just left of the one that it follows from.
    previous = own >= 0 ? own : previous;
    if (own >= 0 && adjoint.role !== "slope" && !stages[own].backward) stages[own].backward = block;
    else stages.splice(previous, 0, { above: [], backward: block });
  }
  for (const loss of losses) {
    const last = stages[stages.length - 1];
    if (last.backward) stages.push({ above: [], backward: loss });
    else last.backward = loss;
  }
}

/** Over the columns that it multiplies, or else over the block that it goes into. */
function placeAbove(stages: readonly Stage[], given: Block): void {
  const user = stages.find(({ forward }) => forward && operandsOf(forward).includes(given.name));
  const operands = user?.forward ? operandsOf(user.forward) : [];
  const multiplied = stages.filter(
    ({ forward, above }) =>
      forward && operands.includes(forward.name) && forward.columns.size === given.columns.size && above.length === 0,
  );
  const place = given.kind.role === "bias" ? undefined : multiplied[0];
  (place ?? user ?? stages[0]).above.push(given);
}

/** `isPictured` says that a block is shown as a picture, and so needs no stage. */
export function structureOf(blocks: readonly Block[], isPictured: (block: Block) => boolean): Structure {
  const steps = blocks.filter(isLessonStep);
  const inSection = (section: string): Block[] => steps.filter((block) => block.section === section);
  const [forward, backward, update] = ["forward", "backward", "update"].map(inSection);
  const readBy = (readers: readonly Block[]): Block[] => {
    const read = new Set(readers.flatMap(operandsOf));
    return blocks.filter(({ name, section }) => read.has(name) && (section === "given" || section === "batch"));
  };
  const isData = (block: Block): boolean =>
    !isParameter(block) && block.kind.role !== "mask" && block.kind.role !== "state" && !isSingle(block);
  const inputs = readBy(forward).filter(isData);
  const targets = readBy(backward).filter((block) => isData(block) && !inputs.includes(block));
  const picked = blocks.filter((block) => block.section === "batch" && ![...inputs, ...targets].includes(block));
  const masks = blocks.filter(({ kind }) => kind.role === "mask");
  const firstReadBy = (block: Block): Block[] =>
    inputs.filter(
      (input) => !isPictured(input) && forward.find((other) => operandsOf(other).includes(input.name)) === block,
    );
  const stages = [...picked, ...forward.flatMap((block) => [...firstReadBy(block), block]), ...targets].map(
    (block): Stage => ({ above: [], forward: block }),
  );
  placeBackward(stages, backward);
  const parameters = blocks.filter(isParameter);
  for (const given of [...parameters, ...masks]) placeAbove(stages, given);

  const updateOf = ({ name }: Block): Block[] =>
    blocks.filter(
      (block) =>
        block.name === newName(name) ||
        (block.parameter === name && (block.section === "update" || block.kind.role === "state")),
    );
  const updates = new Map(parameters.map((parameter) => [parameter.name, updateOf(parameter)]));
  const inUpdates = new Set([...updates.values()].flat());
  return {
    stages,
    updates,
    settings: blocks.filter((block) => block.section === "given" && isSingle(block) && !isCalculated(block)),
    results: update.filter((block) => !inUpdates.has(block)),
  };
}

/** A stage that holds only working, such as a mask, a mean or a slope: no weight goes in, and no error comes back. */
export function isWorking({ forward, backward, above }: Stage): boolean {
  if (!forward) return !!backward && !isSingle(backward) && backward.adjoint?.role !== "error";
  return isCalculated(forward) && !/activations|^output$/.test(forward.name) && !backward && above.length === 0;
}

/** The same stages, with each backward block that has one to itself moved under a neighbour that has none. */
export function packed(stages: readonly Stage[]): Stage[] {
  const result: Stage[] = [];
  for (const stage of stages) {
    // The first of the stages at the end that have nothing under them, so that the order is kept.
    const free = result[result.findLastIndex(({ backward }) => backward) + 1];
    if (!stage.forward && free) free.backward = stage.backward;
    else result.push({ ...stage });
  }
  return result;
}
