import { memo, type ReactElement } from "react";
import { inTwoDimensions } from "../../../actions/language";
import type { Matrix } from "../../../core/matrix";
import { FAINT, Figure, POSITIVE, WIDTH } from "./figure";
import { LineChart } from "./LineChart";

const HEIGHT = 230;
const AREA = { top: 8, right: WIDTH - 10, bottom: HEIGHT - 20 };
/** More would be a blur. The vocabulary starts with the commonest. */
const MOST_PLOTTED = 40;

interface Props {
  tokens: readonly string[];
  embeddings: Matrix;
}

export const EmbeddingChart = memo(function EmbeddingChart({ tokens, embeddings }: Props): ReactElement {
  const series = inTwoDimensions(embeddings.slice(0, MOST_PLOTTED)).map(([x, y], i) => ({
    x: [x],
    y: [y],
    label: tokens[i],
    color: POSITIVE,
    mark: "points" as const,
  }));
  const which = tokens.length > MOST_PLOTTED ? `the ${MOST_PLOTTED} commonest tokens' rows` : "each token's row";
  const projected = embeddings[0].length > 2 ? ", seen along the two directions in which they differ most" : "";
  return (
    <Figure label="The embeddings" caption={`The embeddings: ${which} of W_h${projected}.`} height={HEIGHT}>
      <LineChart series={series} area={AREA} leftOf={() => 30} xTitle="" gridColor={FAINT} />
    </Figure>
  );
});
