import type { AnyLayer } from "../network/layers/kinds";
import { runawayLoss } from "../network/runaway";
import type { Engine } from "./engine";
import type { Address } from "./kernel-pool";

/** A copy of the parameters, and how many iterations or epochs led to it. */
export interface Checkpoint {
  address: Address;
  count: number;
  score: number;
}

/** The latest and the best parameters of a training run, which never include any that have diverged. */
export class Checkpoints<Kind extends AnyLayer> {
  latest: Checkpoint;
  best: Checkpoint;
  private spare: Checkpoint;
  private ceiling = Infinity;

  /** With `bytes` past the parameters' own, each checkpoint has the optimizer's state too. */
  constructor(
    private readonly engine: Engine<Kind>,
    private readonly bytes = engine.layout.vectors.bytes,
  ) {
    this.latest = this.snapshot();
    this.best = this.snapshot();
    this.spare = this.snapshot();
  }

  /** A new copy of the engine's parameters, as they are before training. */
  snapshot(): Checkpoint {
    const address = this.engine.arena.reserve(this.bytes);
    this.engine.save(address, this.bytes);
    return { address, count: 0, score: Infinity };
  }

  /** Sets the loss above which training has diverged. See `runawayLoss`. */
  setFirstLoss(loss: number, ordinary: number): void {
    this.ceiling = runawayLoss(loss, ordinary);
  }

  isBounded(loss: number): boolean {
    return Number.isFinite(loss) && Math.abs(loss) <= this.ceiling;
  }

  /** Takes the engine's parameters, unless they have diverged. A lower `score` is better. */
  accept(count: number, loss: number, score = loss): boolean {
    const { engine, spare, best } = this;
    if (!this.isBounded(loss) || !Number.isFinite(score) || !engine.save(spare.address, this.bytes)) return false;
    spare.count = count;
    spare.score = score;
    this.spare = this.latest;
    this.latest = spare;
    if (score < best.score) {
      engine.save(best.address, this.bytes);
      best.count = count;
      best.score = score;
    }
    return true;
  }

  layersAt(checkpoint: Checkpoint): Kind[] {
    return this.engine.layout.readLayers(checkpoint.address);
  }
}
