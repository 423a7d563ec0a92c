/** Colours are "#RRGGBB". */
export interface CellStyle {
  fontSize?: number;
  bold?: boolean;
  italic?: boolean;
  underline?: boolean;
  color?: string;
  fill?: string;
  align?: "left" | "center" | "right";
  /** `grid` is around every cell of the region; `bottom` is under its last row. */
  border?: { edges: "grid" | "bottom"; line: "thin" | "medium" | "dashed"; color: string };
  wrap?: boolean;
  /** A number with a format of its own is set smaller when it outgrows its cell, and does not show as ####. */
  shrink?: boolean;
  /** Centred from top to bottom. */
  middle?: boolean;
  /** Joins the region into one cell, whose content is its first cell's. */
  merge?: boolean;
}

export const PALETTE = {
  ink: "#1F3864",
  muted: "#595959",
  rule: "#BFBFBF",
  blue: "#2F6FB5",
  orange: "#D9730D",
  green: "#2E7D32",
} as const;

/** The parts of an iteration sheet, each with its own colour. */
const PASSES = {
  given: { color: PALETTE.ink, fill: "#FFF8DC" },
  forward: { color: "#0B5394", fill: "#E7F0FA" },
  backward: { color: "#9C4100", fill: "#FDEEE0" },
  update: { color: "#1E6B30", fill: "#E8F5E9" },
  aside: { color: PALETTE.muted, fill: "#F5F7FA" },
};
export type Pass = keyof typeof PASSES;

/** All the text of an iteration sheet is one size, so that the page prints as small as its numbers allow. */
const PAGE = { fontSize: 10 } as const;
const RULED = { edges: "grid", line: "thin", color: "#D0D0D0" } as const;
// Bold type and a dark border tell editable cells apart without colour, and on paper.
const BOXED = { ...PAGE, ...PASSES.given, bold: true, border: { ...RULED, color: "#404040" } } as const;

const VERDICT = { bold: true, wrap: true, merge: true, align: "left" } as const;

type PassStyleName = `${Pass}${"Heading" | "Name" | "Sign" | "Cells"}`;

const PASS_STYLES = Object.fromEntries(
  Object.entries(PASSES).flatMap(([pass, { color, fill }]): [string, CellStyle][] => [
    [`${pass}Heading`, { ...PAGE, bold: true, color: "#FFFFFF", fill: color }],
    [`${pass}Name`, { ...PAGE, bold: true, color }],
    [`${pass}Sign`, { ...PAGE, bold: true, color, align: "center" }],
    [`${pass}Cells`, { ...PAGE, color, fill, border: RULED, shrink: true }],
  ]),
) as Record<PassStyleName, CellStyle>;

const CATALOGUE = {
  ...PASS_STYLES,
  givenCells: { ...BOXED, shrink: true },
  givenPixels: { ...BOXED, align: "center", middle: true },
  givenWords: { ...BOXED, fontSize: 12, align: "left", merge: true },
  nextWord: { ...PASSES.forward, fontSize: 12, bold: true, align: "center", merge: true, shrink: true, border: RULED },
  nextShare: { ...PAGE, color: PASSES.forward.color, align: "center", merge: true },
  warningWords: { ...PAGE, bold: true, color: PASSES.backward.color, align: "left", merge: true, shrink: true },
  answerCells: { ...PAGE, shrink: true, border: { edges: "grid", line: "dashed", color: "#404040" } },
  pixels: { ...PAGE, border: RULED, align: "center", middle: true, shrink: true },
  shades: { ...PAGE, align: "center" },
  pageTitle: { fontSize: 15, bold: true, color: PALETTE.ink, wrap: true, merge: true, align: "left", middle: true },
  pageText: { ...PAGE, wrap: true, merge: true, align: "left" },
  pageEquation: { ...PAGE, italic: true, color: PALETTE.muted, align: "left", middle: true },
  longEquation: { ...PAGE, italic: true, color: PALETTE.muted, align: "left", wrap: true, merge: true },
  pageLink: { ...PAGE, underline: true, color: "#0B5CAD" },
  columnHeading: { ...PAGE, color: PALETTE.muted, align: "right", wrap: true },
  centredHeading: { ...PAGE, color: PALETTE.muted, align: "center", wrap: true },
  wordHeading: { ...PAGE, color: PALETTE.muted, align: "center", shrink: true },
  rowHeading: { ...PAGE, color: PALETTE.muted, align: "right", middle: true },
  figureLabel: { ...PAGE, color: PALETTE.muted, align: "left", wrap: true, merge: true },
  figure: { fontSize: 12, bold: true, color: PALETTE.ink, align: "left", merge: true },
  plain: {},
  wrapped: { wrap: true },
  title: { fontSize: 18, bold: true, color: PALETTE.ink },
  paragraph: { wrap: true, merge: true, align: "left" },
  verdict: { ...VERDICT, color: PALETTE.ink },
  goodVerdict: { ...VERDICT, color: "#1E6B30", fill: "#E8F5E9" },
  cautionVerdict: { ...VERDICT, color: "#6B4E00", fill: "#FFF3C4" },
  badVerdict: { ...VERDICT, color: "#A4262C", fill: "#FDE7E9" },
  heading: { fontSize: 14, bold: true, color: "#FFFFFF", fill: PALETTE.ink },
  subheading: { fontSize: 12, bold: true, color: PALETTE.ink, fill: "#DDE4F0" },
  blockName: { bold: true, color: PALETTE.ink },
  caption: { fontSize: 9, color: PALETTE.muted },
  equation: { fontSize: 9, italic: true, color: PALETTE.ink },
  link: { fontSize: 9, underline: true, color: "#0B5CAD" },
  columnLabel: { fontSize: 9, color: PALETTE.muted, align: "right", wrap: true },
  rowLabel: { fontSize: 9, color: PALETTE.muted, align: "right" },
  shape: { fontSize: 9, italic: true, color: PALETTE.ink, align: "right" },
  tableHeader: { bold: true, color: PALETTE.ink, fill: "#DDE4F0", wrap: true },
  editable: {
    bold: true,
    color: "#0B3D91",
    fill: "#FFF8DC",
    border: { edges: "grid", line: "thin", color: "#404040" },
  },
  calculated: { fill: "#F5F7FA", border: { edges: "grid", line: "thin", color: "#D9D9D9" } },
  answer: { fill: "#EAF6EA", border: { edges: "grid", line: "dashed", color: PALETTE.green } },
  record: { color: PALETTE.muted, border: { edges: "grid", line: "thin", color: "#D9D9D9" } },
  headline: { fontSize: 14, bold: true, color: PALETTE.ink, align: "left", wrap: true, merge: true },
  setting: { color: PALETTE.muted, align: "left" },
} as const satisfies Record<string, CellStyle>;

export type StyleName = keyof typeof CATALOGUE;
export const STYLES: Record<StyleName, CellStyle> = CATALOGUE;
