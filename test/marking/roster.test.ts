import { readFileSync } from "node:fs";
import fc from "fast-check";
import Papa from "papaparse";
import { plannedFile } from "../../src/actions/planned-file";
import { openRoster } from "../../src/actions/roster";
import { without } from "../../src/marking/class/roster";
import { numberedFileName } from "../../src/marking/class/student";
import { tablePlan } from "../../src/sheets/table-plan";
import { named } from "../support/students";

const open = (text, name = "roster.csv") => openRoster(named(Buffer.from(text), name));
const studentsIn = async (text, options?) => (await open(text)).read(undefined, options).students;
const namesIn = async (text, options?) => (await studentsIn(text, options)).map(({ name }) => name);
const fixture = (name) => readFileSync(`${__dirname}/../fixtures/rosters/${name}.csv`);
const BOTH = ["Ana Example", "Ben Sample"];

test("a French list, a numbered one and a grade book's export", async () => {
  expect(await namesIn(fixture("french"))).toEqual(["Ana Exemple", "Ben Essai", "Cho Modèle"]);
  expect((await studentsIn(fixture("numbered")))[2]).toEqual({ name: "Cho Test", id: "3" });
  const { students, leftOut } = (await open(fixture("gradebook"))).read();
  expect(students).toHaveLength(3);
  expect(students[0]).toMatchObject({ name: "Example, Ana", id: "11", canvasId: "11", email: "ana@example.edu" });
  expect(leftOut).toEqual(['"Points Possible, 15.00": it is not a student']);
});

test.each([
  "Ana Example\n\nBen Sample\n",
  "\uFEFFName\r\nAna Example\r\nBen Sample\r\n",
  "Students\nAna Example\nBen Sample",
  "Class list\nAna Example\nBen Sample",
  "CS101 week 3\nAna Example\nBen Sample",
  "1. Ana Example\n2. Ben Sample",
  "1 Ana Example\n2 Ben Sample",
  "1001 Ana Example\n1002 Ben Sample",
  "Ana,Example\nBen,Sample",
  "1,Ana Example,Physics\n2,Ben Sample,Maths",
  "Ana Example,Student\nBen Sample,Student",
  "No.,Student Name,Programme\n1,Ana Example,BSc\n2,Ben Sample,MSc",
  "S/N,NAME OF STUDENT,Father's Name\n1,Ana Example,X Example\n2,Ben Sample,Y Sample",
  "Course Name,Tutor Name,Name\nML 1,Dr X,Ana Example\nML 1,Dr X,Ben Sample",
  "Module,Candidate,Seat\nML,Ana Example,4\nML,Ben Sample,9",
  "student_name,user_name\nAna Example,ae1\nBen Sample,bs2",
  "StudentName,GroupName\nAna Example,Red\nBen Sample,Blue",
  "LastName,FirstName\nExample,Ana\nSample,Ben",
  "Surname,Forename(s),Preferred name\nExample,Ana,Annie\nSample,Ben,B",
  "Name,First name\nAna Example,Ana\nBen Sample,Ben",
  "Name,Surname\nAna,Example\nBen,Sample",
  "Full name,Last name\nAna Example,Example\nBen Sample,Sample",
  "Nr.;Name;Vorname\n1;Example;Ana\n2;Sample;Ben",
  "N°;NOM;PRENOM;Nom du cours\n1;Example;Ana;IA\n2;Sample;Ben;IA",
  "Nom de l'étudiant;Groupe\nAna Example;1\nBen Sample;2",
  "Apellido(s),Nombre,Nombre del curso\nExample,Ana,IA\nSample,Ben,IA",
  "Nome do aluno;Turma\nAna Example;A\nBen Sample;B",
  "Cognome;Nome;Matricola\nExample;Ana;101\nSample;Ben;102",
  "Voornaam;Achternaam\nAna;Example\nBen;Sample",
  "Lp.;Nazwisko;Imię\n1;Example;Ana\n2;Sample;Ben",
  "Adı;Soyadı\nAna;Example\nBen;Sample",
  "№;ФИО\n1;Ana Example\n2;Ben Sample",
  "学号,姓名\n2026001,Ana Example\n2026002,Ben Sample",
  "Uimhir,Ainm\n1,Ana Example\n2,Ben Sample",
  "Ainm,Ríomhphost\nAna Example,a@example.org\nBen Sample,b@example.org",
  "Class 3\nID;First name;Last name;Email\n7;Ana;Example;a@example.org\n8;Ben;Sample;b@example.org\n",
  "Course:,ML,\nTutor name:,Dr X,\n,,\nID,Name,Email\n7,Ana Example,\n8,Ben Sample,\nTotal: 2,,",
  "ID,Name\n7,Ana Example\nID,Name\n8,Ben Sample\n7,Ana Example",
  "Roll No,Name\n1,Ana Example\n2,Ben Sample\n3,\n4,",
  "Name,Role\nDr X,Teacher\nAna Example,Student\nY Z,Non-editing teacher\nBen Sample,Student",
])("%j lists two students", async (text) => {
  expect(await namesIn(text)).toEqual(BOTH);
});

