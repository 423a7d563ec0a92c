// In a chain, each sheet after the first takes its rows, rate and weights from the sheet before it, by links.
import { quotedSheet } from "../core/cells";
import { findArea } from "../core/sheet/reading";
import type { SheetSnapshot } from "../core/sheet/snapshot";
import { newName } from "../network/layers/names";
import { type Block, isCalculated, isCarried, isGiven, readsDataSheet } from "./blocks/block";
import { blocksOf } from "./blocks/blocks";
import type { Design } from "./design";

export function link(sheetName: string, name: string): string {
  return `${quotedSheet(sheetName)}!${name}`;
}

/** Constants are linked, except the history and what differs with each iteration: dropout masks and the batch. */
export function isLinkedInChain(block: Block): boolean {
  return !isCalculated(block) && !readsDataSheet(block) && !["history", "mask", "score"].includes(block.kind.role);
}

/** What follows the "!" in the block's link. */
function linkTarget(block: Block): string {
  const { kind, name } = block;
  if (kind.role === "count") return `${name}+1`;
  return isCarried(block) ? newName(name) : name;
}

export function linkFormula(block: Block, previous: string): string {
  return `=${link(previous, linkTarget(block))}`;
}

/** The sheet that the block's link names, if it holds such a link. */
export function linkedSheet(sheet: SheetSnapshot, block: Block): string | undefined {
  const area = findArea(sheet, block.name);
  const [, quoted, bare, target] = /^=(?:'(.+)'|([^'!#]+))!(.+)$/.exec((area && sheet.formula(area)) ?? "") ?? [];
  if (target?.toLowerCase() !== linkTarget(block).toLowerCase()) return undefined;
  return quoted?.replaceAll("''", "'") ?? bare;
}

/**
 * The sheet before this one in a chain: the one that most links name, which survives a rename or an overtyped link. A
 * user may link a rate or a weight on any sheet, so it counts as a chain only if one of the macro's records is linked
 * too.
 */
export function previousSheet(sheet: SheetSnapshot, design: Design): string | undefined {
  const links = new Map<string, Block[]>();
  for (const block of blocksOf(design).filter(isLinkedInChain)) {
    const name = linkedSheet(sheet, block);
    if (name !== undefined) links.set(name, [...(links.get(name) ?? []), block]);
  }
  const [name, blocks = []] = [...links].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  return blocks.length > 1 && !blocks.every(isGiven) ? name : undefined;
}
