// Answers the requests that Microsoft's client would send to Excel.
/* eslint-disable @typescript-eslint/no-explicit-any -- the wire format is untyped */
import { UserError } from "../../../src/core/errors";
import { ExcelError, ExcelState } from "./excel-state";
import { workbookObject } from "./workbook";

const WRITE_FLAG = 1;
const ACTION = { instantiate: 1, load: 2, method: 3, set: 4, trace: 5 };
const PATH = { root: 1, method: 3, property: 4, indexer: 5, reference: 6 };

interface Failure {
  code?: string;
  /** How much of the batch runs first: `true` for half, or a share from 0 to 1. */
  partway?: boolean | number;
}

function member(object: any, name: string): any {
  if (!(name in object)) throw new Error(`The test host doesn't know ${name}.`);
  return object[name];
}

function identity(object: any): object | null {
  if (object === null) return null;
  return Object.fromEntries(["Id", "_Id", "_ReferenceId"].flatMap((key) => (object[key] ? [[key, object[key]]] : [])));
}

function load(object: any, paths: string[][]): object | null {
  if (object === null) return null;
  if ("items" in object) return { _Items: object.items().map((item: any) => load(item, paths)) };
  const loaded: any = identity(object);
  for (const name of new Set(paths.map(([first]) => first))) {
    const property = name[0].toUpperCase() + name.slice(1);
    const deeper = paths.filter(([first, second]) => first === name && second).map((path) => path.slice(1));
    loaded[property] = deeper.length > 0 ? load(member(object, property), deeper) : member(object, property);
  }
  return loaded;
}

export class OfficeHost extends ExcelState {
  /** Requests since the last reset, apart from those in which the client only releases ranges. */
  syncs = 0;
  /** In both directions. */
  bytes = 0;
  /** Requests that the client marks as changing the workbook. Before ExcelApi 1.20, each empties Excel's undo list. */
  writes = 0;
  private readonly failures = new Map<number, Failure>();
  private readonly interruptions = new Map<number, () => unknown>();
  private readonly references = new Map<string, object>();
  private referencesMade = 0;

  resetCounts(): void {
    this.syncs = this.bytes = this.writes = 0;
    this.failures.clear();
    this.interruptions.clear();
  }

  /** Fails the nth sync from now, once; 1 is the next. */
  failAtSync(n: number, failure: Failure = {}): void {
    this.failures.set(this.syncs + n, failure);
  }

  /** Has something happen, such as a co-author's edit, just before the nth sync from now. */
  beforeSync(n: number, happen: () => unknown): void {
    this.interruptions.set(this.syncs + n, happen);
  }

