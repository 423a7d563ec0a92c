import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { addDigits, addTransfusionData } from "../../src/actions/sample-data";
import { valuesOf } from "../../src/data/detect/grid-values";
import { createEmbedded } from "../support/hosts";

const ROWS = [
  ["recency", "donated"],
  [3, 1],
  [20, 0],
];
const IMAGES = "0,5,16,0\n0,12,3,9\n\n";
let server, origin, sha256;

beforeAll(async () => {
  const { workbook, user } = await createEmbedded();
  user.addSheet("Reference", [["prose"]]);
  user.addSheet("transfusion", ROWS);
  const file = await workbook.toXlsx();
  sha256 = createHash("sha256").update(file).digest("hex");
  server = createServer(({ url }, response) => {
    if (url === "/images") return response.end(IMAGES);
    if (url === "/dropped") return response.destroy();
    return response.writeHead(url === "/missing" ? 404 : 200).end(url === "/file" ? file : "a sign-in page");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  origin = `http://127.0.0.1:${server.address().port}`;
});
afterAll(() => server.close());

test("the download goes on a new sheet, under its credit", async () => {
  const { workbook } = await createEmbedded();
  await addTransfusionData(workbook, { url: `${origin}/file`, sha256 });
  const [credit, , ...rows] = valuesOf(await workbook.readTable({ kind: "sheet", name: "transfusion" }));
  expect([credit[0], rows]).toEqual([expect.stringContaining("© I-Cheng Yeh"), ROWS]);
});

test("the digits gain a header, and lose their blank line", async () => {
  const { workbook } = await createEmbedded();
  await addDigits(workbook, { url: `${origin}/images`, sha256: createHash("sha256").update(IMAGES).digest("hex") });
  const [credit, , ...rows] = valuesOf(await workbook.readTable({ kind: "sheet", name: "optdigits" }));
  expect(credit[0]).toContain("Alpaydin");
  expect(rows.map(String)).toEqual(["p1,p2,p3,digit", "0,5,16,0", "0,12,3,9"]);
});

test.each([
  ["/missing", /answered with status 404/],
  ["/other", /checksum differs/],
  ["/dropped", /127.0.0.1:\d+ could not be reached/],
])("a failure at %s is explained, and adds nothing", async (path, message) => {
  const { workbook, user } = await createEmbedded();
  await expect(addTransfusionData(workbook, { url: origin + path, sha256 })).rejects.toThrow(message);
  expect(user.sheetNames()).toHaveLength(1);
});
