// Who handed in each file. The exercise inside says whose it is; the file's path may say who sent it.
import { Directory, isGivenFirst, resembles } from "./directory";
import { isGroupName, mayBeGroupNames, type Stamp, stampsIn } from "./platform-names";
import { type Student, wordsInName } from "./student";

export interface Arrival {
  /** Its folders and zips, then its own name. */
  path: string[];
  /** The student that the exercise in it was set for, if it has one. */
  owner?: Student;
  /** What a Blackboard receipt says of its sender. */
  receipt?: Student;
  /** Its name was in an unknown code page, so its letters may be wrong. */
  isGarbled?: boolean;
}

export interface Sender {
  /** The same object for each of one person's files: the class list's own, if they are on it. */
  student: Student;
  stamp?: Stamp;
  /** The platform's account could not be found on the class list, and is taken to be the owner's. */
  isAssumed?: boolean;
  /** The account fits several listed students, and is taken to be the owner's. */
  hasNamesake?: boolean;
}

const accountOf = ({ platform, account }: Stamp): string => `${platform} ${account}`;
const withoutExtension = (name: string): string => name.replace(/\.[a-z]{2,7}$/i, "");

/** Blackboard joins the assignment's title to the username with "_", and either may have more of them. */
function accountHolder({ platform, account, sender }: Stamp, directory: Directory): Student {
  const parts = platform === "blackboard" ? account.split("_").slice(1) : [];
  const readings = parts.map((_, at) => ({ name: "", username: parts.slice(at).join("_") }));
  return readings.find((reading) => directory.withAccount(reading).length > 0) ?? sender;
}

/**
 * Moodle names a group's folder as it does a student's, but with the group's number, which is some other participant's
 * too. So a number is kept only beside a listed student's name, or where the download as a whole is of people.
 */
function withoutGroupNumbers(stamps: readonly (Stamp | undefined)[], directory: Directory): (Stamp | undefined)[] {
  const names = new Set(stamps.flatMap((stamp) => (stamp?.platform === "moodle" && stamp.sender.name) || []));
  // Older versions file a group's work under each member, as "Group A-Ana Example", with that member's own number.
  const isListed = (name: string): boolean =>
    name.split("-").some((_, at, parts) => directory.hasName(parts.slice(at).join("-")));
  const unlisted = new Set([...names].filter((name) => !isListed(name)));
  const unmentioned = [...unlisted].filter((name) => directory.withAccount({ name }).length !== 1);
  const hasGroups = [...unlisted].some(isGroupName);
  const isOfPeople =
    !hasGroups && (directory.isEmpty ? !mayBeGroupNames([...names]) : unmentioned.length <= names.size / 2);
  return stamps.map((stamp) => {
    if (stamp?.platform !== "moodle" || isOfPeople || !unlisted.has(stamp.sender.name)) return stamp;
    return { ...stamp, sender: { name: stamp.sender.name }, isGroup: hasGroups };
  });
}

/** Each file's stamp, with what Blackboard's receipts add. */
function stampsOf(arrivals: readonly Arrival[], directory: Directory): (Stamp | undefined)[] {
  const found = arrivals.map(({ path }) => stampsIn(path));
  // "week_3_2026_final" has Canvas's form too. Canvas gives that form to every file, each with its own name and number.
  const canvas = found.flatMap((stamps) => stamps.find(({ platform }) => platform === "canvas") ?? []);
  const vary = (part: (stamp: Stamp) => string): boolean => new Set(canvas.map(part)).size > 1;
  const namesVary = vary(({ sender }) => sender.name) || canvas.every(({ sender }) => !sender.name);
  const allVary = namesVary && vary(({ account }) => account) && vary(({ attempt = "" }) => attempt);
  const isWholeZip =
    canvas.length === arrivals.length && arrivals.every(({ path }) => path.at(-2) === "submissions.zip");
  const isCanvas = isWholeZip || (canvas.length > arrivals.length / 2 && allVary);
  const believed = (stamp: Stamp): Stamp[] => {
    if (stamp.platform !== "canvas" || isCanvas) return [stamp];
    // The stamp may not be Canvas's, so keep a name that is on the class list, but drop the ID, which could misdirect a
    // mark.
    const sender = { name: stamp.sender.name };
    const isListed = directory.withAccount(sender).length > 0;
    return isListed ? [{ ...stamp, sender }] : [];
  };
  // The outermost counts, since students may give any name to what is inside their own folder or zip.
  const stamps = withoutGroupNumbers(
    found.map((some) => some.flatMap(believed).at(0)),
    directory,
  );

  const receipts = new Map<string, Student>();
  stamps.forEach((stamp, index) => {
    const { receipt } = arrivals[index];
    if (stamp && receipt && stamp.account.endsWith(`_${receipt.username}`)) receipts.set(accountOf(stamp), receipt);
  });
  return stamps.map(
    (stamp) => stamp && { ...stamp, sender: receipts.get(accountOf(stamp)) ?? accountHolder(stamp, directory) },
  );
}

/**
 * Whether a mismatch between two names means anything. It does not if they are in different scripts, or one is an ID.
 */
function areComparable(a: string, b: string): boolean {
  const kind = (name: string): string => (/\d/.test(name) ? "code" : /\p{sc=Latin}/u.test(name) ? "latin" : "other");
  return !!a && !!b && kind(a) === kind(b) && kind(a) !== "code";
}

