// The classes of a column of answers: Y and Yes are one class, and Low, Medium and High keep that order.
import { indices } from "../../core/statistics";
import type { CategoryColumn } from "../detect/table";
import { keyOf } from "../parse/labels";

const WORDS = { yes: /^(y|yes|yeah|yep|true|ja|oui|s[iíì]|sim)$/, no: /^(n|no|nope|false|nein|non|não)$/ };
/** These mean yes and no only where every other label does. */
const MARKS = { yes: /^(1|t|j)$/, no: /^(0|f)$/ };

/** Each from its lowest step to its highest. A step may have several wordings. */
const SCALES = [
  "none, very low, low, medium|moderate|mid|middle|normal, high, very high, critical",
  "terrible|awful, very poor|very bad, poor|bad, fair|average|ok|okay, good, very good|great, excellent",
  "strongly disagree, disagree, somewhat disagree, neutral|neither agree nor disagree, somewhat agree, agree, strongly agree",
  "very dissatisfied|very unsatisfied, dissatisfied|unsatisfied, neutral, satisfied, very satisfied",
  "never, rarely|seldom, sometimes, often|usually, always",
  "none, mild, moderate, severe",
  "small, medium, large",
  "negative, neutral, positive",
].map((scale) => scale.split(", ").map((wordings) => wordings.split("|")));

function bare(label: string): string {
  return keyOf(label).replace(/(?<=\p{L})[.!]$/u, "");
}

function meaning(key: string, patterns: typeof WORDS): string | undefined {
  return Object.entries(patterns).find(([, pattern]) => pattern.test(key))?.[0];
}

/** For each label, a key that it shares with the labels that mean the same. */
export function answerKeys(labels: readonly string[]): string[] {
  const keys = labels.map(bare);
  const answers = keys.map((key) => meaning(key, WORDS) ?? meaning(key, MARKS));
  if (answers.every((answer) => answer !== undefined)) return answers;
  // M and F beside Male and Female.
  const words = [...new Set(keys.filter((key) => key.length > 2))];
  const spelt = keys.map((key) => words.find((word) => word === key || word[0] === key));
  if (words.length === 2 && words[0][0] !== words[1][0] && spelt.every((word) => word !== undefined)) return spelt;
  const hasBoth = new Set(keys.flatMap((key) => (key.length > 1 && meaning(key, WORDS)) || [])).size === 2;
  return labels.map((label, i) => (hasBoth && meaning(keys[i], WORDS)) || `=${label}`);
}

/** Each answer keeps its commonest spelling. */
function withAnswersMerged(column: CategoryColumn): CategoryColumn {
  const { labels, codes } = column;
  const keys = column.conventions?.caseSensitive ? labels : answerKeys(labels);
  if (labels.length <= 2 || new Set(keys).size === labels.length) return column;
  const counts = new Uint32Array(labels.length);
  for (const code of codes) if (code >= 0) counts[code]++;
  const commonestFirst = [...indices(labels.length)].sort((a, b) => counts[b] - counts[a]);
  const usual = keys.map((key) => commonestFirst.find((code) => keys[code] === key) as number);
  const kept = [...new Set(usual)].sort((a, b) => a - b);
  const places = usual.map((code) => kept.indexOf(code));
  return { ...column, labels: kept.map((code) => labels[code]), codes: codes.map((code) => places[code] ?? -1) };
}

function inScaleOrder(column: CategoryColumn): CategoryColumn {
  const { labels, codes } = column;
  const steps = SCALES.map((scale) =>
    labels.map((label) => scale.findIndex((wordings) => wordings.includes(bare(label)))),
  ).find((found) => !found.includes(-1));
  if (!steps || labels.length <= 2) return column;
  const order = [...labels.keys()].sort((a, b) => steps[a] - steps[b]);
  return { ...column, labels: order.map((code) => labels[code]), codes: codes.map((code) => order.indexOf(code)) };
}

export function asClasses(column: CategoryColumn): CategoryColumn {
  return column.hasModelClasses ? column : inScaleOrder(withAnswersMerged(column));
}
