// Draws a variant's numbers, so that every step matters and no two variants are alike.
import { UserError } from "../../core/errors";
import { map, sum } from "../../core/matrix";
import { type Random, seededRandom } from "../../core/random";
import { type AnyNetwork, type Examples, parameterCount, type TrainingState } from "../../network/network";
import { iterate } from "../../network/reference";
import { blockCellCount, isLessonStep } from "../blocks/block";
import { blocksOf } from "../blocks/blocks";
import { type Design, hasDropout, isStateful } from "../design";
import { designOf, type Lesson } from "../lesson";
import { slotsFrom } from "../state";
import { carriedValues, drawnMasks } from "../training-state";
import { assess, type Assessment } from "./assessment";
import { drawLayers } from "./variant-weights";
import { drawWholeNumbers, roundRate } from "./whole-numbers";

export type Numbers = Pick<Lesson, "network" | "examples">;

/** The budget for trial draws, in rows × parameters × draws. */
const TRIAL_WORK = 2_000_000;
/** What listing a step costs, in the same units. It outweighs the arithmetic in a network of many small steps. */
const [WORK_PER_BLOCK, WORK_PER_CELL] = [150, 5];
const MOST_TRIALS = 120;
/** With momentum or Adam, an exercise starts after this many iterations, so that the optimizer's state is not 0. */
const EARLIER_ITERATIONS = 2;

/** Whole weights go up to this, and further only when a large class has used up the small ones. */
const USUAL_WHOLE_WEIGHT = 3;
const REPEATS_AT_EACH_SIZE = 2000;

/** The first seed, counting from the lesson's own, whose dropout masks each drop some units and keep some. */
function tellingSeed(design: Design): number {
  const first = design.seed ?? 0;
  const seeds = Array.from({ length: MOST_TRIALS }, (_, i) => first + i);
  const isTelling = (seed: number): boolean =>
    [...drawnMasks({ ...design, seed }, EARLIER_ITERATIONS).values()].every((mask) => new Set(mask.flat()).size > 1);
  return seeds.find(isTelling) ?? first;
}

/**
 * An optimizer's state after a few iterations, rounded to two digits. Were it 0, a formula that omits it would pass.
 */
function stateInTraining(network: AnyNetwork, examples: Examples, design: Design): TrainingState {
  let trained: AnyNetwork = { ...network, learningRate: 0, state: undefined };
  for (let i = 0; i < EARLIER_ITERATIONS; i++) trained = iterate(trained, examples).updated;
  const values = carriedValues(design, trained);
  const slots = slotsFrom(design, ({ name }) => map(values.get(name) ?? [], (value) => Number(value.toPrecision(2))));
  return { iteration: EARLIER_ITERATIONS, slots };
}

/**
 * The lesson's own rate, or else the next round one that is high enough. Never 1, or a formula that omits the rate
 * would pass.
 */
function chosenRate(own: number, needed: number): number {
  const rate = own === 1 || own === 0 ? 0.5 : own;
  if (Math.abs(rate) >= needed || !Number.isFinite(needed)) return rate;
  const exponent = Math.floor(Math.log10(needed));
  const round = [1, 2, 5, 10, 20].map((digits) => Number(`${digits}e${exponent}`));
  return round.find((candidate) => candidate >= needed && candidate !== 1) ?? rate;
}

function quantile(values: number[], share: number): number {
  return [...values].sort((a, b) => a - b)[Math.floor(share * values.length)];
}

/**
 * Returns a function that draws one variant's numbers, by rejection sampling. Trial draws first settle one learning
 * rate for the whole set, and how many conditions these rows can meet: with targets that are all 0, say, not all can.
 */
export function numberDrawer(lesson: Lesson, tolerance: number, isWhole: boolean): (random: Random) => Numbers {
  const { examples } = lesson;
  const plain: Lesson = { ...lesson, heldOut: undefined, scoring: "none" };
  const design = designOf(plain);
  const network = hasDropout(design) ? { ...lesson.network, seed: tellingSeed(design) } : lesson.network;
  const steps = blocksOf(design).filter(isLessonStep);
  const work = Math.max(
    examples.input.length * sum(network.layers.map(parameterCount)),
    sum(steps.map((block) => WORK_PER_BLOCK + WORK_PER_CELL * blockCellCount(block))),
  );
  const trialCount = Math.min(MOST_TRIALS * (isWhole ? 4 : 1), Math.ceil(TRIAL_WORK / work));
  let repeats = 0;
  const drawWeights = (random: Random): Numbers =>
    isWhole
      ? drawWholeNumbers(
          { ...lesson, network },
          USUAL_WHOLE_WEIGHT + Math.floor(repeats / REPEATS_AT_EACH_SIZE),
          random,
        )
      : { examples, network: { ...network, layers: drawLayers(network, examples.input, random) } };
  const draw = (random: Random): Numbers => {
    const drawn = drawWeights(random);
    if (!isStateful(design)) return drawn;
    const state = stateInTraining(drawWeights(random).network, drawn.examples, design);
    return { ...drawn, network: { ...drawn.network, state } };
  };
  const assessed = (drawn: Numbers): Assessment => assess({ ...plain, ...drawn }, design, tolerance, isWhole);

  const trialRandom = seededRandom(1);
  const trials = Array.from({ length: trialCount }, () => assessed(draw(trialRandom)));
  const allowedFlaws = quantile(
    trials.map(({ flaws }) => flaws),
    isWhole ? 0.005 : 0.03,
  );
  const ratesNeeded = trials.filter(({ flaws }) => flaws <= allowedFlaws).map(({ rateNeeded }) => rateNeeded);
  const typicalNeed = quantile(ratesNeeded, 0.25);
  const learningRate = chosenRate(isWhole ? roundRate(network.learningRate) : network.learningRate, typicalNeed);

  const taken = new Set<string>();
  const identity = (drawn: Numbers): string => JSON.stringify(drawn.network.layers);
  return (random) => {
    let best: { drawn?: Numbers; shortfall: number } = { shortfall: Infinity };
    for (let tries = 0; tries < 10 * Math.min(trialCount, MOST_TRIALS) && best.shortfall > 0; tries++) {
      const drawn = draw(random);
      if (taken.has(identity(drawn))) {
        repeats++;
        continue;
      }
      const { flaws, rateNeeded } = assessed(drawn);
      const hidesAnUpdate = rateNeeded > Math.max(Math.abs(learningRate), typicalNeed);
      const shortfall = Math.max(0, flaws - allowedFlaws) + Number(hidesAnUpdate);
      if (shortfall < best.shortfall) best = { drawn, shortfall };
    }
    if (!best.drawn)
      throw new UserError("over-limit", `This network is too small for more than ${taken.size} different variants.`);
    taken.add(identity(best.drawn));
    return { ...best.drawn, network: { ...best.drawn.network, learningRate } };
  };
}
