import type { CellGrid } from "./cells";
import { compareLabels, isMissing, keyOf, labelOf } from "./text";

export interface Categories {
  /** In order. Each is the commonest spelling of those that differ only in case or spaces. */
  labels: string[];
  /** For each row, its label's index, or -1 if it has none. */
  codes: Int32Array;
}

export function readCategories(grid: CellGrid, rows: Uint32Array, position: number): Categories {
  const spellings = new Map<string, { id: number; count: number }>();
  const codes = new Int32Array(rows.length).fill(-1);
  rows.forEach((row, index) => {
    const value = grid.value(row, position);
    if (isMissing(value)) return;
    const label = labelOf(value);
    let spelling = spellings.get(label);
    if (!spelling) spellings.set(label, (spelling = { id: spellings.size, count: 0 }));
    spelling.count++;
    codes[index] = spelling.id;
  });

  const groups = new Map<string, { label: string; count: number; ids: number[] }>();
  for (const [label, { id, count }] of spellings) {
    const group = groups.get(keyOf(label)) ?? { label, count, ids: [] };
    if (count > group.count) Object.assign(group, { label, count });
    group.ids.push(id);
    groups.set(keyOf(label), group);
  }
  const ordered = [...groups.values()].sort((a, b) => compareLabels(a.label, b.label));
  const codeOf = new Int32Array(spellings.size);
  ordered.forEach(({ ids }, code) => ids.forEach((id) => (codeOf[id] = code)));
  return { labels: ordered.map(({ label }) => label), codes: codes.map((id) => (id < 0 ? -1 : codeOf[id])) };
}
