import { init as initialiseGrid } from "@ironcalc/workbook";
import { createRoot } from "react-dom/client";
import "@ironcalc/workbook/style.css";
import "./demo.css";
import { generate } from "../../actions/iteration";
import { messageOf } from "../../core/errors";
import { createEmbeddedWorkbook } from "../../hosts/embedded/embedded-workbook";
import { Demo } from "./Demo";

async function start(container: HTMLElement): Promise<void> {
  const first = await createEmbeddedWorkbook();
  if (!new URLSearchParams(location.search).has("blank")) await generate(first, {});
  await initialiseGrid();
  createRoot(container).render(<Demo first={first} />);
}

const container = document.getElementById("demo") as HTMLElement;
start(container).catch((error: unknown) => (container.textContent = `The demo could not start: ${messageOf(error)}`));
