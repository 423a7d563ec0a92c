import fc from "fast-check";
import { sendersOf } from "../../src/marking/class/senders";

// Names that overlap, are everyday words, or are in several parts or another script.
const GIVEN = ["Ana", "Anastasia", "Ben", "May", "Mark", "Li", "Jean-Luc", "Zoë", "Ana María", "Ольга"];
const FAMILY = ["Example", "Sample", "Test", "de la Cruz", "O'Final", "Long", "Wu", "Example Lopez", "Müßig"];

const classes = fc
  .uniqueArray(fc.tuple(fc.constantFrom(...GIVEN), fc.constantFrom(...FAMILY)), {
    minLength: 2,
    maxLength: 12,
    selector: (pair) => pair.join(),
  })
  .map((pairs) => pairs.map(([given, family], i) => ({ given, family, login: `u${4100 + i}`, number: 70 + i })));

const STAMPS = [
  ({ given, family, number }) =>
    `${(family + given).toLowerCase().replace(/[^\p{L}]/gu, "")}_${number % 2 ? "LATE_" : ""}${number}_9${number}_`,
  ({ given, family, number }) => `${given} ${family}_${number}_assignsubmission_file_/`,
  ({ login }) => `Week_3 (resit)_${login}_attempt_2026-03-01-10-00-00_`,
];
const listOf = (people, isSortable) =>
  people.map(({ given, family, login }) => ({
    name: isSortable ? `${family}, ${given}` : `${given} ${family}`,
    email: `${login}@example.edu`,
  }));

test("a platform's sender is found, whoever's exercise the file holds and whatever it is called", () => {
  const property = fc.property(
    classes,
    fc.constantFrom(...STAMPS),
    fc.boolean(),
    fc.nat(),
    (people, stamp, sortable, shift) => {
      const students = listOf(people, sortable);
      const arrivals = people.map((person, i) => {
        const owner = students[(i + shift) % students.length];
        return { path: `all.zip/${stamp(person)}${owner.name}.xlsx`.split("/"), owner };
      });
      expect(sendersOf(arrivals, students).map((sender) => sender?.student)).toEqual(students);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("whatever students call their own files, nobody else is taken for the sender", () => {
  const ordinary = fc.constantFrom(..."final test sample May mark long week 3 2026 v2 (1) exercise copy of".split(" "));
  const names = fc.tuple(fc.array(ordinary, { maxLength: 1 }), fc.nat(4), fc.constantFrom(" ", "_", "-", ""));
  const property = fc.property(classes, fc.boolean(), names, (people, sortable, [words, form, glue]) => {
    const students = listOf(people, sortable);
    // Every other student is absent, and so open to suspicion.
    const arrivals = people.flatMap(({ given, family, login }, i) => {
      const own = [[], [given], [given, family], [family, given], [login]][form];
      return i % 2 ? [] : [{ path: [`${["hw", ...own, "3", ...words].join(glue)}.xlsx`], owner: students[i] }];
    });
    sendersOf(arrivals, students).forEach((sender, i) =>
      expect(sender?.student ?? arrivals[i].owner).toBe(arrivals[i].owner),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
