// A cell can only hold the errors of Excel 2007. A newer one, such as #SPILL!, is saved as #VALUE! with a `vm`
// attribute, which leads through metadata.xml to a "rich value" that gives its number.
import type { Area } from "../../core/cells";
import { child, descendants, Numbering, tag, type XmlElement } from "./xml";

const ERROR_TYPES: Record<string, number> = {
  "#SPILL!": 8,
  "#CONNECT!": 9,
  "#BLOCKED!": 10,
  "#UNKNOWN!": 11,
  "#FIELD!": 12,
  "#CALC!": 13,
};
export const RICH_VALUE = "XLRICHVALUE";

/** The error that each `vm` number stands for. Other rich values, such as pictures, have none. */
export function readRichErrors(
  metadata?: XmlElement,
  values?: XmlElement,
  structures?: XmlElement,
): Map<string, string> {
  const types = descendants(metadata, "metadataType");
  const blocks = descendants(metadata, "futureMetadata").find(({ attributes }) => attributes.name === RICH_VALUE);
  const errors = new Map<string, string>();
  child(metadata, "valueMetadata")?.children.forEach((block, index) => {
    const record = block.children.find(
      ({ attributes }) => types[Number(attributes.t) - 1]?.attributes.name === RICH_VALUE,
    );
    const [pointer] = descendants(blocks?.children[Number(record?.attributes.v)], "rvb");
    const value = values?.children[Number(pointer?.attributes.i)];
    const keys = structures?.children[Number(value?.attributes.s)]?.children ?? [];
    const type = descendants(value, "v")[keys.findIndex(({ attributes }) => attributes.n === "errorType")]?.text;
    const error = Object.keys(ERROR_TYPES).find((name) => String(ERROR_TYPES[name]) === type);
    if (error) errors.set(String(index + 1), error);
  });
  return errors;
}

/** The first is for a spill that is blocked, and the second for an error that a formula passes on. */
export const ERROR_STRUCTURES = [
  { colOffset: "i", errorType: "i", rwOffset: "i", subType: "i" },
  { errorType: "i", propagated: "b" },
];
const CELLS_IN_THE_WAY = 1;

/** Numbers the newer errors of a workbook that is being written. */
export class RichErrorWriter {
  /** The XML of each rich value. */
  readonly values = new Numbering();

  /** The cell's `vm` number, if its error needs one. `blocked` is the size that its own formula would spill to. */
  numberFor(error: string, blocked?: Pick<Area, "rows" | "columns">): number | undefined {
    const type = ERROR_TYPES[error];
    if (type === undefined) return undefined;
    const isBlocked = error === "#SPILL!" && blocked;
    const fields = isBlocked ? [blocked.columns - 1, type, blocked.rows - 1, CELLS_IN_THE_WAY] : [type, 1];
    const xml = tag("rv", { s: isBlocked ? 0 : 1 }, fields.map((field) => `<v>${field}</v>`).join(""));
    return this.values.numberOf(xml) + 1;
  }
}
