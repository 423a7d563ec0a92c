import { readFileSync } from "node:fs";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import Papa from "papaparse";
import { exercise } from "../../src";
import { classSummary, feedbackFiles, gradebookFile } from "../../src/actions/class-results";
import { markFiles } from "../../src/actions/marking";
import { openXlsx } from "../../src/hosts/xlsx/xlsx-reader";
import { withXml } from "../support/saved-files";
import { blockValues } from "../support/sheets";
import { ANSWERS, handIn, named, rowsOf, setExercises } from "../support/students";

const CLASS = [
  { name: "Ana Example", id: "007001", email: "ana@example.edu" },
  { name: "Ben Sample", id: "20260301", email: "ben@example.edu" },
  { name: "Chloé Test", id: "007003", email: "c_t@example.edu" },
  { name: "Mark de la May", id: "11", email: "mark@example.edu" },
];

let set, ana, anaSlip, ben, chloe;
beforeAll(async () => {
  set = await setExercises(CLASS);
  [ana, chloe] = [await handIn(set.files[0], ANSWERS), await handIn(set.files[2], ANSWERS)];
  anaSlip = await handIn(set.files[0], { ...ANSWERS, error_output: "=output-target" });
  ben = await handIn(set.files[1], { ...ANSWERS, delta_output: "=error_output" });
});

const zip = (files) => zipSync(files, { level: 0 });
const mark = (files, key = set.key) =>
  markFiles(
    Object.entries(files).map(([name, bytes]) => named(bytes, name)),
    named(key, "key.xlsx"),
  );
const markZip = (files, key?) => mark({ "download.zip": zip(files) }, key);
const brief = (marking) => rowsOf(marking).map(({ student, status, score }) => [student, status, score]);
const handedIn = (marking) => brief(marking).filter(([, status]) => status !== "missing");
const imported = (marking, platform, options = {}) =>
  Papa.parse(new TextDecoder().decode(gradebookFile(marking, platform, options).bytes).trim()).data;
const text = strToU8("text");

test("the released columns come first, IDs and emails last, and an absent student has a row", async () => {
  const rows = rowsOf(await mark({ "a.xlsx": ana }));
  expect(Object.keys(rows[0])).toEqual([
    ...["file", "student", "variant", "status", "score", "out of", "percent", "mistakes", "notes"],
    ...[...Object.keys(ANSWERS), "id", "email"],
  ]);
  expect(rows.slice(0, 2)).toMatchObject([
    { student: "Ana Example", id: "007001", email: "ana@example.edu", score: 3, notes: null },
    { student: "Ben Sample", file: null, status: "missing", score: null, id: "20260301" },
  ]);
});

describe("Canvas", () => {
  test("its zip is marked, with late marks and litter, and goes back by Canvas's own numbers", async () => {
    const marking = await markZip({
      "exampleana_41_9001_exercise-1-Ana-Example-1.xlsx": ana,
      "exampleana_41_9002_working.pdf": text,
      "sampleben_LATE_42_9003_work.zip": zip({
        "w/final.xlsx": ben,
        "__MACOSX/w/._final.xlsx": text,
        "w/~$final.xlsx": text,
      }),
      "testchloé_43_text.html": text,
      ".DS_Store": text,
    });
    expect(brief(marking)).toEqual([
      ["Ana Example", "marked", 3],
      ["Ben Sample", "marked", 2],
      ["Chloé Test", "unreadable", null],
      ["Mark de la May", "missing", null],
    ]);
    expect(rowsOf(marking).map(({ late }) => late)).toEqual([null, "late", null, null]);
    expect(imported(marking, "canvas", { assignment: "Week 3", points: 10 })).toEqual([
      ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Week 3"],
      ["Points Possible", "", "", "", "", "10"],
      ["Ana Example", "41", "007001", "ana@example.edu", "", "10"],
      ["Ben Sample", "42", "20260301", "ben@example.edu", "", "6.67"],
    ]);
  });

  test("no other number is ever given as Canvas's", async () => {
    const marking = await mark({ "anaexample_3_2026_final.xlsx": ana });
    expect(imported(marking, "canvas")[2].slice(0, 2)).toEqual(["Ana Example", ""]);
  });

  test("under anonymous marking, two accounts with one variant are both held back", async () => {
    const marking = await markZip({
      "anon_aB3de_1_x.xlsx": ana,
      "LATE_anon_Zz9yx_2_x.xlsx": ana,
      "anon_Qq1rs_3_x.xlsx": ben,
    });
    expect(classSummary(marking).flags).toEqual([
      "anon_aB3de and anon_Zz9yx each handed in the exercise set for Ana Example.",
    ]);
    expect(
      imported(marking, "canvas")
        .slice(2)
        .map(([name]) => name),
    ).toEqual(["Ben Sample"]);
  });
});