  execute(json: string): string {
    const { Actions: actions, ObjectPaths: paths, Flags: flags, UndoGroup: group } = JSON.parse(json);
    this.writes += flags & WRITE_FLAG;
    const onlyReleases =
      actions.every(({ Name, ActionType }: any) => Name === "_RemoveReference" || ActionType === ACTION.instantiate) &&
      actions.some(({ Name }: any) => Name === "_RemoveReference");
    const failure = onlyReleases ? undefined : this.failures.get(++this.syncs);
    if (!onlyReleases) this.interruptions.get(this.syncs)?.();
    const failAt =
      failure && Math.floor(actions.length * (failure.partway === true ? 0.5 : Number(failure.partway ?? 0)));
    const Results: object[] = [];
    const before = this.undoList.now();
    this.undoList.group = group;

    let reply: string;
    let index = 0;
    try {
      this.require(Buffer.byteLength(json) <= this.profile.payloadLimit, "RequestPayloadSizeLimitExceeded");
      this.require(!this.editingCell, "InvalidOperationInCellEditMode");
      if (flags & WRITE_FLAG && !onlyReleases && (this.profile.apiSet < 20 || (this.refusesUndoGroups && group)))
        this.undoList.empty();
      const resolve = this.resolver(paths);
      for (; index < actions.length && index !== failAt; index++) {
        const action = actions[index];
        const command = action.Name || (action.ActionType === ACTION.instantiate && paths[action.ObjectPathId].Name);
        this.require(!(command && this.refusedCommands?.test(command)), "GeneralException");
        this.require(!(command && group && this.failsWhenMerged?.test(command)), "GeneralException");
        const Value = action.ActionType === ACTION.trace ? null : this.perform(action, resolve);
        if (Value !== undefined) Results.push({ ActionId: action.Id, Value });
      }
      this.require(!failure, failure?.code ?? "GeneralException");
      reply = JSON.stringify({ Results });
      if (Buffer.byteLength(reply) > this.profile.payloadLimit) {
        Results.length = 0;
        throw new ExcelError("ResponsePayloadSizeLimitExceeded");
      }
    } catch (error) {
      // The book throws a UserError only for a sheet that has gone.
      const refusal = error instanceof UserError ? new ExcelError("ItemNotFound") : error;
      if (!(refusal instanceof ExcelError)) throw refusal;
      const Error = {
        Code: refusal.code,
        Message: refusal.message,
        Location: refusal.location,
        ActionIndex: Math.min(index, actions.length - 1),
      };
      reply = JSON.stringify({ Error, ProcessedResults: { Results } });
    }
    [this.calculationSuspended, this.currentFill] = [false, undefined];
    this.undoList.record(before);
    this.raiseChanges(before.state);
    this.bytes += Buffer.byteLength(json) + Buffer.byteLength(reply);
    return reply;
  }

  /** A path is followed once a batch, because following one such as `add` has effects. */
  private resolver(paths: any): (id: number) => any {
    const objects = new Map<number, any>();
    const resolve = (id: number): any => {
      if (!objects.has(id)) objects.set(id, this.follow(paths[id], resolve));
      return objects.get(id);
    };
    return resolve;
  }

  private follow(path: any, resolve: (id: number) => any): any {
    if (path.ObjectPathType === PATH.root) {
      return { ...workbookObject(this), _RemoveReference: (id: string) => void this.references.delete(id) };
    }
    if (path.ObjectPathType === PATH.reference) {
      this.require(this.references.has(path.Name), "InvalidObjectPath");
      return this.references.get(path.Name);
    }
    const parent = resolve(path.ParentObjectPathId);
    this.require(parent !== null, "InvalidObjectPath");
    if (path.ObjectPathType === PATH.property) return member(parent, path.Name);
    const method = path.ObjectPathType === PATH.indexer || path.Name === "GetItem" ? "item" : path.Name;
    return member(parent, method).apply(parent, argumentsOf(path, resolve));
  }

  private perform(action: any, resolve: (id: number) => any): unknown {
    const object = resolve(action.ObjectPathId);
    if (action.ActionType === ACTION.instantiate) return identity(object);
    if (action.ActionType === ACTION.load) {
      const selected: string[] = action.QueryInfo.Select;
      return load(
        object,
        selected.map((path) => path.split("/").filter((step) => step !== "items")),
      );
    }
    // Excel lets a null object be kept or deleted, and nothing else.
    if (object === null) return this.require(/^(_KeepReference|Delete)$/.test(action.Name), "InvalidObjectPath");
    if (action.Name === "_KeepReference") {
      return void this.references.set((object._ReferenceId ??= `range-${++this.referencesMade}`), object);
    }
    const values = argumentsOf(action, resolve);
    if (action.ActionType === ACTION.method) return member(object, action.Name).apply(object, values);
    if (action.ActionType !== ACTION.set || !(action.Name in object))
      throw new Error(`The test host doesn't know ${action.Name}.`);
    object[action.Name] = values[0];
    return undefined;
  }
}

function argumentsOf({ ArgumentInfo: info }: any, resolve: (id: number) => any): unknown[] {
  return (info?.Arguments ?? []).map((value: unknown, index: number) => {
    const pathId = info.ReferencedObjectPathIds?.[index];
    return pathId ? resolve(pathId) : value;
  });
}
