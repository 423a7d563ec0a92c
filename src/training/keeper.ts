import type { Layer } from "../network/network";
import { runawayLoss } from "../network/runaway";
import type { Engine } from "./engine";
import type { Address } from "./kernel-pool";

/** A copy of the parameters, and how many iterations or epochs led to it. */
export interface Checkpoint {
  address: Address;
  count: number;
  score: number;
}

/** Watches a run for divergence, and keeps its latest and its best parameters. */
export class Keeper {
  latest: Checkpoint;
  best: Checkpoint;
  private spare: Checkpoint;
  private ceiling = Infinity;

  constructor(private readonly engine: Engine) {
    this.latest = this.checkpoint();
    this.best = this.checkpoint();
    this.spare = this.checkpoint();
  }

  /** A new copy of the starting parameters. */
  checkpoint(): Checkpoint {
    const address = this.engine.arena.reserve(this.engine.layout.bytes);
    this.engine.save(address);
    return { address, count: 0, score: Infinity };
  }

  startFrom(loss: number, ordinary: number): void {
    this.ceiling = runawayLoss(loss, ordinary);
  }

  isSound(loss: number): boolean {
    return Number.isFinite(loss) && Math.abs(loss) <= this.ceiling;
  }

  /** Takes the engine's parameters, unless they have diverged. A lower `score` is better. */
  accept(count: number, loss: number, score = loss): boolean {
    const { engine, spare, best } = this;
    if (!this.isSound(loss) || !Number.isFinite(score) || !engine.save(spare.address)) return false;
    spare.count = count;
    spare.score = score;
    this.spare = this.latest;
    this.latest = spare;
    if (score < best.score) {
      engine.save(best.address);
      best.count = count;
      best.score = score;
    }
    return true;
  }

  layersAt(checkpoint: Checkpoint): Layer[] {
    return this.engine.layout.readLayers(checkpoint.address);
  }
}