describe("Moodle", () => {
  test("its folders and its flat names are marked, and go back as a grading worksheet", async () => {
    const marking = await markZip({
      "Ana Example_501_assignsubmission_file_/blank.xlsx": set.files[0],
      "Ana Example_501_assignsubmission_file_/done.xlsx": ana,
      "Ana Example_501_assignsubmission_onlinetext_/onlinetext.html": text,
      "Group A-Sample Ben_502_assignsubmission_file_x.xlsx": ben,
    });
    expect(handedIn(marking)).toEqual([
      ["Ana Example", "superseded", null],
      ["Ana Example", "marked", 3],
      ["Ben Sample", "marked", 2],
    ]);
    const [header, , second] = imported(marking, "moodle", { points: 100 });
    expect(Object.fromEntries(header.map((name, i) => [name, second[i]]))).toMatchObject({
      Identifier: "Participant 502",
      "Email address": "ben@example.edu",
      Grade: "66.67",
    });
    // Moodle skips a grade that is newer than this date, and replaces comments if it finds their column.
    expect(Date.now() - Date.parse(second[header.indexOf("Last modified (grade)")])).toBeLessThan(60_000);
    expect(header).not.toContain("Feedback comments");
  });

  test("each importer's file has its key on every row, and names whoever is left out", async () => {
    const students = [{ name: "Ana Example", id: "1001" }, CLASS[1], CLASS[2], { name: "Dee Demo", email: "d@x.org" }];
    const { key, files } = await setExercises(students);
    const marking = await markZip(
      { "Ana Example_501_assignsubmission_file/a.xlsx": files[0], "b.xlsx": files[1], "d.xlsx": files[3] },
      key,
    );
    expect(imported(marking, "moodle").map((row) => row.slice(0, 3))).toEqual([
      ["Identifier", "Full name", "ID number"],
      ["Participant 501", "Ana Example", "1001"],
    ]);
    expect(gradebookFile(marking, "moodle", {}).note).toMatch(/no mark: Chloé Test\..*Ben Sample; Dee Demo/);
    expect(imported(marking, "moodleGrades")).toEqual([
      ["Full name", "Email address", "Grade", "Maximum Grade"],
      ["Ben Sample", "ben@example.edu", "0", "3"],
      ["Dee Demo", "d@x.org", "0", "3"],
    ]);
    expect(gradebookFile(marking, "moodleGrades", {}).note).toMatch(/who they are: Ana Example\./);
  });

  test.each(["Team 7", "Red Pandas", "Ana Example's team", "Équipe B"])(
    "the number of the group %s is no participant's",
    async (group) => {
      const { key, files } = await setExercises([CLASS[0], { ...CLASS[1], moodleId: "7" }]);
      const marking = await markZip({ [`${group}_7_assignsubmission_file/x.xlsx`]: files[0] }, key);
      expect(rowsOf(marking).find(({ student }) => student === "Ben Sample").status).toBe("missing");
      expect(rowsOf(marking)[0]["moodle id"]).toBeNull();
    },
  );

  const inFolders = (names, files) =>
    Object.fromEntries(names.map((name, i) => [`${name}_${i + 7}_assignsubmission_file/x.xlsx`, files[i]]));

  test("with no class list, a group's number is dropped too, and a person's is kept", async () => {
    const { key, files } = await setExercises(["", "", ""]);
    const worksheet = async (...names) => imported(await markZip(inFolders(names, files), key), "moodle");
    for (const groups of [
      ["Team 7", "Red Pandas"],
      ["Red Pandas"],
      ["Red Pandas", "Blue Whales", "Deep Thought"],
      ["Deep Thought", "Skynet"],
      ["Deep Thought", "The Chain Rule"],
    ])
      await expect(worksheet(...groups)).rejects.toThrow(/none is known.*may be groups'/);
    expect((await worksheet("Ana Jones", "Ben Sample", "王伟")).map(([who]) => who).slice(1)).toEqual(
      [7, 8, 9].map((number) => `Participant ${number}`),
    );
  });

  test("Li Wei and Wei Li are told apart by the order of their classmates' names", async () => {
    const { key, files } = await setExercises(["Ana Example", "Li Wei", "Wei Li"]);
    const results = async (...names) => rowsOf(await markZip(inFolders(names, files), key));
    const statuses = async (...names) => (await results(...names)).map(({ status }) => status);
    expect(await statuses("Ana Example", "Li Wei", "Wei Li")).toEqual(["marked", "marked", "marked"]);
    expect(await statuses("Ana Example", "Wei Li", "Li Wei")).toEqual(["marked", "flagged", "flagged"]);
    expect(await statuses("Example Ana", "Wei Li", "Li Wei")).toEqual(["marked", "marked", "marked"]);
    expect((await results("A. Example", "Wei Li"))[1].notes).toMatch(/fits several students/);
  });

  test.each([
    ["code page 437", [0x43, 0x68, 0x6c, 0x6f, 0x82], null],
    ["UTF-8 with no flag", [0x43, 0x68, 0x6c, 0xc3, 0xa9], expect.stringContaining("Chlé Test")],
    ["an unknown code page", [0xd5, 0xeb, 0xee, 0xff, 0xe0], expect.stringContaining("not found on the class list")],
  ])("a name in %s accuses nobody", async (_, bytes, notes) => {
    const archive = Buffer.from(zip({ "XXXXX Test_503_assignsubmission_file/x.xlsx": chloe }));
    for (const at of [archive.indexOf("XXXXX Test"), archive.lastIndexOf("XXXXX Test")]) archive.set(bytes, at);
    expect(rowsOf(await mark({ "m.zip": archive }))[0]).toMatchObject({ student: "Chloé Test", score: 3, notes });
  });
});

describe("Blackboard", () => {
  const attempt = (user, day) => `Week_3_${user}_attempt_2026-03-0${day}-10-00-00`;

  test("the last attempt counts, even if it is worse, and marks go back by username", async () => {
    const marking = await markZip({
      [`${attempt("ana", 2)}_x.xlsx`]: anaSlip,
      [`${attempt("ana", 1)}_x.xlsx`]: ana,
      [`${attempt("c_t", 1)}_x.xlsx`]: chloe,
      [`${attempt("zz9", 1)}.txt`]: strToU8("Name: Ben Sample (zz9)\r\nAssignment: Week 3\r\n"),
      [`${attempt("zz9", 1)}_x.xlsx`]: ben,
    });
    expect(rowsOf(marking).slice(0, 4)).toMatchObject([
      { student: "Ana Example", score: 2, submitted: "2026-03-02 10:00:00" },
      { status: "superseded", notes: expect.stringContaining("would score 3") },
      { student: "Chloé Test", notes: null },
      { student: "Ben Sample", notes: null },
    ]);
    expect(
      strFromU8(gradebookFile(marking, "blackboard", { assignment: "Week 3 |77" }).bytes)
        .trim()
        .split("\n"),
    ).toEqual([
      '"Last Name","First Name","Username","Student ID","Week 3 |77"',
      '"Example","Ana","ana","007001","2"',
      '"Test","Chloé","c_t","007003","3"',
      '"Sample","Ben","zz9","20260301","2"',
    ]);
  });

  test("the column's header and points come from the class list, and names keep their parts", async () => {
    const list = [
      'Last Name,First Name,Username,"Total [Total Pts: up to 1,030 Score] |1",Quiz [Total Pts: 10 Score] |2,Week 3 [Total Pts: 30 Score] |3',
      "van der Berg,Jan Piet,jberg,8,8,",
      "García López,Ana,agarcia,9,9,Needs Grading",
    ];
    const { key, files } = await exercise({ roster: strToU8(list.join("\n")), blank: Object.keys(ANSWERS) });
    const work = { "a.xlsx": await handIn(await files[0].make(), ANSWERS), "b.xlsx": await files[1].make() };
    const marking = await mark(work, await key.make());
    expect(imported(marking, "blackboard")).toEqual([
      ["Last Name", "First Name", "Username", "Student ID", "Week 3 [Total Pts: 30 Score] |3"],
      ["van der Berg", "Jan Piet", "jberg", "", "30"],
      ["García López", "Ana", "agarcia", "", "0"],
    ]);
    expect(imported(marking, "blackboard", { assignment: "quiz" })[1][4]).toBe("10");
    expect(gradebookFile(marking, "blackboard", { assignment: "Week 4" }).note).toMatch(/text column worth 0 points/);
    const other = await mark({ "Week 4_jberg_attempt_2026-03-01-10-00-00_x.xlsx": work["a.xlsx"] }, await key.make());
    expect(imported(other, "blackboard")[0][4]).toBe("Backpropagation exercise");
  });

  test("with no username, no file is made", async () => {
    const marking = await mark({ "a.xlsx": ana });
    expect(() => gradebookFile(marking, "blackboard", {})).toThrow("Blackboard needs a username");
  });
});

describe("a classmate's file", () => {
  test.each([
    "sampleben_42_9003_exercise-1-Ana-Example.xlsx",
    "Ben Sample_502_assignsubmission_file_/Ana Example_501_assignsubmission_file_x.xlsx",
    "Week 3_ben_attempt_2026-03-01-10-00-00_exercise-1-Ana-Example.xlsx",
    "Week 3_bsample2_attempt_2026-03-01-10-00-00_x.xlsx",
    "exercise-2-Ben-Sample.xlsx",
    "SAMPLE, Ben (final).xlsx",
    "BenSample_wk3.xlsx",
    "ben@example.edu.xlsx",
    "20260301.xlsx",
    "ben_week3.xlsx",
    "bsample/exercise-1-Ana-Example.xlsx",
    "Ben Sample/exercise-1-Ana-Example.xlsx",
    "exercise-1-Ana-Example - Ben Sample.xlsx",
  ])("as %s is flagged against the sender, and earns nobody a mark", async (name) => {
    const marking = await markZip({ [name]: ana });
    expect(brief(marking).slice(0, 2)).toEqual([
      ["Ben Sample", "flagged", null],
      ["Ana Example", "missing", null],
    ]);
    expect(classSummary(marking).flags).toEqual([expect.stringMatching(/Ben Sample.*set for Ana Example/)]);
  });

  test("leaves its owner's mark, and holds back the sender's own", async () => {
    const marking = await mark({ "Ben Sample.xlsx": ana, "Ben Sample 2.xlsx": ben, "a.xlsx": ana });
    expect(rowsOf(marking)[2]).toMatchObject({ student: "Ana Example", score: 3, notes: null });
    expect(feedbackFiles(marking).map(({ name }) => name)).toEqual(["feedback-1-Ana-Example.xlsx"]);
  });

  test("is flagged from someone who is not on the list", async () => {
    const marking = await markZip({ "Zed Other_9_assignsubmission_file_/x.xlsx": ana });
    expect(handedIn(marking)).toEqual([["Zed Other", "flagged", null]]);
  });

  test("is flagged in a set with no class list, if the platform names the senders", async () => {
    const { key, files } = await setExercises(["", ""]);
    const from = (name, id) => `${name}_${id}_assignsubmission_file_/x.xlsx`;
    const marking = await markZip(
      { [from("A B", 1)]: files[0], [from("C D", 2)]: files[0], [from("E F", 3)]: files[1] },
      key,
    );
    expect(classSummary(marking).flags).toEqual([expect.stringMatching(/^A B and C D each handed in variant/)]);
    expect(
      imported(marking, "moodle")
        .slice(1)
        .map((row) => row.slice(0, 2)),
    ).toEqual([["Participant 3", "E F"]]);
  });

  test.each([
    "test.xlsx",
    "sample answers.xlsx",
    "Mark.xlsx",
    "please mark 3 May.xlsx",
    "exercice de la semaine 11.xlsx",
    "11.xlsx",
    "exercise-2.xlsx",
    "week_11_2026_final.xlsx",
    "backprop 20260301.xlsx",
    "Copy of exercise-1-Ana-Example (2).xlsx",
    "Ana Example with help from Ben Sample.xlsx",
    "benchmark_samples.xlsx",
    "Annie Example_501_assignsubmission_file_/x.xlsx",
    "安娜_501_assignsubmission_file_/x.xlsx",
    "Participant_501_assignsubmission_file_/x.xlsx",
    "Week 3_u8841_attempt_2026-03-01-10-00-00_x.xlsx",
  ])("is not what %s is", async (name) => {
    const marking = await markZip({ [name]: ana });
    expect([handedIn(marking), classSummary(marking).flags]).toEqual([[["Ana Example", "marked", 3]], []]);
  });

  test("is not the file of a student who shares a name", async () => {
    const { key, files } = await setExercises(["Ana Example", "Ana Example", "Ana Example Lopez"]);
    const marking = await markZip(
      {
        "Ana Example_1_assignsubmission_file_/x.xlsx": files[1],
        "Ana Example_2_assignsubmission_file_/x.xlsx": files[0],
        "Ana Example.xlsx": files[2],
      },
      key,
    );
    expect(rowsOf(marking).map(({ status, notes }) => [status, notes])).toEqual([
      ...new Array(2).fill(["marked", expect.stringContaining("fits several students")]),
      ["marked", null],
    ]);
  });
});

test("one student's files from two assignments are resubmissions, and two under the issued name are not", async () => {
  const twice = await markZip({
    "Ana Example_501_assignsubmission_file_/x.xlsx": set.files[0],
    "Ana Example_777_assignsubmission_file_/x.xlsx": ana,
  });
  expect(rowsOf(twice).slice(0, 2)).toMatchObject([{ status: "superseded" }, { score: 3, "moodle id": "777" }]);
  const unsigned = await markZip({ "a/exercise-1-Ana-Example.xlsx": anaSlip, "b/exercise-1-Ana-Example.xlsx": ana });
  expect(rowsOf(unsigned)[1].notes).toBe("The same variant as a/exercise-1-Ana-Example.xlsx. This one counts.");
  expect(classSummary(unsigned).headline).toContain("no sign of who sent it");
});

test("a format 1 file that asks for other blocks is from another set", async () => {
  const [file, key] = ["exercise", "key"].map((name) => readFileSync(`${__dirname}/../fixtures/format-1/${name}.xlsx`));
  const otherBlanks = async (sheet) => {
    const settings = await sheet.values("gridprop_iteration");
    return (row, column) => (settings[row][column] === "delta_output" ? "loss" : settings[row][column]);
  };
  const rows = rowsOf(
    await mark({ "a.xlsx": file, "b.xlsx": await handIn(file, { gridprop_iteration: otherBlanks }) }, key),
  );
  expect(rows.slice(0, 2)).toMatchObject([{ status: "marked" }, { notes: expect.stringContaining("another set") }]);
});

test("a classmate's file with the variant retyped is flagged, and is held back from the grade book", async () => {
  const variant = rowsOf(await mark({ "b.xlsx": ben }))[0].variant;
  const retyped = async (sheet) => {
    const settings = await sheet.values("gridprop_iteration");
    return (row, column) => (settings[row][0] === "variant" && column === 1 ? variant : settings[row][column]);
  };
  const marking = await mark({ "x.xlsx": await handIn(ana, { gridprop_iteration: retyped }), "c.xlsx": chloe });
  expect(classSummary(marking).flags).toEqual(["Ben Sample's file has values from the exercise set for Ana Example."]);
  expect(imported(marking, "canvas").slice(2)).toEqual([expect.arrayContaining(["Chloé Test"])]);
});

test("a student added at the end leaves the others' files valid, and the key's class list can be corrected", async () => {
  const { key } = await setExercises([CLASS[0], { name: "Late Comer" }]);
  const corrected = withXml(key, /sheet3\.xml$/, (xml) => xml.replace("ana@example.edu", "new@example.edu"));
  expect(rowsOf(await mark({ "a.xlsx": ana }, corrected))).toMatchObject([
    { score: 3, email: "new@example.edu" },
    { student: "Late Comer", status: "missing" },
  ]);
});

test("of two copies of the sheet, the filled one is marked", async () => {
  const untouchedCopy = await handIn(set.files[0], {}, { onCopy: true });
  for (const [file, sheet] of [
    [await handIn(set.files[0], ANSWERS, { onCopy: true }), "Exercise (2)"],
    [await handIn(untouchedCopy, ANSWERS), "Exercise"],
  ]) {
    const [row] = rowsOf(await mark({ "a.xlsx": file }));
    expect(row).toMatchObject({ score: 3, notes: `It has 2 copies of the exercise; the sheet ${sheet} is marked.` });
  }
});

test("a file from another set is refused, although the seeds are equal", async () => {
  const others = [
    await setExercises(CLASS.slice(0, 1), { blanks: ["error_output"] }),
    await setExercises([{ ...CLASS[0], id: "1" }]),
  ];
  for (const { files } of others) {
    const [row] = rowsOf(await mark({ "a.xlsx": files[0] }));
    expect(row).toMatchObject({ status: "unreadable", notes: expect.stringMatching(/another set/) });
  }
});

test("a set's own seed is secret, is in the key alone, and makes the set again", async () => {
  const seedOf = async ({ key }) =>
    Object.fromEntries(await blockValues(openXlsx(key, "key.xlsx"), "0", "gridprop_key")).seed;
  const [first, second] = [await setExercises(["A"], { seed: undefined }), await setExercises(["A"], { seed: "" })];
  const seed = await seedOf(first);
  expect(seed).toMatch(/^[\da-f]{32}$/);
  expect(await seedOf(second)).not.toBe(seed);
  expect(
    Object.values(unzipSync(first.files[0]))
      .map((part) => strFromU8(part))
      .join(),
  ).not.toContain(seed);
  const again = await setExercises(["A"], { seed });
  expect(handedIn(await mark({ "x.xlsx": first.files[0] }, again.key))).toEqual([["A", "marked", 0]]);
});

test("a bad zip, or a bad file in one, gets a row that says why, and the rest are marked", async () => {
  const declaring = (size) => {
    const archive = Buffer.from(zipSync({ "x.xlsx": new Uint8Array(100_000) }));
    archive.writeUInt32LE(size, 22);
    archive.writeUInt32LE(size, archive.lastIndexOf("PK\x01\x02") + 24);
    return archive;
  };
  const marking = await mark({
    "cut.zip": zip({ "x.xlsx": ben }).slice(0, 2000),
    "huge.zip": declaring(2e9),
    "false.zip": declaring(10),
    "deep.zip": zip({ "a.zip": zip({ "b.zip": zip({ "c.zip": zip({ "x.xlsx": ben }) }) }) }),
    "odd.zip": zip({ "../../x.xlsx": ana }),
  });
  expect(
    rowsOf(marking)
      .slice(0, 5)
      .map(({ score, notes }) => score ?? notes),
  ).toEqual([
    expect.stringContaining("cut short"),
    expect.stringContaining("limit of 100 MB"),
    expect.stringContaining("damaged"),
    expect.stringContaining("inside 3 others"),
    3,
  ]);
  expect(rowsOf(marking).at(-1).notes).toContain("4 unreadable files could not be traced");
  await expect(markZip({ "notes.pdf": text })).rejects.toThrow("no workbook");
});

test("the summary ranks what cost most, and feedback tells each student of their own work alone", async () => {
  const marking = await mark({
    "a.xlsx": anaSlip,
    "b.xlsx": ben,
    "c.xlsx": await handIn(set.files[2], { error_output: "=target-output", delta_output: "=error_output" }),
  });
  expect(classSummary(marking)).toMatchObject({
    missing: ["Mark de la May"],
    scores: "Over 3 students, the mean is 1.7 of 3 (55.6%), the median 2, and the range 1 to 2.",
    steps: [
      { block: "delta_output", lost: 2, wrong: 2, "follow-through": 1 },
      { block: "error_output", lost: 1, right: 2 },
      { block: "W_o_new", lost: 1, blank: 1 },
    ],
    mistakes: [
      { mistake: "forgotten slope", lost: 2, students: 2, blocks: ["delta_output"] },
      { mistake: "sign reversed", lost: 1 },
    ],
  });
  const feedback = strFromU8(unzipSync(await feedbackFiles(marking)[1].make())["xl/worksheets/sheet1.xml"]);
  expect(feedback).toMatch(
    /for Ben Sample.*You scored 2 of 3.*delta_output: forgotten slope.*=error_output\*slope_output/s,
  );
  expect(feedback).not.toMatch(/Ana|Chloé|sign reversed/);
});

test("a download that can't be opened is an error, not a class of absentees", async () => {
  await expect(mark({ "all.zip": zip({ "a.xlsx": ana }).slice(0, 2000) })).rejects.toThrow(/cut short/);
  await expect(mark({ "all.zip": zip({}) })).rejects.toThrow(/no files in it/);
  expect(classSummary(await mark({ "a.xlsx": ana.slice(0, 2000) })).isEmpty).toBe(true);
});
