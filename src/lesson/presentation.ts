// How a lecturer has a sheet presented: its notation, its title, and the labels of its blocks.
import { findArea, valuesIn } from "../core/sheet/reading";
import type { Setting, SheetSettings } from "../core/sheet/settings";
import type { SheetSnapshot } from "../core/sheet/snapshot";
import { shortened } from "../core/wording";
import { isTextbook, type Notated, NOTATIONS } from "../network/notation";
import { LONGEST_LABEL, LONGEST_TITLE } from "../network/spec";

export interface Presentation extends Notated {
  /** Only if the lecturer gave one. */
  title?: string;
  /** The lecturer's own, by block name. */
  labels?: Record<string, string>;
}

/** Has a row for each heading: its block, its text as made, and a link to its cell, which follows it if it moves. */
export const HEADINGS = "gridprop_headings";
/** The title's row in that block. */
export const TITLE = "title";

/** Leaves out whatever is as by default. */
export function presentationOf({ notation, title, labels = {} }: Presentation): Presentation {
  return {
    ...(isTextbook({ notation }) && { notation }),
    ...(title && { title }),
    ...(Object.keys(labels).length > 0 && { labels }),
  };
}

export function presentationSettings({ notation, title, labels = {} }: Presentation): Setting[] {
  return [
    ...(notation ? [["notation", notation] satisfies Setting] : []),
    ...(title ? [[TITLE, title] satisfies Setting] : []),
    ...Object.entries(labels).map(([name, label]): Setting => ["label", `${name}: ${label}`]),
  ];
}

export function readPresentation(settings: SheetSettings): Presentation {
  const entries = settings.list("label").map((text) => /^(\w+): (.+)$/.exec(text));
  return presentationOf({
    notation: settings.has("notation") ? settings.choice("notation", NOTATIONS) : undefined,
    title: settings.list(TITLE)[0],
    labels: Object.fromEntries(entries.flatMap((match) => (match ? [[match[1], match[2]]] : []))),
  });
}

/** The headings that now hold other text than they were made with. One that was cleared or deleted is not among them. */
export function overtypedHeadings(sheet: SheetSnapshot): Map<string, string> {
  const area = findArea(sheet, HEADINGS);
  const changed = new Map<string, string>();
  for (const row of area && area.columns > 2 ? valuesIn(sheet, area) : []) {
    const [name, made, now] = [row[0], row.slice(1).find((value) => value !== null), row.at(-1)];
    const text = typeof now === "string" && now !== made ? now.replace(/[\s\p{Cc}]+/gu, " ").trim() : "";
    if (text && typeof name === "string") changed.set(name, text);
  }
  return changed;
}

export function withOvertypedHeadings(made: Presentation, sheet: SheetSnapshot): Presentation {
  const { [TITLE]: title = made.title, ...typed } = Object.fromEntries(overtypedHeadings(sheet));
  const labels = Object.entries(typed).map(([name, text]) => [name, shortened(text, LONGEST_LABEL)] as const);
  return presentationOf({
    notation: made.notation,
    title: title && shortened(title, LONGEST_TITLE),
    labels: { ...made.labels, ...Object.fromEntries(labels) },
  });
}
