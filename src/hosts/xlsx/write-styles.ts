import type { CellFormat } from "../stored/sheet";
import { DEFAULT_FONT_SIZE } from "./read-formats";
import { NAMESPACES } from "./write-package";
import { listTag, Numbering, tag } from "./xml";

/** Lower ids are Excel's built-in formats. */
const FIRST_CUSTOM_FORMAT = 164;

const colorXml = (name: string, color: string): string => tag(name, { rgb: `FF${color.slice(1).toUpperCase()}` });

function fontXml({ bold, italic, underline, fontSize = DEFAULT_FONT_SIZE, color }: CellFormat): string {
  const flags = `${bold ? "<b/>" : ""}${italic ? "<i/>" : ""}${underline ? "<u/>" : ""}`;
  const face = '<name val="Calibri"/><family val="2"/>';
  return tag("font", {}, flags + tag("sz", { val: fontSize }) + (color ? colorXml("color", color) : "") + face);
}

function fillXml(patternType: string, color?: string): string {
  return tag("fill", {}, tag("patternFill", { patternType }, color && colorXml("fgColor", color)));
}

function borderXml({ border }: CellFormat): string {
  const sides = ["left", "right", "top", "bottom"].map((side) =>
    border && (border.edges === "grid" || border.edges === side)
      ? tag(side, { style: border.line }, colorXml("color", border.color))
      : tag(side, {}),
  );
  return tag("border", {}, `${sides.join("")}<diagonal/>`);
}

function alignmentXml({ align, wrap, shrink, middle }: CellFormat): string {
  if (!align && !wrap && !shrink && !middle) return "";
  const vertical = middle ? "center" : wrap && align === "left" ? "top" : undefined;
  return tag("alignment", {
    horizontal: align,
    vertical,
    wrapText: wrap ? 1 : undefined,
    shrinkToFit: shrink ? 1 : undefined,
  });
}

/** Numbers the formats of a workbook's cells as they are written, and then gives styles.xml. */
export class StyleWriter {
  private readonly numberFormats = new Numbering();
  private readonly fonts = new Numbering();
  /** Excel takes the first two fills to be these, whatever the file says. */
  private readonly fills = new Numbering(fillXml("none"), fillXml("gray125"));
  private readonly borders = new Numbering();
  private readonly styles = new Numbering();
  /** The cells of a region share one format object. */
  private readonly known = new Map<CellFormat, number>();

  constructor() {
    // Style 0 is for the cells that name none.
    this.numberFor({});
  }

  numberFor(format: CellFormat): number {
    let number = this.known.get(format);
    if (number === undefined) this.known.set(format, (number = this.styles.numberOf(this.styleXml(format))));
    return number;
  }

  xml(): string {
    const numberFormats = this.numberFormats.items.map((formatCode, index) =>
      tag("numFmt", { numFmtId: FIRST_CUSTOM_FORMAT + index, formatCode }),
    );
    const lists = [
      listTag("numFmts", numberFormats),
      listTag("fonts", this.fonts.items),
      listTag("fills", this.fills.items),
      listTag("borders", this.borders.items),
      listTag("cellStyleXfs", [tag("xf", { numFmtId: 0, fontId: 0, fillId: 0, borderId: 0 })]),
      listTag("cellXfs", this.styles.items),
      listTag("cellStyles", [tag("cellStyle", { name: "Normal", xfId: 0, builtinId: 0 })]),
    ];
    return tag("styleSheet", { xmlns: NAMESPACES.spreadsheet }, lists.join(""));
  }

  private styleXml(format: CellFormat): string {
    const { numberFormat, fill } = format;
    const numFmtId = numberFormat ? FIRST_CUSTOM_FORMAT + this.numberFormats.numberOf(numberFormat) : 0;
    const fontId = this.fonts.numberOf(fontXml(format));
    const fillId = fill ? this.fills.numberOf(fillXml("solid", fill)) : 0;
    const borderId = this.borders.numberOf(borderXml(format));
    const alignment = alignmentXml(format);
    const flag = (isSet: unknown): 1 | undefined => (isSet ? 1 : undefined);
    const applied = {
      applyNumberFormat: flag(numFmtId),
      applyFont: flag(fontId),
      applyFill: flag(fillId),
      applyBorder: flag(borderId),
      applyAlignment: flag(alignment),
    };
    return tag("xf", { numFmtId, fontId, fillId, borderId, xfId: 0, ...applied }, alignment);
  }
}
