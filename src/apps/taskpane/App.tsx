import {
  FluentProvider,
  makeStyles,
  Spinner,
  teamsHighContrastTheme,
  tokens,
  webDarkTheme,
  webLightTheme,
} from "@fluentui/react-components";
import { type ComponentType, lazy, type ReactElement, Suspense, useRef, useState } from "react";
import type { Application } from "../../hosts/application";
import type { Workbook } from "../../hosts/workbook";
import { Boundary } from "./components/Boundary";
import { submitOnEnter } from "./components/enter-key";
import { StatusBar } from "./components/StatusBar";
import { Tabs } from "./components/Tabs";
import { useFocusRecovery } from "./components/use-focus-recovery";
import { NewTab } from "./new/NewTab";
import { PaneContext, type TabName, usePaneState } from "./pane";
import { SheetTab } from "./sheet/SheetTab";

const THEMES = { light: webLightTheme, dark: webDarkTheme, contrast: teamsHighContrastTheme };
export type ThemeName = keyof typeof THEMES;

const TABS: Record<TabName, ComponentType> = {
  New: NewTab,
  Sheet: SheetTab,
  Tutor: lazy(async () => ({ default: (await import("./tutor/TutorTab")).TutorTab })),
  Class: lazy(async () => ({ default: (await import("./class/ClassTab")).ClassTab })),
  Model: lazy(async () => ({ default: (await import("./model/ModelTab")).ModelTab })),
  Solve: lazy(async () => ({ default: (await import("./solve/SolveTab")).SolveTab })),
};
const TAB_NAMES = Object.keys(TABS) as TabName[];

const useStyles = makeStyles({
  root: { height: "100%" },
  pane: { height: "100%", display: "flex", flexDirection: "column" },
  body: { flexGrow: 1, minHeight: 0, overflowY: "auto", padding: tokens.spacingHorizontalM, overflowWrap: "anywhere" },
  unseen: { position: "absolute", width: "1px", height: "1px", overflow: "hidden", clipPath: "inset(50%)" },
});

interface Props {
  workbook: Workbook;
  application?: Application;
  theme: ThemeName;
}

export function App({ workbook, application, theme }: Props): ReactElement {
  const styles = useStyles();
  const pane = usePaneState(workbook, application);
  // A tab stays mounted once seen, so that its form and its results are there on return.
  const [seen, setSeen] = useState<TabName[]>([]);
  if (!seen.includes(pane.tab)) setSeen([...seen, pane.tab]);
  const main = useRef<HTMLElement>(null);
  useFocusRecovery(main);
  return (
    <FluentProvider
      theme={THEMES[theme]}
      className={styles.root}
      style={{ colorScheme: theme === "light" ? "light" : "dark" }}
    >
      <PaneContext value={pane}>
        <main ref={main} className={styles.pane}>
          <h1 className={styles.unseen}>Gridprop</h1>
          <Tabs names={TAB_NAMES} />
          {seen.map((name) => {
            const Content = TABS[name];
            return (
              <div
                key={name}
                role="tabpanel"
                aria-label={name}
                tabIndex={0}
                hidden={name !== pane.tab}
                className={styles.body}
                onChange={pane.noteFormChange}
                onKeyDown={submitOnEnter}
              >
                <Boundary>
                  <Suspense fallback={<Spinner size="small" label="Loading…" />}>
                    <Content />
                  </Suspense>
                </Boundary>
              </div>
            );
          })}
          <StatusBar />
        </main>
      </PaneContext>
    </FluentProvider>
  );
}