test.each([
  ["007\n008\n", ["007", "008"]],
  ["Student ID\n007\n008\n", ["007", "008"]],
  ["A, Student\nB\nC, Student\n", ["A Student", "B", "C Student"]],
  ["Student A\nStudent B", ["Student A", "Student B"]],
  ["Student 1\nStudent 2", ["Student 1", "Student 2"]],
  ["Ho\nAd\nNama\nAna", ["Ho", "Ad", "Nama", "Ana"]],
  ["Ana List\nBen Total\nAna List", ["Ana List", "Ben Total", "Ana List"]],
  ["a@example.org\nb@example.org", ["a@example.org", "b@example.org"]],
  ["姓,名\n山田,花子", ["山田 花子"]],
])("%j loses nobody", async (text, names) => {
  expect(await namesIn(text)).toEqual(names);
});

test.each([
  [
    "Canvas",
    'Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\n,,,,,Manual Posting\n    Points Possible,,,,,10\n"Example, Ana",11,007,ae1,A,\n"Student, Test",99,,f00d,A,',
    { name: "Example, Ana", canvasId: "11", id: "007", username: "ae1", section: "A" },
  ],
  [
    "Moodle's grade book",
    '"First name","Last name","ID number",Institution,Department,"Email address","Course total (Real)"\nAna,Example,007,,,a@example.org,-',
    { name: "Ana Example", id: "007", email: "a@example.org" },
  ],
  [
    "Moodle's grading worksheet",
    'Identifier,"Full name","Email address",Status,Grade\n"Participant 501","Ana Example",a@example.org,"No submission",',
    { name: "Ana Example", moodleId: "501", email: "a@example.org" },
  ],
  [
    "Blackboard, as UTF-16",
    Buffer.from(
      '\uFEFF"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\n"Example"\t"Ana"\t"ae1"\t"007"\t""\n"X_PreviewUser"\t"Dr"\t"x_previewuser"\t""\t""',
      "utf16le",
    ),
    { name: "Ana Example", username: "ae1", id: "007" },
  ],
  [
    "Brightspace",
    "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n#007,#ae1,Example,Ana,a@example.org,#",
    { name: "Ana Example", id: "007", username: "ae1", email: "a@example.org" },
  ],
  ["an address book", "Ana Example <a@example.org>", { name: "Ana Example", email: "a@example.org" }],
  ["no header", "007,Ana Example,a@example.org", { name: "Ana Example", id: "007", email: "a@example.org" }],
  ["a list with others' details", "Name,Phone,Tutor email\nAna Example,5550100,x@example.org", { name: "Ana Example" }],
])("an export from %s keeps each detail", async (_, text, student) => {
  expect((await open(text, "export.xls")).read().students).toEqual([student]);
});

test("the order of the columns, and others among them, change nothing", async () => {
  const wanted = [
    ["First Name", "Ana", "Ben"],
    ["Surname", "Example", "Sample"],
    ["Student No.", "007", "008"],
    ["E-mail", "a@example.org", "b@example.org"],
  ];
  const others = [
    ["#", "1", "2"],
    ["Course Name", "ML one", "ML one"],
    ["Tutor Name", "Dr X", "Dr Y"],
    ["Tutor Email", "x@example.org", "y@example.org"],
    ["Course ID", "CS101", "CS101"],
  ];
  const lists = fc.subarray(others).chain((some) => {
    const all = [...wanted, ...some];
    return fc.shuffledSubarray(all, { minLength: all.length });
  });
  const property = fc.asyncProperty(lists, fc.constantFrom(",", ";", "\t"), async (columns, delimiter) => {
    const rows = [0, 1, 2].map((row) => columns.map((column) => column[row]));
    expect(await studentsIn(Papa.unparse(rows, { delimiter }))).toEqual([
      { name: "Ana Example", id: "007", email: "a@example.org" },
      { name: "Ben Sample", id: "008", email: "b@example.org" },
    ]);
  });
  await fc.assert(property, { seed: 1 });
});

