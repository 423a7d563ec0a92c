import type { CellGrid } from "./cells";
import { isMissing, keyOf, labelOf } from "./text";

export interface Categories {
  /** In order. Each is the commonest spelling of those that differ only in case or spaces. */
  labels: string[];
  /** For each row, its label's index, or -1 if it has none. */
  codes: Int32Array;
}

interface Group {
  key: string;
  size: number;
  label: string;
  count: number;
  ids: number[];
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

  const groups = new Map<string, Group>();
  for (const [label, { id, count }] of spellings) {
    const key = keyOf(label);
    const group = groups.get(key) ?? {
      key,
      size: Number.isFinite(Number(key)) ? Number(key) : Infinity,
      label,
      count,
      ids: [],
    };
    if (count > group.count) Object.assign(group, { label, count });
    group.ids.push(id);
    groups.set(key, group);
  }
  // Numbers by size and then the rest by key, alike in every locale.
  const ordered = [...groups.values()].sort((a, b) => a.size - b.size || (a.key < b.key ? -1 : 1));
  const codeOf = new Int32Array(spellings.size);
  ordered.forEach(({ ids }, code) => ids.forEach((id) => (codeOf[id] = code)));
  return { labels: ordered.map(({ label }) => label), codes: codes.map((id) => (id < 0 ? -1 : codeOf[id])) };
}
