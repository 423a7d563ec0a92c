// Checksums, by which a formula can tell that recorded scores are out of date. Each cell has its own irrational
// multiplier, so that moving or swapping numbers changes the sum too.
import { map, type Matrix } from "../../../core/matrix";
import type { Design } from "../../design";
import { calculated, constant } from "../block";

const [COLUMN_STEP, BLOCK_STEP] = [3.1416, 0.2718];
/** Far more than rounding can move a sum by, as a share of the size of its terms. */
const MARGIN = 1e-12;

function checksumFormula(names: readonly string[]): string {
  const term = (name: string, i: number): string => {
    const [row, column] = ["ROW", "COLUMN"].map((place) => `${place}(${name})-MIN(${place}(${name}))`);
    return `SUMPRODUCT((${name}+1)*SQRT(${row}+${COLUMN_STEP}*(${column})+${BLOCK_STEP}*${i + 1}))`;
  };
  return names.map(term).join("+");
}

function checksum(blocks: readonly Matrix[]): number {
  let total = 0;
  blocks.forEach((rows, i) =>
    rows.forEach((values, row) =>
      values.forEach((value, column) => {
        total += (value + 1) * Math.sqrt(row + COLUMN_STEP * column + BLOCK_STEP * (i + 1));
      }),
    ),
  );
  return total;
}

export function checksumWithMargin(blocks: readonly Matrix[]): [checksum: number, margin: number] {
  return [checksum(blocks), MARGIN * checksum(blocks.map((values) => map(values, Math.abs)))];
}

export const weightsChecksum = calculated<string>({
  caption: () => "Changes when any weight does",
  format: "general",
  equation: () => "Σ (weight + 1) × a number for its place",
  formula: (names) => () => checksumFormula(Object.values(names)),
  expected: (values) => [[checksum(Object.values(values))]],
  roundingScale: (sizes) => () => checksum(Object.values(sizes)),
  substitute: () => "a sum over every weight and bias",
});

/** The blocks of a design's data sheet. */
export function dataNames({ heldOutRows }: Design): string[] {
  return ["input", "target", ...(heldOutRows > 0 ? ["test_input", "test_target"] : [])];
}

export const dataChecksum = constant({
  role: "link",
  caption: () => "Changes when any row does",
  format: "general",
  fromData:
    (data, { design }) =>
    () =>
      checksumFormula(dataNames(design).map(data)),
});
