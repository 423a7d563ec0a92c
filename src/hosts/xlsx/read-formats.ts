import { getFormatFromId } from "numfmt";
import type { CellFormat } from "../stored/sheet";
import { child, descendants, isTrue, type XmlElement } from "./xml";

export const DEFAULT_FONT_SIZE = 11;
/** In the order that styles number them. */
const THEME_COLORS = "lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink".split(" ");

type ColorReader = (element: XmlElement | undefined) => string | undefined;

/** Colours of the old numbered palette are left out. */
function colorReader(theme: XmlElement | undefined): ColorReader {
  const [scheme] = descendants(theme, "clrScheme");
  return (element) => {
    const { rgb, theme: index, tint = "0" } = element?.attributes ?? {};
    const themed = child(scheme, THEME_COLORS[Number(index)])?.children[0]?.attributes;
    const channels = (rgb ?? themed?.lastClr ?? themed?.val)?.slice(-6).match(/[\dA-F]{2}/gi);
    if (channels?.length !== 3) return undefined;
    // A tint moves the colour that share of the way to white, or if negative to black.
    const [share, goal] = [Math.abs(Number(tint)), Number(tint) > 0 ? 255 : 0];
    const tinted = channels.map((channel) => Math.round(parseInt(channel, 16) * (1 - share) + goal * share));
    return `#${tinted.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`.toUpperCase();
  };
}

function borderOf(border: XmlElement | undefined, colorOf: ColorReader): CellFormat["border"] {
  const style = child(border, "bottom")?.attributes.style;
  if (!style || style === "none") return undefined;
  return {
    edges: child(border, "left")?.attributes.style ? "grid" : "bottom",
    line: style === "medium" || style === "dashed" ? style : "thin",
    color: colorOf(child(border, "bottom", "color")) ?? "#000000",
  };
}

/** The format of each style number; nothing for one that changes nothing. */
export function readFormats(styles?: XmlElement, theme?: XmlElement): (CellFormat | undefined)[] {
  const colorOf = colorReader(theme);
  const customFormats = new Map(
    child(styles, "numFmts")?.children.map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  );
  const item = (list: string, index = "0"): XmlElement | undefined => child(styles, list)?.children[Number(index)];
  return (child(styles, "cellXfs")?.children ?? []).map((style) => {
    const { fontId, fillId, borderId, numFmtId } = style.attributes;
    const font = item("fonts", fontId);
    const hasFlag = (name: string): boolean => !!child(font, name) && isTrue(child(font, name)?.attributes.val ?? "1");
    const fontSize = Number(child(font, "sz")?.attributes.val ?? DEFAULT_FONT_SIZE);
    const { horizontal, vertical, wrapText, shrinkToFit } = child(style, "alignment")?.attributes ?? {};
    const numberFormat = customFormats.get(numFmtId) ?? getFormatFromId(Number(numFmtId ?? 0));
    const color = colorOf(child(font, "color"));
    const pattern = child(item("fills", fillId), "patternFill");
    const format: CellFormat = {
      numberFormat: /^(general)?$/i.test(numberFormat ?? "") ? undefined : numberFormat,
      fontSize: fontSize === DEFAULT_FONT_SIZE ? undefined : fontSize,
      bold: hasFlag("b") || undefined,
      italic: hasFlag("i") || undefined,
      underline: (child(font, "u") && child(font, "u")?.attributes.val !== "none") || undefined,
      color: color === "#000000" ? undefined : color,
      fill: pattern?.attributes.patternType === "solid" ? colorOf(child(pattern, "fgColor")) : undefined,
      align: horizontal === "left" || horizontal === "center" || horizontal === "right" ? horizontal : undefined,
      wrap: isTrue(wrapText) || undefined,
      shrink: isTrue(shrinkToFit) || undefined,
      middle: vertical === "center" || undefined,
      border: borderOf(item("borders", borderId), colorOf),
    };
    return Object.values(format).some((value) => value !== undefined) ? format : undefined;
  });
}
