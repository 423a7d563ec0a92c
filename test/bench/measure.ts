// Times or trains one contender on one work, in a process of its own: node measure.cjs CONTENDER WORK_AS_JSON.
import { CONTENDERS } from "./contenders";
import { dataFor, SAMPLING, SEEDS } from "./works";

function cpuSeconds(run) {
  const start = process.cpuUsage();
  run();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

/** Seconds an epoch, once for each sample. Finding how many epochs fill a sample is also the warm-up. */
function time({ train }) {
  let epochs = 1;
  let seconds = cpuSeconds(() => train(epochs));
  if (seconds > SAMPLING.slowSeconds) return [seconds];
  // The first run compiles, so its time says nothing of the rest.
  do seconds = cpuSeconds(() => train((epochs *= seconds < SAMPLING.longSeconds ? 2 : 1)));
  while (seconds < (epochs < SAMPLING.epochs ? SAMPLING.longSeconds : SAMPLING.seconds));
  const count = seconds < SAMPLING.longSeconds ? SAMPLING.many : SAMPLING.few;
  return Array.from({ length: count }, () => cpuSeconds(() => train(epochs)) / epochs);
}

async function measure(start, work) {
  const { training, heldOut } = dataFor(work);
  if (!work.epochs) return time(await start(work, training, 1));
  const predictions = [];
  for (const seed of SEEDS) {
    const model = await start(work, training, seed);
    model.train(work.epochs);
    predictions.push(Array.from(model.predict(heldOut.input)));
  }
  return predictions;
}

measure(CONTENDERS[process.argv[2]], JSON.parse(process.argv[3])).then((result) => console.log(JSON.stringify(result)));
