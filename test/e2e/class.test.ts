// From a class list to the grade book, through the pane and through the command line.
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { unzipSync, zipSync } from "fflate";
import Papa from "papaparse";
import { plannedFile } from "../../src/actions/planned-file";
import { SAMPLES } from "../../src/data/samples";
import { tablePlan } from "../../src/sheets/table-plan";
import { useCli } from "../support/cli";
import { axeViolations, usePane } from "../support/pane";
import { ANSWERS, handIn } from "../support/students";

const LIST = [
  ["Student", "ID", "SIS Login ID", "Section"],
  ["Points Possible", null, null, null],
  ["Example, Ana", 11, "ana@example.edu", "A"],
  ["Sample, Ben", 12, "ben@example.edu", "A"],
  ["Test, Cho", 13, "cho@example.edu", "B"],
  ["Trial, Dev", 14, "dev@example.edu", "B"],
];
const twoLists = () =>
  plannedFile("", () => [tablePlan("Monday", [["Name"], ["Eve Other"]], []), tablePlan("Friday", LIST, [])]).make();
const rowsIn = (bytes) => Papa.parse(new TextDecoder().decode(bytes).trim(), { header: true }).data;

/** Ben hands in Ana's file, Cho is late and makes a slip, and Dev hands in nothing. */
async function canvasZip([anas, , chos]) {
  const ana = await handIn(anas, ANSWERS);
  return zipSync({
    "exampleana_11_901_work.xlsx": ana,
    "sampleben_12_902_work.xlsx": ana,
    "testcho_LATE_13_903_work.xlsx": await handIn(chos, { ...ANSWERS, delta_output: "=error_output" }),
  });
}
const FLAG = "Sample, Ben handed in the exercise set for Example, Ana.";

test("in the pane", async () => {
  const pane = await usePane({ height: 1000 });
  const { tab, click, field, choose, page, download, sees, user, idle } = pane;
  const upload = async (label, name, bytes) => {
    await page
      .getByLabel(label, { exact: true })
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(bytes) });
    await idle();
  };
  try {
    await tab("Class");
    await click(/^Blank blocks/);
    await click("None");
    for (const name of Object.keys(ANSWERS)) await field(name).check();
    await click(/^Blank blocks/);
    await upload("Name them from a roster", "empty.csv", "Name\n");
    await sees("empty.csv lists no students");
    await upload("Name them from a roster", "lists.xlsx", await twoLists());
    await sees("Eve Other");
    await choose("Roster's sheet", "Friday");
    await sees("4 students, named from Student");
    await sees("11 · ana@example.edu");
    await click("Remove Trial, Dev");
    await sees("3 students, named from Student");
    await page.getByRole("list", { name: "Class list" }).scrollIntoViewIfNeeded();
    await page.screenshot({ path: "test-results/class-list.png" });
    await click("Put back Trial, Dev");
    const { "key.xlsx": key, ...files } = unzipSync(
      (await download(() => click("Download the set and its key"))).bytes,
    );
    expect(Object.keys(files)[0]).toBe("exercise-1-Example-Ana.xlsx");

    await upload("Choose the key", "key.xlsx", key);
    await upload("Choose the students' files", "submissions.zip", await canvasZip(Object.values(files)));
    await click("Mark");
    await sees(`${FLAG} Marked 2 files.`);
    expect(user.sheetNames().slice(-2)).toEqual(["Marks", "Class summary"]);
    await field("Points").fill("30");
    await field("Assignment").fill("Week 3");
    await page.getByRole("button", { name: "Download the feedback sheets" }).scrollIntoViewIfNeeded();
    await page.screenshot({ path: "test-results/class-results.png" });
    expect(await axeViolations(page)).toEqual([]);
    const grades = rowsIn((await download(() => click("Download marks for Canvas"))).bytes);
    expect(grades.map((row) => [row.ID, row["Week 3"]])).toEqual([
      ["", "30"],
      ["11", "30"],
      ["13", "20"],
    ]);
    const feedback = unzipSync((await download(() => click("Download the feedback sheets"))).bytes);
    expect(Object.keys(feedback)).toEqual(["feedback-1-Example-Ana.xlsx", "feedback-3-Test-Cho.xlsx"]);

    await upload("Choose the students' files", "other.zip", "junk");
    expect(await page.getByRole("heading", { name: "Results" }).count()).toBe(0);
    expect(pane.errors).toEqual([]);
  } finally {
    await pane.close();
  }
});

describe("on the command line", () => {
  const { run, attempt, write, read, at } = useCli();

  test("a class is listed, set and marked", async () => {
    write("lists.xlsx", await twoLists());
    expect(attempt("exercise --roster lists.xlsx -o set").stderr).toMatch(/--roster-sheet: "Monday", "Friday"/);
    const line = `exercise --roster lists.xlsx --roster-sheet Friday --blank ${Object.keys(ANSWERS)} -o set`;
    expect(run(`${line} --dry-run`).stdout).toMatch(/4 +Trial, Dev +14 +dev@example.edu/);
    expect(existsSync(at("set"))).toBe(false);
    run(line);

    mkdirSync(at("in"));
    write("in/submissions.zip", await canvasZip(readdirSync(at("set")).map((name) => read(`set/${name}`))));
    const { stderr, stdout } = run(
      "mark in --key set/key.xlsx -o marks.csv --canvas canvas.csv --feedback in/feedback",
    );
    expect(stderr.split("\n")[0]).toBe(`Flagged: ${FLAG}`);
    expect(stdout).toMatch(/forgotten slope +1 +1/);
    expect(rowsIn(read("marks.csv")).map(({ id, status, score }) => [id, status, score])).toEqual([
      ["11", "marked", "3"],
      ["12", "flagged", ""],
      ["13", "marked", "2"],
      ["14", "missing", ""],
    ]);
    expect([rowsIn(read("canvas.csv")).length, readdirSync(at("in/feedback")).length]).toEqual([3, 2]);
  });

  test("no output replaces the key or a student's file", () => {
    for (const output of ["set/key.xlsx", "set/exercise-1-Example-Ana.xlsx"]) {
      const before = read(output);
      expect(attempt(`mark set --key set/key.xlsx --force -o ${output}`).stderr).toMatch(/is an input/);
      expect(read(output).equals(before)).toBe(true);
    }
  });

  test("a set on a table's rows is marked by its own key alone", () => {
    write("iris.csv", Papa.unparse(SAMPLES.iris.values()));
    for (const folder of ["one", "two"]) run(`exercise --data iris.csv --sample 6 --count 1 -o ${folder}`);
    run("mark one two/exercise-1.xlsx --key one/key.xlsx -o iris-marks.csv");
    expect(rowsIn(read("iris-marks.csv")).map(({ status }) => status)).toEqual(["marked", "unreadable"]);
  });
});
