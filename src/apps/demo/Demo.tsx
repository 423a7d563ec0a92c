import { type ReactElement, useEffect, useMemo, useRef, useState, useSyncExternalStore } from "react";
import { messageOf } from "../../core/errors";
import { type EmbeddedWorkbook, openEmbeddedWorkbook } from "../../hosts/embedded/embedded-workbook";
import { freeSheetName } from "../../sheets/sheet-names";
import { App } from "../taskpane/App";
import { download, ENCODING_REMEDY } from "../taskpane/files";
import { SpreadsheetGrid } from "./Grid";
import { GridModel } from "./grid-model";
import { KeyFlush } from "./KeyFlush";
import { sheetFromText } from "./text-sheet";

const XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
const DARK = matchMedia("(prefers-color-scheme: dark)");
const CONTRAST = matchMedia("(forced-colors: active)");

function onThemeChange(listener: () => void): () => void {
  for (const query of [DARK, CONTRAST]) query.addEventListener("change", listener);
  return () => [DARK, CONTRAST].forEach((query) => query.removeEventListener("change", listener));
}

export function Demo({ first }: { first: EmbeddedWorkbook }): ReactElement {
  const [{ workbook, fileName, opened }, setFile] = useState({ workbook: first, fileName: "gridprop.xlsx", opened: 0 });
  const [problem, setProblem] = useState("");
  const [revision, setRevision] = useState(0);
  const model = useMemo(() => new GridModel(workbook, setProblem), [workbook]);
  const picker = useRef<HTMLInputElement>(null);
  const theme = useSyncExternalStore(onThemeChange, () =>
    CONTRAST.matches ? "contrast" : DARK.matches ? "dark" : "light",
  );

  useEffect(() => {
    const warn = (event: Event): void => void (model.hasUnsavedChanges && event.preventDefault());
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [model]);

  async function attempt(action: () => void | Promise<void>): Promise<void> {
    setProblem("");
    try {
      await action();
    } catch (error) {
      setProblem(messageOf(error));
    }
    setRevision((count) => count + 1);
  }

  /** A workbook replaces the open one; delimited text joins it as a new sheet. */
  async function open(file: File): Promise<void> {
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (/\.xls\w?$/i.test(file.name)) {
      const next = await openEmbeddedWorkbook(bytes, file.name);
      if (model.hasUnsavedChanges && !confirm(`Open ${file.name} and lose the changes that you have not saved?`))
        return;
      return setFile({ workbook: next, fileName: file.name.replace(/\.\w+$/, ".xlsx"), opened: opened + 1 });
    }
    const { readDelimited } = await import("../../data/detect/delimited");
    const grid = readDelimited(bytes, file.name);
    const name = freeSheetName(file.name.replace(/\.[^.]*$/, ""), workbook.book.sheetNames);
    model.change((book) => book.select(book.add((id) => sheetFromText(id, name, grid))));
    const note = (await import("../../actions/data-file")).codePageNote(grid);
    if (note) setProblem(`${note} ${ENCODING_REMEDY}`);
  }

  async function save(): Promise<void> {
    const unsupported = workbook.unsupported.map((feature) => `• ${feature}`).join("\n");
    if (
      unsupported &&
      !confirm(`The saved copy will lose these from the file that you opened:\n\n${unsupported}\n\nSave it anyway?`)
    )
      return;
    download(await workbook.toXlsx(), fileName, XLSX_TYPE);
    model.hasUnsavedChanges = false;
  }

  return (
    <div className="demo">
      <header className="demo-bar">
        <img src="assets/icon-32.png" alt="" width={24} height={24} />
        <strong>Gridprop demo</strong>
        <button onClick={() => picker.current?.click()}>Open…</button>
        <button onClick={() => attempt(save)}>Save as .xlsx</button>
        <button onClick={() => attempt(model.undo)}>Undo</button>
        <button onClick={() => attempt(model.redo)}>Redo</button>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            const file = target.files?.[0];
            if (file) void attempt(() => open(file));
            target.value = "";
          }}
        />
        {problem ? (
          <p className="demo-problem" role="alert">
            {problem} <button onClick={() => setProblem("")}>Dismiss</button>
          </p>
        ) : (
          <p>Not Excel: this grid is IronCalc. Your files stay on this computer.</p>
        )}
      </header>
      <KeyFlush />
      <SpreadsheetGrid key={`grid ${opened}`} workbook={workbook} model={model} revision={revision} />
      <div className="demo-pane">
        <App key={opened} workbook={workbook} theme={theme} />
      </div>
    </div>
  );
}
