// All that the review of a workbook has found out about one of its networks.
import { NEIGHBOURS, shifted } from "../cells/geometry";
import { type Diagnosis } from "../diagnosis/diagnosis";
import { type Network } from "../discovery/network";
import { type Examination } from "../review/examination";
import { type Patch } from "../review/patch";
import type { Review } from "../review/review";
import { Naming, namingOf } from "./naming";

export interface Evidence {
  review: Review;
  /** Of the network with the patches in place. */
  examination: Examination;
  /** The cells that hold its loss, if any do. */
  losses: number[];
  patches: Patch[];
  /** Those that the patches came from. */
  diagnoses: Diagnosis[];
  /** Odd cells with which it is sound, as it is without them. */
  undecided: Patch[];
  naming: Naming;
}

/** The patches to cells that a network reads or makes, and to the other columns of its table. */
function patchesIn(
  { patches, patched: tape, diagnoses }: Review,
  network: Network,
  losses: readonly number[],
): Patch[] {
  if (patches.length === 0) return [];
  const { passes, stride, generations } = network;
  const behind = tape.upstreamOf([...passes.flatMap(({ results }) => results), ...losses]);
  const after = tape.propagate(new Map(passes[0].weights.map((weight) => [weight, 0])));
  const isBeside = ({ area }: Patch): boolean =>
    !!stride &&
    passes.some(({ weights, results }) =>
      [weights[0], results[0]].some((node) => {
        const cell = tape.cellOf(node);
        return (
          cell.sheet === area.sheet &&
          (stride.row === 1 ? cell.row === area.row : stride.column === 1 && cell.column === area.column)
        );
      }),
    );
  const used = tape.upstreamOf(tape.cells.filter((cell) => after[cell] === 0));
  // A fix may have worked its way round a broken cell.
  const diagnosed = [...new Set(diagnoses.values())].map(({ before: { program } }) => ({
    tape: program.cellTape,
    behind: program.cellTape.upstreamOf(program.pass.results),
  }));
  const wasRead = ({ area, reader }: Patch): boolean =>
    !reader && diagnosed.some((own) => own.behind[own.tape.nodeAt(area) ?? -1]);
  const isNextTo = ({ area }: Patch): boolean =>
    NEIGHBOURS.some((step) => after[tape.nodeAt(shifted(area, step)) ?? -1] === 0);
  const followsPass = ({ area }: Patch): boolean =>
    !!stride && generations[tape.nodeAt(shifted(area, stride, -1)) ?? -1] > 0;
  return patches.filter((patch) => {
    const node = tape.nodeAt(patch.area) ?? -1;
    // A side column may read a heading in its first row, and does no harm.
    if (patch.cause === "broken")
      return (
        behind[node] ||
        wasRead(patch) ||
        (patch.heading ? generations[node] > 0 || followsPass(patch) : !patch.reader && (used[node] || isNextTo(patch)))
      );
    return behind[node] || after[node] === 0 || (patch.cause === "odd" && generations[node] < 0 && isBeside(patch));
  });
}

export function evidenceOf(review: Review, examination: Examination): Evidence {
  const { network, first } = examination;
  const losses = first?.objective.kind === "cells" ? first.objective.cells : [];
  const patches = patchesIn(review, network, losses);
  return {
    review,
    examination,
    losses,
    patches,
    diagnoses: [...new Set(patches.flatMap((patch) => review.diagnoses.get(patch) ?? []))],
    undecided: patchesIn({ ...review, patches: review.undecided ?? [] }, network, losses),
    naming: namingOf(network),
  };
}
