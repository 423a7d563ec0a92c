// The few ways in which the pane arranges things.
import {
  Accordion,
  AccordionHeader,
  AccordionItem,
  AccordionPanel,
  makeStyles,
  tokens,
} from "@fluentui/react-components";
import type { ReactElement, ReactNode } from "react";

const useStyles = makeStyles({
  stack: { display: "flex", flexDirection: "column", gap: tokens.spacingVerticalS, minWidth: 0 },
  sections: { display: "flex", flexDirection: "column", gap: tokens.spacingVerticalXL },
  row: { display: "flex", flexWrap: "wrap", gap: tokens.spacingHorizontalS, alignItems: "end" },
  columns: {
    display: "grid",
    gridAutoFlow: "column",
    gridAutoColumns: "minmax(0, 1fr)",
    gap: tokens.spacingHorizontalS,
    alignItems: "end",
  },
  heading: { margin: 0, fontSize: tokens.fontSizeBase400, fontWeight: tokens.fontWeightSemibold },
  paragraph: { margin: 0 },
  hint: {
    margin: 0,
    color: tokens.colorNeutralForeground3,
    fontSize: tokens.fontSizeBase200,
    lineHeight: tokens.lineHeightBase200,
  },
  code: {
    margin: 0,
    padding: tokens.spacingHorizontalS,
    fontFamily: tokens.fontFamilyMonospace,
    fontSize: tokens.fontSizeBase200,
    backgroundColor: tokens.colorNeutralBackground3,
    borderRadius: tokens.borderRadiusMedium,
  },
  foldHeader: { "& button": { paddingLeft: 0, minHeight: "32px" } },
  foldPanel: { margin: 0 },
  table: {
    width: "100%",
    borderCollapse: "collapse",
    fontSize: tokens.fontSizeBase200,
    lineHeight: tokens.lineHeightBase200,
    fontVariantNumeric: "tabular-nums",
    "& th, & td": { padding: "3px 2px", textAlign: "right", borderBottom: `1px solid ${tokens.colorNeutralStroke2}` },
    "& td": { overflowWrap: "normal" },
    "& th:first-child": { textAlign: "left" },
    "& tbody th": { fontWeight: tokens.fontWeightRegular, overflowWrap: "normal" },
  },
});

interface Parent {
  children: ReactNode;
}

export function Stack({ children }: Parent): ReactElement {
  return <div className={useStyles().stack}>{children}</div>;
}

export function Sections({ children }: Parent): ReactElement {
  return <div className={useStyles().sections}>{children}</div>;
}

export function Section({ title, children }: Parent & { title: string }): ReactElement {
  const styles = useStyles();
  return (
    <section className={styles.stack}>
      <h2 className={styles.heading}>{title}</h2>
      {children}
    </section>
  );
}

export function Row({ children }: Parent): ReactElement {
  return <div className={useStyles().row}>{children}</div>;
}

/** Side by side, in equal widths. */
export function Columns({ children }: Parent): ReactElement {
  return <div className={useStyles().columns}>{children}</div>;
}

export function Paragraph({ children }: Parent): ReactElement {
  return <p className={useStyles().paragraph}>{children}</p>;
}

export function Hint({ children }: Parent): ReactElement {
  return <p className={useStyles().hint}>{children}</p>;
}

export function Code({ children }: Parent): ReactElement {
  return <p className={useStyles().code}>{children}</p>;
}

export function Collapsible({
  title,
  startsOpen,
  children,
}: Parent & { title: string; startsOpen?: boolean }): ReactElement {
  const styles = useStyles();
  return (
    <Accordion collapsible defaultOpenItems={startsOpen ? ["fold"] : []}>
      <AccordionItem value="fold">
        <AccordionHeader className={styles.foldHeader}>{title}</AccordionHeader>
        <AccordionPanel data-collapsible className={styles.foldPanel}>
          <Stack>{children}</Stack>
        </AccordionPanel>
      </AccordionItem>
    </Accordion>
  );
}

/** The first cell of each row is its label. */
export function SmallTable({
  label,
  head,
  rows,
}: {
  label: string;
  head: string[];
  rows: ReactNode[][];
}): ReactElement {
  return (
    <table className={useStyles().table} aria-label={label}>
      <thead>
        <tr>
          {head.map((text, column) => (
            <th key={column} scope="col">
              {text}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([first, ...rest], row) => (
          <tr key={row}>
            <th scope="row">{first}</th>
            {rest.map((cell, column) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
