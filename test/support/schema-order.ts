// The order in which ECMA-376's schemas list each element's children. Excel refuses a file that departs from it.
import { unzipSync } from "fflate";
import { Package } from "../../src/hosts/xlsx/package";
import type { XmlElement } from "../../src/hosts/xlsx/xml";

const AXIS = `axId scaling delete axPos majorGridlines minorGridlines title numFmt majorTickMark minorTickMark tickLblPos spPr
  txPr crossAx crosses`;

/** By "parent" or "grandparent/parent". Names joined by "|" may come in any order. */
const SEQUENCES: Record<string, string> = {
  Types: "Default|Override",
  workbook: `fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups externalReferences
    definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing fileRecoveryPr
    webPublishObjects extLst`,
  worksheet: `sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection protectedRanges scenarios
    autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr conditionalFormatting dataValidations
    hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks colBreaks customProperties cellWatches
    ignoredErrors smartTags drawing legacyDrawing legacyDrawingHF picture oleObjects controls webPublishItems tableParts
    extLst`,
  sheetPr: "tabColor outlinePr pageSetUpPr",
  sheetView: "pane selection pivotSelection extLst",
  row: "c extLst",
  c: "f v is extLst",
  colorScale: "cfvo color",
  dataValidation: "formula1 formula2",
  headerFooter: "oddHeader oddFooter evenHeader evenFooter firstHeader firstFooter",
  styleSheet: "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst",
  font: "b i strike condense extend outline shadow u vertAlign sz color name family charset scheme",
  patternFill: "fgColor bgColor",
  border: "left right top bottom diagonal vertical horizontal",
  xf: "alignment protection extLst",
  metadata: "metadataTypes metadataStrings mdxMetadata futureMetadata cellMetadata valueMetadata extLst",
  twoCellAnchor: "from to graphicFrame clientData",
  from: "col colOff row rowOff",
  to: "col colOff row rowOff",
  graphicFrame: "nvGraphicFramePr xfrm graphic",
  nvGraphicFramePr: "cNvPr cNvGraphicFramePr",
  xfrm: "off ext",
  chartSpace: "date1904 lang roundedCorners style clrMapOvr pivotSource protection chart spPr txPr printSettings",
  chart: "title autoTitleDeleted pivotFmts view3D floor sideWall backWall plotArea legend plotVisOnly dispBlanksAs",
  title: "tx layout overlay spPr txPr",
  rich: "bodyPr lstStyle p",
  p: "pPr r endParaRPr",
  r: "rPr t",
  plotArea: "layout barChart|scatterChart catAx|valAx dTable spPr",
  barChart: "barDir grouping varyColors ser dLbls gapWidth overlap serLines axId",
  scatterChart: "scatterStyle varyColors ser dLbls axId",
  "barChart/ser": "idx order tx spPr invertIfNegative pictureOptions dPt dLbls trendline errBars cat val shape",
  "scatterChart/ser": "idx order tx spPr marker dPt dLbls trendline errBars xVal yVal smooth",
  marker: "symbol size spPr",
  spPr: "xfrm noFill|solidFill ln effectLst",
  ln: "noFill|solidFill prstDash round|bevel|miter headEnd tailEnd",
  numRef: "f numCache",
  strRef: "f strCache",
  numCache: "formatCode ptCount pt",
  strCache: "ptCount pt",
  catAx: `${AXIS} auto lblAlgn lblOffset tickLblSkip tickMarkSkip noMultiLvlLbl`,
  valAx: `${AXIS} crossBetween majorUnit minorUnit dispUnits`,
  scaling: "logBase orientation max min",
  legend: "legendPos legendEntry layout overlay spPr txPr",
};

function faultsIn({ name, children }: XmlElement, parent = ""): string[] {
  const inner = children.flatMap((child) => faultsIn(child, name));
  const names = children.map((child) => child.name);
  if (new Set(names).size < 2) return inner;
  const sequence = (SEQUENCES[`${parent}/${name}`] ?? SEQUENCES[name] ?? "").split(/\s+/);
  const ranks = names.map((child) => sequence.findIndex((choice) => choice.split("|").includes(child)));
  const isInOrder = ranks.every((rank, index) => rank >= (ranks[index - 1] ?? 0));
  return isInOrder ? inner : [`${name}: ${names.join(" ")}`, ...inner];
}

/** Each element, in any part, whose children are out of order or are not in the lists above. */
export function misordered(file: Uint8Array): string[] {
  const parts = new Package(file, "checked.xlsx");
  return Object.keys(unzipSync(file)).flatMap((path) => faultsIn(parts.tree(path)).map((fault) => `${path} ${fault}`));
}
