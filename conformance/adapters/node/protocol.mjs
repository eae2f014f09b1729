// curveproof's adapter protocol on stdin and stdout. Log to stderr only.
import { createInterface } from "node:readline";

export class Skip extends Error {}

function decode(fields) {
  const entry = ([name, value]) => [name, name === "hash" ? value : Buffer.from(value, "hex")];
  return Object.fromEntries(Object.entries(fields).map(entry));
}

let started;

// An operation may call this, to keep what it has done so far out of `curveproof timing`.
export function startClock() {
  started = process.hrtime.bigint();
}

function call(operation, inputs, params) {
  startClock();
  let out, error;
  try {
    out = operation?.(inputs, params);
  } catch (thrown) {
    error = thrown;
  }
  return { ns: Number(process.hrtime.bigint() - started), out, error };
}

function result({ out, error }, isRejection) {
  if (error !== undefined) {
    const kind = error instanceof Skip ? "skip" : isRejection(error) ? "reject" : "error";
    return { [kind]: String(error) };
  }
  if (out === undefined || out === null) {
    return { error: "the operation is not written, or returned nothing" };
  }
  return { out: typeof out === "boolean" ? out : Buffer.from(out).toString("hex") };
}

// An operation takes a case's inputs (Buffers, but `hash` is a name) and the curve's parameters.
// It returns bytes or a boolean. `isRejection` tells the library's refusals from other errors.
export async function serve(hello, operations, isRejection) {
  for await (const line of createInterface({ input: process.stdin })) {
    const { op, cases, params, timed } = JSON.parse(line);
    if (op === "hello") {
      console.log(JSON.stringify({ timing: true, ...hello }));
      continue;
    }
    // All cases are read before any is run, so that reading one cannot affect its time.
    const calls = cases.map(decode).map((inputs) => call(operations[op], inputs, params));
    const results = calls.map((each) => ({ ...result(each, isRejection), ns: timed ? each.ns : undefined }));
    console.log(JSON.stringify({ results }));
  }
}
