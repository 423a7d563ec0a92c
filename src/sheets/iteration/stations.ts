// The page's structure, from the blocks' operands. A station is one place along the forward pass: a block, the weights
// above it, and the backward block under it.
import { type Block, isCalculated, isLessonStep, isParameter, operandsOf } from "../../lesson/blocks/block";
import { newName } from "../../network/layers/names";

export interface Station {
  above: Block[];
  forward?: Block;
  backward?: Block;
}

export interface Structure {
  stations: Station[];
  /** By parameter: the blocks of its update, in order, from any state that its rule keeps to its new value. */
  updates: Map<string, Block[]>;
  /** Single numbers that belong to no station: those that are given, and those that the update ends with. */
  settings: Block[];
  results: Block[];
}

function isSingle({ rows, columns }: Block): boolean {
  return rows.of === "one" && columns.of === "one";
}

function placeBackward(stations: Station[], backward: readonly Block[]): void {
  const losses = backward.filter(isSingle);
  let previous = stations.length - 1;
  for (const block of backward.filter((block) => !isSingle(block))) {
    // A delta that belongs to a sum with no block of its own goes under the block that it is named after.
    const adjoint = block.adjoint ?? { of: block.name.replace(/^delta_/, ""), role: "delta" };
    const own = stations.findIndex((station) => station.forward?.name === adjoint.of);
    // The pass runs leftwards, so a block with no place of its own goes just left of the one that it follows from.
    previous = own >= 0 ? own : previous;
    if (own >= 0 && adjoint.role !== "slope" && !stations[own].backward) stations[own].backward = block;
    else stations.splice(previous, 0, { above: [], backward: block });
  }
  for (const loss of losses) {
    const last = stations[stations.length - 1];
    if (last.backward) stations.push({ above: [], backward: loss });
    else last.backward = loss;
  }
}

/** Over the columns that it multiplies, or else over the block that it goes into. */
function placeAbove(stations: readonly Station[], given: Block): void {
  const user = stations.find(({ forward }) => forward && operandsOf(forward).includes(given.name));
  const operands = user?.forward ? operandsOf(user.forward) : [];
  const multiplied = stations.filter(
    ({ forward, above }) =>
      forward && operands.includes(forward.name) && forward.columns.size === given.columns.size && above.length === 0,
  );
  const place = given.kind.role === "bias" ? undefined : multiplied[0];
  (place ?? user ?? stations[0]).above.push(given);
}

/** `isPictured` says that a block is shown as a picture, and so needs no station. */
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
  const stations = [...picked, ...forward.flatMap((block) => [...firstReadBy(block), block]), ...targets].map(
    (block): Station => ({ above: [], forward: block }),
  );
  placeBackward(stations, backward);
  const parameters = blocks.filter(isParameter);
  for (const given of [...parameters, ...masks]) placeAbove(stations, given);

  const updateOf = ({ name }: Block): Block[] =>
    blocks.filter(
      (block) =>
        block.name === newName(name) ||
        (block.parameter === name && (block.section === "update" || block.kind.role === "state")),
    );
  const updates = new Map(parameters.map((parameter) => [parameter.name, updateOf(parameter)]));
  const inUpdates = new Set([...updates.values()].flat());
  return {
    stations,
    updates,
    settings: blocks.filter((block) => block.section === "given" && isSingle(block) && !isCalculated(block)),
    results: update.filter((block) => !inUpdates.has(block)),
  };
}

/** A station that holds only working, such as a mask, a mean or a slope: no weight goes in, and no error comes back. */
export function isWorking({ forward, backward, above }: Station): boolean {
  if (!forward) return !!backward && !isSingle(backward) && backward.adjoint?.role !== "error";
  return isCalculated(forward) && !/activations|^output$/.test(forward.name) && !backward && above.length === 0;
}

/** The same stations, with each backward block that has one to itself moved under a neighbour that has none. */
export function packed(stations: readonly Station[]): Station[] {
  const result: Station[] = [];
  for (const station of stations) {
    // The first of the stations at the end that have nothing under them, so that the order is kept.
    const free = result[result.findLastIndex(({ backward }) => backward) + 1];
    if (!station.forward && free) free.backward = station.backward;
    else result.push({ ...station });
  }
  return result;
}
