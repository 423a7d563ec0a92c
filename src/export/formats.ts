import type { Model } from "../model/model";
import { numpyScript } from "./numpy";
import { onnxBytes } from "./onnx";

/** By file extension. */
export const EXPORTS = {
  onnx: onnxBytes,
  py: (model: Model): Uint8Array => new TextEncoder().encode(numpyScript(model)),
};

export type ExportFormat = keyof typeof EXPORTS;
