// Formatting has no effect on what is calculated, so it is only checked and recorded.
export type Schema = { [member: string]: Schema | RegExp };

const FLAG = /^(true|false)$/;
const NUMBER = /^\d+(\.\d+)?$/;
const COLOR = /^#[\dA-F]{6}$/i;
const TEXT = /^/;
const BORDER = { Style: /^(Continuous|Dash)$/, Weight: /^Medium$/, Color: COLOR };
const SIDES = ["EdgeTop", "EdgeBottom", "EdgeLeft", "EdgeRight", "InsideHorizontal", "InsideVertical"];
const AXIS = {
  Title: { Text: TEXT },
  Visible: FLAG,
  MajorGridlines: { Visible: FLAG },
  ReversePlotOrder: FLAG,
  TickLabelPosition: /^Low$/,
  NumberFormat: TEXT,
  Minimum: NUMBER,
  Maximum: NUMBER,
};

export const RANGE_FORMAT: Schema = {
  Font: { Size: NUMBER, Bold: FLAG, Italic: FLAG, Underline: /^Single$/, Color: COLOR },
  Fill: { Color: COLOR },
  Borders: Object.fromEntries(SIDES.map((side) => [side, BORDER])),
  HorizontalAlignment: /^(Left|Center|Right)$/,
  VerticalAlignment: /^(Top|Center)$/,
  ShrinkToFit: FLAG,
  WrapText: FLAG,
  ColumnWidth: NUMBER,
  RowHeight: { test: (height: string) => Number(height) <= 409.5 } as RegExp,
};
export const PAGE_LAYOUT: Schema = {
  Orientation: /^(Landscape|Portrait)$/,
  Zoom: TEXT,
  HeadersFooters: { DefaultForAllPages: { CenterFooter: TEXT } },
};
export const CHART: Record<string, Schema> = {
  Format: { Border: { LineStyle: /^None$/ } },
  Title: { Text: TEXT, Visible: FLAG, Format: { Font: { Size: NUMBER } } },
  Legend: { Visible: FLAG, Position: /^Bottom$/ },
  Axes: { CategoryAxis: AXIS, ValueAxis: AXIS },
};
export const SERIES: Schema = {
  Format: { Line: { Color: COLOR, Weight: NUMBER }, Fill: { SetSolidColor: COLOR } },
  ChartType: /^XYScatter$/,
  MarkerStyle: /^Circle$/,
  MarkerSize: NUMBER,
  HasDataLabels: FLAG,
  DataLabels: { ShowSeriesName: FLAG, ShowValue: FLAG },
  MarkerBackgroundColor: COLOR,
  MarkerForegroundColor: COLOR,
};

/** An object with the schema's members, which passes each valid setting to `record` with its path, and reads by `read`. */
export function settable(
  schema: Schema,
  path: string,
  record: (path: string, value: unknown) => void,
  read?: (path: string) => unknown,
): object {
  const object: Record<string, unknown> = { item: (key: string) => object[key] };
  for (const [member, rule] of Object.entries(schema)) {
    const memberPath = path ? `${path}.${member}` : member;
    const set = (value: unknown) => {
      if (!(rule as RegExp).test(String(value))) throw new Error(`${memberPath} can't be ${value}.`);
      record(memberPath, value);
    };
    if (!("test" in rule))
      Object.defineProperty(object, member, { get: () => settable(rule, memberPath, record, read) });
    else
      Object.defineProperty(
        object,
        member,
        member.startsWith("Set") ? { value: set } : { set, get: read && (() => read(memberPath)) },
      );
  }
  return object;
}
