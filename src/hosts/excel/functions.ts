// Names of workbook scope that hold a LAMBDA.
import type { NamedFunction } from "../../core/sheet/plan";
import { Batch, COMMAND_BYTES } from "./batch";
import { codeOf, isFromExcel } from "./errors";

/** No API set tells whether Excel has LAMBDA. Without it this is #NAME?, and where commas don't suit names, refused. */
const PROBE = { name: "gridprop_lambda_probe", formula: "=SUM(MAP(HSTACK(1,2),LAMBDA(x,x+1)))", value: 5 };

export async function listNames(context: Excel.RequestContext): Promise<NamedFunction[]> {
  const names = context.workbook.names.load("items/name,items/formula");
  await context.sync();
  return names.items.map(({ name, formula }) => ({ name, formula: String(formula) }));
}

async function hasLambda(context: Excel.RequestContext): Promise<boolean> {
  const { names } = context.workbook;
  names.getItemOrNullObject(PROBE.name).delete();
  const probe = names.add(PROBE.name, PROBE.formula).load("value");
  try {
    await context.sync();
    return probe.value === PROBE.value;
  } catch (error) {
    if (codeOf(error) === "InvalidArgument") return false;
    throw error;
  }
}

/** All or none, of names that are not yet defined. False if this Excel has no LAMBDA. */
export async function defineFunctions(context: Excel.RequestContext, functions: NamedFunction[]): Promise<boolean> {
  const { names } = context.workbook;
  try {
    const isAble = await hasLambda(context);
    const batch = new Batch(context);
    names.getItemOrNullObject(PROBE.name).delete();
    for (const { name, formula, comment } of isAble ? functions : []) {
      await batch.makeRoom(COMMAND_BYTES + 3 * formula.length);
      names.add(name, formula, comment);
    }
    await batch.send();
    return isAble;
  } catch (error) {
    // A name that someone else has just defined is theirs.
    const added = codeOf(error) === "ItemAlreadyExists" ? [] : functions;
    for (const { name } of [PROBE, ...added]) names.getItemOrNullObject(name).delete();
    await context.sync();
    throw error;
  }
}

/** A new sheet is complete without its functions, so a refusal only gives a warning. */
export async function tryFunctions(
  context: Excel.RequestContext,
  functions: NamedFunction[],
): Promise<string | undefined> {
  try {
    await defineFunctions(context, functions);
    return undefined;
  } catch (error) {
    if (!isFromExcel(error)) throw error;
    return "The model is saved, but Excel refused to define its functions. Add to my table will try again.";
  }
}