/** The one student that a file's or a folder's name spells out, or the owner if it is among several. */
function namedBy(stem: string, owner: Student | undefined, directory: Directory): Student | undefined {
  const ownWords = wordsInName(owner?.name ?? "");
  // The name under which the exercise was handed out says nothing of who handed it in.
  const issued = new RegExp(`(^| )exercise \\d+ ${ownWords.join(" ")}( |$)`);
  const text = wordsInName(stem).join(" ").replace(issued, " ");
  const mentioned = new Set([text, text.replace(/^exercise \d+ /, "")].flatMap((one) => directory.mentionedIn(one)));
  // "Ana Example" may be short for the owner, Ana Example Lopez, although a classmate has that very name.
  if ([...mentioned].some(({ name }) => wordsInName(name).every((word) => ownWords.includes(word)))) return owner;
  return mentioned.size === 1 ? [...mentioned][0] : undefined;
}

/** Reads senders from the names of files and folders that no platform has stamped. */
function pathReader(arrivals: readonly Arrival[], directory: Directory): (arrival: Arrival) => Student | undefined {
  const ownersIn = new Map<string, Set<Student>>();
  for (const { path, owner } of arrivals) {
    for (let depth = 1; owner && depth < path.length; depth++) {
      const folder = path.slice(0, depth).join("/");
      ownersIn.set(folder, (ownersIn.get(folder) ?? new Set()).add(owner));
    }
  }
  const owners = new Set(arrivals.map(({ owner }) => owner));
  return ({ path, owner }) => {
    // A folder with the exercises of three students is the class's, whatever it is called.
    const isOwnFolder = (depth: number): boolean => (ownersIn.get(path.slice(0, depth + 1).join("/"))?.size ?? 0) < 3;
    const stems = path.filter((_, depth) => isOwnFolder(depth)).map(withoutExtension);
    const named = stems.map((stem) => namedBy(stem, owner, directory)).find(Boolean);
    // A one-word hint, as in "ben_week3", counts only if no file holds that student's own exercise.
    const hinted = stems.slice(-2).flatMap((stem) => directory.hintedBy(stem, owner) ?? []);
    return named ?? hinted.find((student) => !owners.has(student));
  };
}

/**
 * The listed students whom each stamp may be from. A site may put either name first, so Li Wei and Wei Li are told
 * apart by the order that their classmates' names have in the same download.
 */
function candidatesFor(stamps: readonly (Stamp | undefined)[], directory: Directory): Student[][] {
  const listed = stamps.map((stamp) => (stamp ? directory.withAccount(stamp.sender) : []));
  const orderOf = (index: number, student: Student): boolean | undefined =>
    isGivenFirst(stamps[index]?.sender.name ?? "", student);
  const orders = listed.flatMap((found, index) => (found.length === 1 ? (orderOf(index, found[0]) ?? []) : []));
  const usual = [true, false].find((order) => orders.filter((one) => one === order).length > (2 / 3) * orders.length);
  return listed.map((found, index) => {
    const fitting = found.filter((student) => usual !== undefined && orderOf(index, student) === usual);
    return fitting.length > 0 ? fitting : found;
  });
}

/** Undefined where nothing says who sent the file. */
export function sendersOf(arrivals: readonly Arrival[], students: readonly Student[]): (Sender | undefined)[] {
  const directory = new Directory(students.filter(({ name }) => name));
  const stamps = stampsOf(arrivals, directory);
  const listed = candidatesFor(stamps, directory);
  // If no account matches the class list, as with groups or aliases, an unknown name is no sign of a different sender.
  const accounts = new Set(stamps.flatMap((stamp) => (stamp ? [accountOf(stamp)] : [])));
  const namesAgree = accounts.size < 3 || listed.some((found) => found.length > 0);

  const known = new Map<string, Sender>();
  const settle = (choose: (arrival: Arrival, found: Student[], stamp: Stamp) => Sender | undefined): void =>
    stamps.forEach((stamp, index) => {
      const sender = stamp && !known.has(accountOf(stamp)) && choose(arrivals[index], listed[index], stamp);
      if (sender) known.set(accountOf(stamp), sender);
    });
  // Of two students with one name, the account is the one whose exercise it sent.
  settle(({ owner }, found) =>
    owner && found.includes(owner) ? { student: owner, hasNamesake: found.length > 1 } : undefined,
  );
  settle((_, found) => (found.length === 1 ? { student: found[0] } : undefined));
  const accounted = new Set([...known.values()].map(({ student }) => student));
  settle(({ owner, isGarbled }, found, { sender, isGroup }) => {
    if (!owner?.name || accounted.has(owner) || found.length > 0) return undefined;
    const differs =
      namesAgree && !isGarbled && !isGroup && areComparable(sender.name, owner.name) && !resembles(sender.name, owner);
    return differs ? undefined : { student: owner, isAssumed: true };
  });
  settle((_, __, { sender, account }) => ({ student: { ...sender, name: sender.name || sender.username || account } }));

  const namedIn = pathReader(arrivals, directory);
  return arrivals.map((arrival, index) => {
    const stamp = stamps[index];
    const student = stamp ? undefined : namedIn(arrival);
    const sender = stamp ? known.get(accountOf(stamp)) : student && { student };
    return sender && { ...sender, stamp };
  });
}
