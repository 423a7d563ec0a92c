const RUNAWAY = 1e6;

/** Above this loss, training has diverged. `ordinary` keeps a run that starts near 0 from being judged by a small rise. */
export function runawayLoss(firstLoss: number, ordinary: number): number {
  return RUNAWAY * Math.max(Math.abs(firstLoss), ordinary);
}
