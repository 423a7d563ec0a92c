// In a file of its own, as IronCalc is of no more use once its stack has overflowed.
import { filled } from "../audit/layouts";
import { workbookOf } from "../audit/workbooks";

test("a circular reference that is too long for IronCalc gives an error that says so", async () => {
  const circle = { ...filled({ A1: "=SUMPRODUCT((A2+1)^2)" }, 2000), A2002: "=A1" };
  await expect(workbookOf({ S: circle }).then((workbook) => workbook.readWorkbook())).rejects.toMatchObject({
    code: "over-limit",
    message: expect.stringContaining("long circular reference"),
  });
});
