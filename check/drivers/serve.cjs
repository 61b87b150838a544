// Serves puzzles to a JavaScript solution. ../process/server.h has the protocol.
//
// Usage: serve.cjs SOURCE HOME ENTRY PUZZLES ANSWERS MODE ROUNDS, where HOME is the user's folder,
// and ENTRY is empty unless the user named one.
"use strict";
const fs = require("fs");
const { createRequire } = require("module");
const util = require("util");
const vm = require("vm");

const [path, home, namedEntry, puzzlesPath, answersPath, mode, rounds] = process.argv.splice(2);
const answers = fs.openSync(answersPath, "w");
const exit = process.exit.bind(process);

const NAME = String.raw`[\p{ID_Continue}$]+`;
const HOISTED = new RegExp(String.raw`^(?:async\s+)?function[\s*]+(${NAME})`, "u");
const DEFINES = new RegExp(
  String.raw`^(?:class\s+(${NAME})|(?:(?:const|let|var)\s+)?(${NAME})\s*=\s*` +
    String.raw`(?:async\b|function\b|(?:\([^)]*\)|${NAME})\s*=>))`,
  "u",
);
const CALL = new RegExp(String.raw`(${NAME})\s*\(`, "gu");
const ASSIGNMENT = new RegExp(String.raw`(?<![.\w\])])(\[[^\]=]*\]|${NAME})\s*=(?![=>])`, "gu");
// A declaration, or the parameters of a function.
const LOCAL = new RegExp(
  String.raw`\b(?:const|let|var)\s+(\[[^\]]*\]|${NAME})|\bfunction[^(]*\(([^)]*)\)|(\([^()]*\)|${NAME})\s*=>`,
  "gu",
);
const READS_INPUT = /\bstdin\b|\breadline\b|\breadFileSync\(\s*0/;
const GRID = /(?:\[\s*[01](?:\s*,\s*[01]){2,}\s*\][\s,]*){3}/;
const CONTINUES = /^(?:[^\p{ID_Start}_$]|(?:else|catch|finally|in|instanceof)\b)/u;
const LEADING_COMMENTS = /^(?:\s|\/\/.*|\/\*[^]*?\*\/)*/;

function say(text) {
  fs.writeSync(answers, text.replace(/\n/g, "\v") + "\n");
}

// Turns a module's imports and exports into a plain script, line for line.
function asScript(source) {
  const keepLines = (old, text) => text.replace(/\n/g, " ") + old.replace(/[^\n]/g, "");
  const required = (old, names, from) => {
    const bound = names.replace(/\*\s*as\s/, "").replace(/\sas\s/g, ": ");
    const parts = bound.match(/\{[^}]*\}|[^\s,]+/g);
    return keepLines(old, parts.map((part) => `var ${part} = require(${from});`).join(" "));
  };
  return source
    .replace(/^import\s+([^'";]+?)\s*from\s*('.*?'|".*?");?/gm, required)
    .replace(/^export\s*\{[^}]*\};?/gm, (old) => keepLines(old, ""))
    .replace(/^export default (?=function\s*\(|\()/gm, "var solution = ")
    .replace(/^export (default )?/gm, "");
}

function parses(text) {
  try {
    return Boolean(new vm.Script(text));
  } catch {
    return false;
  }
}

// Cuts at each line end where what comes before parses and what follows does not continue it.
function statements(source) {
  const lines = source.split("\n");
  const strict = /^['"]use strict['"]/.test(source.replace(LEADING_COMMENTS, ""));
  const found = [];
  for (let first = 0, end = 1; end <= lines.length; end++) {
    const text = lines.slice(first, end).join("\n");
    const code = text.replace(LEADING_COMMENTS, "");
    const rest = lines.slice(end).join("\n").replace(LEADING_COMMENTS, "");
    const closed = HOISTED.test(code) || /;\s*$/.test(code);
    const continued = CONTINUES.test(rest) && (!closed || /^else\b/.test(rest));
    if (end === lines.length || (!continued && parses(text))) {
      const [, ...names] = HOISTED.exec(code) || DEFINES.exec(code) || [];
      const whole = (strict ? "'use strict';" : "") + text;
      found.push({
        name: names.find(Boolean),
        text,
        line: end - code.split("\n").length + 1,
        hoisted: HOISTED.test(code),
        calls: Array.from(code.matchAll(CALL), (call) => call[1]),
        code: code.replace(/\/\/.*|\/\*[^]*?\*\//g, ""),
        script: new vm.Script(whole, { filename: path, lineOffset: first }),
      });
      first = end;
    }
  }
  return found;
}

const namesIn = (text) => text.match(new RegExp(NAME, "gu")) ?? [];
const capturedNames = (code, pattern) =>
  Array.from(code.matchAll(pattern), (found) => namesIn(found.slice(1).join(" "))).flat();
const assignedIn = (code) => capturedNames(code, ASSIGNMENT);
const arity = ({ code }) => namesIn(/\(([^)]*)\)|=>/.exec(code)?.[1]?.replace(/,[^,]*=.*/, "") ?? "").length;
const declares = ({ code }, name) =>
  new RegExp(String.raw`\bfunction\s+${name}\b|\b${name}\s*=[^=]`).test(code);

// The functions of two arguments that no other calls, apart from a main or a test.
function entryCandidates(all) {
  const functions = all.filter((each) => each.name && !/^class\b/.test(each.code));
  const callers = all.filter((each) => each.name && !/^(main|test)/.test(each.name) && arity(each) > 0);
  const isHelper = ({ name }) => callers.some((each) => each.name !== name && each.calls.includes(name));
  const found = functions.filter((each) => arity(each) === 2 && !isHelper(each));
  return [...new Set(found.map((each) => each.name))];
}

function chooseEntry(all) {
  const candidates = entryCandidates(all);
  const isPlain = all.some((each) => declares(each, "solution") || /\bmodule\.exports\s*=[^{]*$/.test(each.code));
  if (namedEntry || isPlain || candidates.length !== 1) return namedEntry || "solution";
  say(`remark No function is named solution, so ${candidates[0]} was called.`);
  return candidates[0];
}

// The globals that the entry point needs, and that only come from code which `source` matches.
function globalsFrom(source, all, entry) {
  const used = new Set([entry]);
  const assigned = new Set();
  for (const name of used) {
    for (const { code } of all.filter((each) => each.name === name)) {
      const own = [...assignedIn(code), ...capturedNames(code, LOCAL)];
      assignedIn(code.replace(LOCAL, "")).forEach((each) => assigned.add(each));
      namesIn(code.replace(/\.\w+/g, "")).forEach((each) => own.includes(each) || used.add(each));
    }
  }
  const tainted = new Set();
  for (const { code, name } of all) {
    const reads = source.test(code) || namesIn(code).some((each) => tainted.has(each));
    if (reads && !used.has(name)) {
      assignedIn(name ? code.replace(LOCAL, "") : code).forEach((each) => each === name || tainted.add(each));
    }
  }
  return [...tainted].filter((name) => used.has(name) && !assigned.has(name));
}

// The scripts to run, in order, without the author's own calls of the entry point: ours is the first.
function topLevel(all, entry) {
  const callers = new Set([entry]);
  const callsEntry = (statement) => statement.calls.some((name) => callers.has(name));
  for (let known = 0; known < callers.size; ) {
    known = callers.size;
    all.filter((each) => each.name && callsEntry(each)).forEach((each) => callers.add(each.name));
  }
  const kept = all.filter((each) => each.name || declares(each, entry) || !callsEntry(each));
  const ordered = [...kept.filter((each) => each.hoisted), ...kept.filter((each) => !each.hoisted)];
  return ordered.map((each) => each.script);
}

// The judge passes the key first, but a function of another name is its author's own to call.
const takesLockFirst = (all, entry) =>
  entry !== "solution" &&
  all.some(({ name, code }) => name === entry && /^[^(]*\([^,)]*lock[^,)]*,[^,)]*key/i.test(code));

const entryFinder = (name) => new vm.Script(`[
  typeof ${name} === "function" ? ${name} : module.exports.${name} || ${namedEntry ? "null" : "module.exports"},
  (digits) => {
    const size = Math.sqrt(digits.length), rows = [];
    for (let at = 0; at < digits.length; at++) {
      if (at % size === 0) rows.push([]);
      rows[rows.length - 1].push(digits.charCodeAt(at) - 48);
    }
    return rows;
  },
]`);

// Runs the top level a statement at a time: one that fails matters only if it is missed. Returns
// the entry point, and a maker of grids whose arrays belong to the same context.
function load({ scripts, finder, lockFirst }, isolated) {
  const module = { exports: {} };
  const globals = { require: createRequire(home + "/"), module, exports: module.exports };
  Object.assign(globals, { __filename: path, __dirname: process.cwd() });
  const shared = ["console", "process", "Buffer", "structuredClone", "performance", "setTimeout"];
  shared.forEach((name) => (globals[name] = globalThis[name]));
  const context = isolated ? vm.createContext(globals) : Object.assign(globalThis, globals);
  const run = (script) => (isolated ? script.runInContext(context) : script.runInThisContext());
  run(new vm.Script("globalThis.global = globalThis"));
  const failures = [];
  for (const script of scripts) {
    try {
      run(script);
    } catch (error) {
      failures.push(describe(error));
    }
  }
  try {
    const [entry, grid] = run(finder);
    return { entry, grid, failures, lockFirst };
  } catch {
    return { failures };
  }
}

function describe(error) {
  const frames = String(error?.stack).split("\n").filter((line) => /^\s+at /.test(line));
  const places = frames.filter((line) => line.includes(path + ":")).slice(0, 4).map((line) => {
    const name = /at (\S+) \(/.exec(line);
    return `  at ${path}:${/:(\d+):\d+\)?$/.exec(line)?.[1]}${name ? " in " + name[1] : ""}`;
  });
  const summary = error?.message ? `${error.name}: ${error.message}` : util.inspect(error);
  return [summary.split("\n")[0].slice(0, 500), ...places].join("\n");
}

function answer({ entry, grid, failures, lockFirst }, line) {
  const [key, lock] = line.split(" ").map(grid);
  try {
    const value = lockFirst ? entry(lock, key) : entry(key, lock);
    const isAnswer = [true, false, 1, 0].includes(value);
    return isAnswer ? String(Boolean(value)) : "other " + util.inspect(value).slice(0, 80);
  } catch (error) {
    const missed = error?.name === "ReferenceError" && failures.length > 0;
    return `crash ${describe(error)}${missed ? "\nIts top level failed with " + failures[0] : ""}`;
  }
}

function* linesOf(file) {
  const buffer = Buffer.alloc(65536);
  let rest = "";
  for (let length; (length = fs.readSync(file, buffer)) > 0; ) {
    const lines = (rest + buffer.toString("latin1", 0, length)).split("\n");
    rest = lines.pop();
    yield* lines;
  }
}

// A system call for each print would cost a talkative solution most of its puzzles.
function bufferPrints() {
  let pending = "";
  console.log = (...values) => {
    pending += util.format(...values) + "\n";
    if (pending.length > 65536) {
      process.stdout.write(pending);
      pending = "";
    }
  };
}

function main() {
  say(`runtime Node.js ${process.versions.node}`);
  bufferPrints();
  const source = asScript(fs.readFileSync(path, "utf8").replace(/^#!.*/, ""));
  try {
    new vm.Script(source, { filename: path });
  } catch (error) {
    return say(`error does not compile\n${error.stack.split("\n")[0]}: ${error}`);
  }
  process.exit = (status) => {
    throw new Error(`it called process.exit(${status ?? ""})`);
  };
  const all = statements(source);
  const entry = chooseEntry(all);
  const lockFirst = takesLockFirst(all, entry);
  if (lockFirst) say("remark It takes the lock first, and was called so.");
  const program = { scripts: topLevel(all, entry), finder: entryFinder(entry), lockFirst };
  const fromInput = globalsFrom(READS_INPUT, all, entry);
  if (fromInput.length > 0) say("input " + fromInput.join(", "));
  const fromExample = globalsFrom(GRID, all, entry);
  if (fromExample.length > 0) say("example " + fromExample.join(", "));
  const loaded = load(program, false);
  loaded.failures.forEach((failure) => say("skipped " + failure));
  if (typeof loaded.entry !== "function") {
    const expected = `error no entry point: expected function ${entry}(key, lock)`;
    const candidates = entryCandidates(all).join(", ");
    const rest = candidates ? ["Pick one of these with --entry NAME: " + candidates] : loaded.failures;
    return say([expected, ...rest.slice(0, 1)].join("\n"));
  }
  const definitions = all.filter((each) => each.name === entry);
  if (definitions.length > 1) {
    const own = definitions.filter((each) => each.text.includes(String(loaded.entry)));
    say(`defined ${definitions.length} ${(own.pop() ?? definitions[definitions.length - 1]).line} ${entry}`);
  }
  say("ready");
  const stream = linesOf(fs.openSync(puzzlesPath, "r"));
  const lines = rounds === "1" ? stream : [...stream];
  for (let round = 0; round < Number(rounds); round++) {
    for (const line of lines) {
      say(answer(mode === "isolated" ? load(program, true) : loaded, line));
    }
  }
}

main();
exit(0); // before any timer or reader that the solution's top level set up
