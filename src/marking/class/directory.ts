// Looks up the students of a class list by the ways in which platforms and file names spell them.
import { givenAndFamily, type Student, wordsInName } from "./student";

/** The most words that a name or an email is taken to have in a file's name. */
const LONGEST_NAME = 8;

/** What students call their files, with the names that are also everyday words. None of these points at anyone. */
const ORDINARY_WORDS = new Set(
  wordsInName(
    "exercise exercises homework hw week wk final assignment backprop backpropagation copy of answer answers v my " +
      "submission work solution lab task sheet book test sample example draft new old last best good done late long " +
      "short first second real main master mark marks grade class page back net deep learning max may april june " +
      "august march will bill summer winter spring autumn fall monday tuesday wednesday thursday friday sunday " +
      "home user users set ready okay hope love young read low early data files inbox desktop downloads",
  ),
);

const squashed = (text: string): string => wordsInName(text).join("");

function nameWords({ name }: Student): string[] {
  return wordsInName(givenAndFamily({ name }).join(" "));
}

/** "anamariaexample", "exampleanamaria": the family name may come first or last, and may be several words. */
function rotations(words: readonly string[]): string[] {
  return words.map((_, at) => [...words.slice(at), ...words.slice(0, at)].join(""));
}

/** The rotations of a name without its middle names. */
function shortNames(words: readonly string[]): string[] {
  return words.length > 2 ? rotations([words[0], words[words.length - 1]]) : [];
}

function accountsOf({ id, email, username }: Student): string[] {
  const accounts = [id, email, username, email?.split("@")[0], username?.split("@")[0]];
  return accounts.flatMap((account) => (account ? [squashed(account)] : []));
}

/** Whether an ID or a username is too unusual to be in a file's name by chance, as "11" and a date may be. */
function isDistinctive(account: string): boolean {
  const isDate = /^(20)?\d\d(0\d|1[0-2])[0-3]\d$|^[0-3]\d[0-3]\d(20)?\d\d$/.test(account);
  return /\d{3}/.test(account) && account.length >= 5 && !isDate;
}

/** Whether the text could be this student's name in another spelling: it has one of the name's words. */
export function resembles(text: string, student: Student): boolean {
  const words = wordsInName(text);
  // Canvas runs a name's words together.
  const has = (word: string): boolean => (words.length > 1 ? words.includes(word) : words.join("").includes(word));
  return nameWords(student).some((word) => !/^[a-z]$/.test(word) && has(word));
}

/** Whether the text has the student's given name first. Undefined unless it is their whole name. */
export function isGivenFirst(text: string, student: Student): boolean | undefined {
  const at = rotations(nameWords(student)).indexOf(nameWords({ name: text }).join(""));
  return at < 0 ? undefined : at === 0;
}

class Index {
  private readonly students = new Map<string, Student[]>();

  constructor(students: readonly Student[], keysOf: (student: Student) => (string | undefined)[]) {
    for (const student of students) {
      for (const key of new Set(keysOf(student))) {
        if (key && !this.students.get(key)?.push(student)) this.students.set(key, [student]);
      }
    }
  }

  get(key = ""): Student[] {
    return this.students.get(key) ?? [];
  }
}

export class Directory {
  readonly isEmpty: boolean;
  private readonly byNumber: Index;
  private readonly byAccount: Index;
  private readonly byName: Index;
  private readonly byShortName: Index;
  private readonly byInitial: Index;
  private readonly byMention: Index;
  private readonly byWord: Index;

  constructor(students: readonly Student[]) {
    this.isEmpty = students.length === 0;
    const index = (keysOf: (student: Student) => (string | undefined)[]): Index => new Index(students, keysOf);
    this.byNumber = index(({ canvasId, moodleId }) => [canvasId && `c${canvasId}`, moodleId && `m${moodleId}`]);
    this.byAccount = index(accountsOf);
    this.byName = index((student) => rotations(nameWords(student)));
    this.byShortName = index((student) => shortNames(nameWords(student)));
    this.byInitial = index((student) => {
      const words = nameWords(student);
      return words.length > 1 ? [words[0][0] + words[words.length - 1]] : [];
    });
    this.byWord = index(nameWords);
    this.byMention = index((student) => {
      const words = nameWords(student);
      // One word, such as "May" or "Mark", is too common to point at anyone. One in Chinese or Korean is a whole name.
      const isWhole = words.length > 1 || /^[\p{sc=Han}\p{sc=Hangul}]{2,}$/u.test(words[0] ?? "");
      const names = isWhole && !/^\d+$/.test(words.join("")) ? [...rotations(words), ...shortNames(words)] : [];
      return [...names, student.email && squashed(student.email), ...accountsOf(student).filter(isDistinctive)];
    });
  }

  /** The students whom a platform's account may belong to, by the most reliable kind of match that finds any. */
  withAccount({ name, username = "", canvasId, moodleId }: Student): Student[] {
    const words = nameWords({ name });
    const login = squashed(username.split("@")[0].replace(/(?<=\p{L}{4})\d+$/u, ""));
    const candidates = [
      this.byNumber.get(canvasId ? `c${canvasId}` : moodleId && `m${moodleId}`),
      this.byAccount.get(squashed(username)),
      this.byName.get(words.join("")),
      [...this.byShortName.get(words.join("")), ...this.byName.get(shortNames(words)[0])],
      // Some sites put the student's ID or username in the name.
      this.mentionedIn(name),
      name ? [] : [this.byName, this.byShortName, this.byInitial].flatMap((index) => index.get(login)),
    ];
    return [...new Set(candidates.find((students) => students.length > 0))];
  }

  /** Whether the text is the name of a listed student, and nothing more. */
  hasName(text: string): boolean {
    const words = nameWords({ name: text });
    const lookups = [this.byName.get(words.join("")), this.byShortName.get(words.join(""))];
    return lookups.some((students) => students.length > 0);
  }

  /** The student whom a file name such as "ben_week3" hints at: it has just one unusual word, which fits only them. */
  hintedBy(text: string, owner?: Student): Student | undefined {
    const [word = "", another] = wordsInName(text).filter((one) => !ORDINARY_WORDS.has(one) && !/^\d/.test(one));
    // "Ben" may be short for the owner, Benjamin.
    if (another || word.length < 3 || squashed(owner?.name ?? "").includes(word)) return undefined;
    const found = new Set([this.byWord, this.byInitial, this.byAccount].flatMap((index) => index.get(word)));
    return found.size === 1 ? [...found][0] : undefined;
  }

  /** The students whom a file's or a folder's name spells out in full. */
  mentionedIn(text: string): Student[] {
    const words = wordsInName(text);
    const whole = words.join("");
    const found = /^\d{0,2}$/.test(whole) ? [] : [...this.byName.get(whole)];
    if (whole.length >= 5) found.push(...this.byAccount.get(whole).filter(() => /\d/.test(whole)));
    for (let first = 0; first < words.length; first++) {
      for (let count = 1; count <= LONGEST_NAME && first + count <= words.length; count++) {
        const run = words.slice(first, first + count).join("");
        // A short single word doesn't count, or "line" would match the student Li Ne.
        if (count > 1 || !/^[a-z]{1,6}$/.test(run)) found.push(...this.byMention.get(run));
      }
    }
    return [...new Set(found)];
  }
}
