// Every example in teaching order, with what it teaches.
import { Link, makeStyles, tokens } from "@fluentui/react-components";
import type { ReactElement } from "react";
import { preset } from "../../../actions/new-sheet";
import type { PresetName } from "../../../lesson/presets/presets";
import { EXAMPLE_GROUPS } from "../components/choices";

const TEACHES: Record<PresetName, string> = {
  tutorial: "Forward, backward and the update, once",
  "single-layer": "Weights, a sigmoid and gradient descent",
  perceptron: "The first learning rule, in whole numbers",
  house: "A unit as a weighted decision",
  salary: "A hidden layer that you can work in your head",
  "deep-regression": "Many layers, and vanishing gradients",
  book: "Raw inputs, and units that saturate",
  mazur: "A published example, to compare cell by cell",
  xor: "Why a hidden layer is needed",
  blobs: "A straight boundary, and held-out rows",
  circle: "Hidden units as lines that fence in a class",
  quadrants: "Cutting the plane into pieces",
  moons: "A plateau, and then a boundary that bends",
  spiral: "What a second hidden layer adds",
  momentum: "A velocity that crosses flat stretches",
  adam: "A step size for each weight",
  "mini-batches": "Cheaper, noisier steps",
  "zero-start": "Why weights start at random",
  "dead-relu": "Units that pass no gradient",
  "large-rate": "Steps that overshoot",
  memorising: "Overfitting",
  "weight-decay": "A cost on large weights",
  dropout: "Switching units off at random",
  residual: "Shortcuts that keep the gradient alive",
  normalization: "Its backward pass, and the rate that it makes safe",
  autoencoder: "Learning a short code, with no labels",
  "edge-filter": "Convolution and pooling, on one image",
  shapes: "Filters that find a shape anywhere",
  digits: "A network that reads what you draw",
  "fading-gradient": "Backpropagation through time",
  forgetting: "What a plain recurrent unit can't remember",
  lstm: "Gates, and a cell that remembers",
  attention: "Queries, keys and values",
  embedding: "Words as rows of numbers",
  "language-model": "A transformer that learns your sentences",
};

const useStyles = makeStyles({
  topic: { margin: 0, fontSize: tokens.fontSizeBase300, fontWeight: tokens.fontWeightSemibold },
  list: { margin: 0, padding: 0, listStyleType: "none" },
  example: {
    display: "grid",
    gridTemplateColumns: "7.5em 1fr",
    columnGap: tokens.spacingHorizontalS,
    alignItems: "baseline",
  },
  name: { minHeight: "24px", "&[aria-current=true]": { fontWeight: tokens.fontWeightSemibold } },
  teaches: { color: tokens.colorNeutralForeground3, fontSize: tokens.fontSizeBase200 },
});

export function CourseOutline({
  chosen,
  onChoose,
}: {
  chosen: string;
  onChoose(name: PresetName): void;
}): ReactElement {
  const styles = useStyles();
  return (
    <>
      {EXAMPLE_GROUPS.map(({ title, choices }, topic) => (
        <div key={title}>
          <h2 className={styles.topic}>
            {topic + 1}. {title}
          </h2>
          <ul className={styles.list}>
            {choices.map(([name]) => (
              <li key={name} className={styles.example}>
                <Link as="button" className={styles.name} aria-current={name === chosen} onClick={() => onChoose(name)}>
                  {preset(name).sheetName}
                </Link>
                <span className={styles.teaches}>{TEACHES[name]}</span>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </>
  );
}
