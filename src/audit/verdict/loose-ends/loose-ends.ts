// What keeps a network from passing though its gradients agree. Green covers only what was checked.
import type { Agreement } from "../../agreement/agreement";
import { groupedBy } from "../../cells/collections";
import { placeKey } from "../../cells/geometry";
import type { LooseEnd } from "../../result";
import type { Naming } from "../naming";
import {
  earlierUpdates,
  lateBlanks,
  missingResults,
  pinnedData,
  strandedSums,
  strayUpdates,
  unfollowedWeights,
} from "./cut-offs";
import { cancelledReads, constantDeltas, linearLoss } from "./dead-parts";
import { laterUpdates, leftOut, strayReads, strayReferences } from "./iterations";
import { idleRates, idleTargets, partialTotals, typedLosses } from "./labelled-cells";
import {
  detachedErrors,
  driftingCells,
  failingLosses,
  mixedIterations,
  strayErrors,
  uncheckedTail,
  vanishedLoss,
} from "./shown-cells";
import { strandedGradients, strayGradients, unmatchedGradients, unusedGradients } from "./stray-gradients";
import { idleEntries } from "./typed-cells";
import { coarseRounding, droppedBiases, unevenRates, unusualFactor, unverifiedParts } from "./uneven-parts";

const FINDERS = [
  ...[
    missingResults,
    strayGradients,
    strayUpdates,
    unusedGradients,
    pinnedData,
    strandedSums,
    strandedGradients,
    unmatchedGradients,
    lateBlanks,
    idleEntries,
    earlierUpdates,
  ],
  ...[failingLosses, mixedIterations, strayErrors, detachedErrors, driftingCells, uncheckedTail],
  ...[unverifiedParts, droppedBiases, unevenRates, coarseRounding, unusualFactor],
  ...[typedLosses, partialTotals, idleRates, idleTargets],
  ...[strayReferences, strayReads, laterUpdates, leftOut],
  ...[cancelledReads, constantDeltas, linearLoss],
];

/** `first` and `latest` are of the first and the last pass that showed anything. */
export function looseEndsOf(first: Agreement, latest: Agreement, naming: Naming): LooseEnd[] {
  const found = [
    ...FINDERS.flatMap((find) => find(first, naming)),
    ...unfollowedWeights(latest),
    ...vanishedLoss(first, latest),
  ];
  return [...groupedBy(found, ({ cell }) => placeKey(cell)).values()].map(([own]) => own);
}
