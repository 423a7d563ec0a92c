import type { CellFormat } from "../stored/sheet";
import { child, isTrue, type XmlElement } from "./package";

export const DEFAULT_FONT_SIZE = 11;

// prettier-ignore
export const BUILT_IN_FORMATS: Record<number, string> = {
  1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: "$#,##0", 6: "$#,##0", 7: "$#,##0.00", 8: "$#,##0.00",
  9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
  14: "m/d/yyyy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm",
  21: "h:mm:ss", 22: "m/d/yyyy h:mm", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 49: "@",
};
/** East Asian editions of Excel keep their own date formats under these numbers. */
const REGIONAL_DATES = [27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58];

/** Theme and palette colours are left out. */
function colorOf(element: XmlElement | undefined): string | undefined {
  const rgb = element?.attributes.rgb;
  return rgb && `#${rgb.slice(-6)}`;
}

function borderOf(border: XmlElement | undefined): CellFormat["border"] {
  const style = child(border, "bottom")?.attributes.style;
  if (!style || style === "none") return undefined;
  return {
    edges: child(border, "left")?.attributes.style ? "grid" : "bottom",
    line: style === "medium" || style === "dashed" ? style : "thin",
    color: colorOf(child(border, "bottom", "color")) ?? "#000000",
  };
}

/** The format of each style number; nothing for one that changes nothing. */
export function readFormats(styles: XmlElement): (CellFormat | undefined)[] {
  const numberFormats = { ...BUILT_IN_FORMATS };
  for (const id of REGIONAL_DATES) numberFormats[id] = "yyyy-mm-dd";
  for (const { attributes } of child(styles, "numFmts")?.children ?? []) {
    if (!/^general$/i.test(attributes.formatCode ?? ""))
      numberFormats[Number(attributes.numFmtId)] = attributes.formatCode ?? "";
  }
  const item = (list: string, index = "0"): XmlElement | undefined => child(styles, list)?.children[Number(index)];
  return (child(styles, "cellXfs")?.children ?? []).map((style) => {
    const { fontId, fillId, borderId, numFmtId } = style.attributes;
    const font = item("fonts", fontId);
    const hasFlag = (name: string): boolean => !!child(font, name) && isTrue(child(font, name)?.attributes.val ?? "1");
    const fontSize = Number(child(font, "sz")?.attributes.val ?? DEFAULT_FONT_SIZE);
    const { horizontal, wrapText } = child(style, "alignment")?.attributes ?? {};
    const format: CellFormat = {
      numberFormat: numberFormats[Number(numFmtId)],
      fontSize: fontSize === DEFAULT_FONT_SIZE ? undefined : fontSize,
      bold: hasFlag("b") || undefined,
      italic: hasFlag("i") || undefined,
      color: colorOf(child(font, "color")),
      fill: colorOf(child(item("fills", fillId), "patternFill", "fgColor")),
      align: horizontal === "left" || horizontal === "center" || horizontal === "right" ? horizontal : undefined,
      wrap: isTrue(wrapText) || undefined,
      border: borderOf(item("borders", borderId)),
    };
    return Object.values(format).some((value) => value !== undefined) ? format : undefined;
  });
}