test("an email is kept where others have none", async () => {
  const students = await studentsIn("Name,Email\nAna,a@example.org\nBen,not given\nCho,none");
  expect(students.map(({ email }) => email)).toEqual(["a@example.org", undefined, undefined]);
});

test("the user can overrule the reading", async () => {
  expect(await namesIn("Ainm\nAna Example\nBen Sample", { hasHeader: true })).toEqual(BOTH);
  expect(await namesIn("Name\nAna", { hasHeader: false })).toEqual(["Name", "Ana"]);
  expect(await namesIn("Name,Known as\nX,Ana Example\nY,Ben Sample", { nameColumns: ["known as"] })).toEqual(BOTH);
  await expect(namesIn("Name\nAna", { nameColumns: ["2"] })).rejects.toThrow('has no column "2". It has "Name".');
  await expect(namesIn("Name,Email\n")).rejects.toThrow("lists no students");
});

test("of a workbook's sheets, the only class list is taken, and two are left to the user", async () => {
  const workbook = async (sheets) => {
    const plans = () => Object.entries(sheets).map(([name, rows]) => tablePlan(name, rows, []));
    return openRoster(named(await plannedFile("", plans).make(), "lists.xlsx"));
  };
  const one = await workbook({ Notes: [["Room"], ["B12"]], Monday: [["Name"], ["Ana Example"]] });
  expect(one.read().students).toEqual([{ name: "Ana Example" }]);
  const two = await workbook({ Monday: [["Name"], ["Ana Example"]], Friday: [["Name"], ["Ben Sample"]] });
  expect(two).toMatchObject({ sheets: ["Monday", "Friday"], likeliestSheet: undefined });
  expect(two.read("friday").students).toEqual([{ name: "Ben Sample" }]);
});

test("a student's name cannot lead a file out of its folder", () => {
  expect(numberedFileName("exercise", "../../Élève: B?", 2, 30)).toBe("exercise-03-Élève-B.xlsx");
});

test.each([
  'Student,ID,Section,Quiz (7)\n    Points Possible,,,10\nAna Example,11,A,\nBen Sample,12,A,\n"Student, Test",99,A,',
  "Student,ID,Section,Quiz (7)\n    Points Possible,,,10\nAna Example,11,A,\nBen Sample,12,A,\nTest Student,99,A,",
  "Last Name,First Name,Email Address,Quiz\nDate,,,1-Mar-2026\nPoints,,,10\nExample,Ana,a@x.org,8\nSample,Ben,b@x.org,",
  "Nachname,Vorname,E-Mail,Quiz\nDatum,,,1.3.2026\nPunkte,,,10\nExample,Ana,a@x.org,8\nSample,Ben,b@x.org,",
])("a grade book's own rows are not students: %#", async (text) => expect(await namesIn(text)).toEqual(BOTH));

test("an ID loses the .0 of a column of decimals, and keeps its zeros", async () => {
  const students = await studentsIn("Name,ID\nAna Example,100231.0\nBen Sample,007100");
  expect(students.map(({ id }) => id)).toEqual(["100231", "007100"]);
});

test("a student is taken off by name, ID or place, unless that is ambiguous", async () => {
  const roster = (await open("Name,ID\nAna Example,3\nBen Sample,1002\nCho Test,1003")).read();
  for (const wanted of ["cho test", 1003])
    expect(without(roster, [wanted]).students.map(({ name }) => name)).toEqual(BOTH);
  expect(without(roster, [2]).leftOut).toEqual(['"Ben Sample": as you asked']);
  expect(() => without(roster, [3])).toThrow("fits Ana Example and Cho Test");
  expect(() => without(roster, ["Dee"])).toThrow("fits nobody");
});
