// Estimates of the room that the page's 10-point Calibri takes, in pixels. A plan is made where no font can be measured.
const WIDTHS: [characters: RegExp, pixels: number][] = [
  [/[ ijlI.,:;'·!|]/, 3.2],
  [/[ftr()[\]/ᵀ²-]/, 4.6],
  [/[cszxyvk]/, 5.9],
  [/[mwMW…→←%]/, 11],
  [/[A-Z]/, 8],
];
const USUAL_WIDTH = 7;
/** What a cell keeps clear round its text. */
export const PADDING = 6;

const known = new Map<string, number>();

function characterPixels(character: string): number {
  let pixels = known.get(character);
  if (pixels === undefined) {
    const isIdeograph = character >= "\u2E80";
    pixels = isIdeograph ? 14 : (WIDTHS.find(([characters]) => characters.test(character))?.[1] ?? USUAL_WIDTH);
    known.set(character, pixels);
  }
  return pixels;
}

/** The width of a cell that holds the text on one line. */
export function textPixels(text: string): number {
  let pixels = PADDING;
  for (const character of text) pixels += characterPixels(character);
  return Math.ceil(pixels);
}

export function longestWordPixels(text: string): number {
  return Math.max(...text.split(" ").map(textPixels));
}

/** How many lines the text wraps to in a cell of this width. */
export function linesIn(text: string, pixels: number): number {
  let [lines, line] = [0, ""];
  for (const word of text.split(" ")) {
    if (line && textPixels(`${line} ${word}`) <= pixels) line += ` ${word}`;
    else [lines, line] = [lines + Math.ceil(textPixels(word) / pixels), word];
  }
  return lines;
}

/** The width of the narrowest cell that holds the text on two lines. */
export function twoLinePixels(text: string): number {
  const words = text.split(" ");
  const halves = words.map((_, i) => [words.slice(0, i), words.slice(i)].map((half) => textPixels(half.join(" "))));
  return Math.min(...halves.map((widths) => Math.max(...widths)));
}
