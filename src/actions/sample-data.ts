// Sample tables, put on new sheets. The transfusion data and the digits are not ours to ship, so they are downloaded.
import { type CellValue, isError } from "../core/cells";
import { messageOf, UserError } from "../core/errors";
import type { Constant } from "../core/sheet/plan";
import { valuesOf } from "../data/detect/grid-values";
import type { Sample } from "../data/samples";
import type { Workbook } from "../hosts/workbook";
import { DIGITS_CREDIT, TRANSFUSION_CREDIT } from "../lesson/presets/presets";
import { addTable } from "./add-table";
import { readDataFile } from "./data-file";

export { SAMPLES } from "../data/samples";

export interface Download {
  url: string;
  sha256: string;
}

export const TRANSFUSION: Download = {
  url:
    "https://raw.githubusercontent.com/PacktPublishing/Hands-On-Machine-Learning-with-Microsoft-Excel-2019/" +
    "c53ca00bfba2b53f2bc16c1bb1fceda772f051eb/Chapter09/transfusion.xlsx",
  sha256: "da376057b025dc552701a50cf19e1dde121855279b030621b9d8ccdcf2ad7f43",
};

/** A copy of UCI's file on GitHub, the one other host that the pane may fetch from. */
export const DIGITS: Download = {
  url:
    "https://raw.githubusercontent.com/vishalburri/BACKPROPAGATION-NN/" +
    "17696d7874895e421d2b7c6d606b1b473c6accb6/optdigits.tes",
  sha256: "85f89a0333cbbcf5b1a42f3d4d74013ee35f5e44dbeb5f9b54f78ce5b4f94910",
};

const TIMEOUT_SECONDS = 30;

async function download({ url, sha256 }: Download, what: string): Promise<Uint8Array> {
  const failure = (cause: string): UserError =>
    new UserError(
      "host-failure",
      `${what} could not be downloaded: ${cause}. You can also save it from ${url} and open it yourself.`,
    );
  let bytes: ArrayBuffer;
  try {
    const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
    const response = await fetch(url, { signal, credentials: "omit", referrerPolicy: "no-referrer" });
    if (!response.ok) throw failure(`its host answered with status ${response.status}`);
    bytes = await response.arrayBuffer();
  } catch (error) {
    throw error instanceof UserError
      ? error
      : failure(`${new URL(url).host} could not be reached (${messageOf(error)})`);
  }
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  if (Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") !== sha256) {
    throw failure("what arrived is not the published file, as its checksum differs");
  }
  return new Uint8Array(bytes);
}

function constantsOf(values: CellValue[][]): Constant[][] {
  return values.map((row) => row.map((value) => (isError(value) ? null : value)));
}

export function addSample(workbook: Workbook, sample: Sample): Promise<string> {
  return addTable(workbook, sample.name, constantsOf(sample.values()), sample.credit);
}

export async function addTransfusionData(workbook: Workbook, source = TRANSFUSION): Promise<string> {
  const grid = await readDataFile({ name: "transfusion.xlsx", bytes: () => download(source, "The transfusion data") });
  return addTable(workbook, "transfusion", constantsOf(valuesOf(grid)), TRANSFUSION_CREDIT);
}

/** The file has no header: each line is an image's pixels, and then its digit. */
export async function addDigits(workbook: Workbook, source = DIGITS): Promise<string> {
  const grid = await readDataFile({ name: "optdigits.csv", bytes: () => download(source, "The digits") });
  const rows = valuesOf(grid).filter(([first]) => first !== null && first !== "");
  const header = rows[0].map((_, column, { length }) => (column < length - 1 ? `p${column + 1}` : "digit"));
  return addTable(workbook, "optdigits", [header, ...rows.map((row) => row.map(Number))], DIGITS_CREDIT);
}
