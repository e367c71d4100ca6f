// Runs the engine in Node.js, for src/images.rs. It makes the layers of the boot image, and then runs sample
// programs from them, to see what they read of the class library. One more lists its types for the editor.

import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

/** @import { Command, File, Report } from "../../engine/js/engine/protocol.js" */
/** @import { Host } from "../../engine/js/engine/siphon_engine.js" */

/** An example has shown what it reads by then, even if it would run for long. */
const MAX_SLICES = 10;

/** The commonest kinds come first, since a part goes with the first that reads it. */
const STUDENT_PROGRAMS = ["Console", "Classes", "Algorithms", "Records", "Threads", "TextFiles", "FirstCourse", "Dates"];

/** @type {{ engine: string, folders: Record<string, string>, jdk: object, repository: string, work: string }} */
const { engine, folders, jdk, repository, work } = JSON.parse(process.argv[2]);
const module = new WebAssembly.Module(readFileSync(`${engine}/siphon_engine_bg.wasm`));
cpSync(engine, `${work}/engine`, { recursive: true });
writeFileSync(`${work}/package.json`, '{ "type": "module" }');

/** @type {Report[]} */
const reports = [];
Object.assign(globalThis, { postMessage: (/** @type {Report} */ report) => reports.push(report) });
let instances = 0;

/**
 * An instance holds one VM in its life, and wasm-bindgen's module one instance.
 * @param {Uint8Array[]} layers
 */
async function newHost(layers) {
    /** @type {typeof import("../../engine/js/engine/siphon_engine.js")} */
    const glue = await import(`${pathToFileURL(`${work}/engine/siphon_engine.js`)}?${instances++}`);
    glue.initSync({ module });
    return new glue.Host(jdk, layers, [], (kind, number) => readFileSync(`${folders[kind]}/${number}.bin`));
}

/**
 * @param {Host} host
 * @param {Command[]} commands
 */
function perform(host, commands, maxSlices = MAX_SLICES) {
    commands.forEach(command => host.receive(command));
    const isOver = () => reports.some(report => report.kind === "exited" || report.kind === "failed");
    for (let slices = 0; slices < maxSlices && !isOver() && host.advance() !== undefined; slices++) {
        host.receive({ kind: "outputHeard" });
    }
    const failure = reports.find(report => report.kind === "failed");
    if (failure) {
        throw new Error(failure.message);
    }
    return reports.splice(0);
}

/**
 * Gives what running the program has read, and what it has printed.
 * @param {Host} compiler
 * @param {string[]} paths Of its sources.
 * @param {File[]} files Those of its working directory.
 */
async function compileAndRun(compiler, paths, maxSlices = MAX_SLICES, files = []) {
    const sources = paths.map(path => ({ path: path.replace(/.*\//, ""), bytes: readFileSync(path) }));
    const result = perform(compiler, [{ kind: "compile", sources, classes: [], options: [], keepsNames: true }]).at(-1);
    if (result?.kind !== "compiled" || !result.succeeded) {
        throw new Error(`${paths} did not compile: ${result?.kind === "compiled" ? result.diagnostics : ""}`);
    }
    const host = await newHost([library]);
    const heard = perform(host, [
        { kind: "startStandby", options: [], jars: [], isRecorded: false },
        { kind: "run", compiled: result.classes, classes: [], files, mainClass: undefined, args: ["/tmp"], observe: false },
        { kind: "input", bytes: new TextEncoder().encode("5 bob\nmore\n") },
        { kind: "endInput" },
    ], maxSlices);
    const pieces = heard.flatMap(report => report.kind === "output" ? report.pieces : []);
    const hasSucceeded = heard.some(report => report.kind === "exited" && report.code === 0);
    return { reads: host.reads(), printed: pieces.map(piece => piece.text).join(""), hasSucceeded };
}

/** @param {string} folder */
const below = folder => readdirSync(folder).sort().map(name => `${folder}/${name}`);

const libraryHost = await newHost([]);
const library = libraryHost.rehearse();
const javacHost = await newHost([library]);
const javac = javacHost.rehearse();
writeFileSync(`${work}/library.bin`, library);
writeFileSync(`${work}/javac.bin`, javac);

const compiler = await newHost([library, javac]);
perform(compiler, [{ kind: "startCompiler" }]);
const samples = `${repository}/web/site/rehearsal`;
/** @param {string} name Of a sample that ends by itself. */
const runSample = async name => (await compileAndRun(compiler, [`${samples}/${name}.java`], Infinity)).reads;
const groups = [[...await runSample("Hello"), ...await runSample("CompactHello")], compiler.reads()];
// A visitor fetches whole bundles, so what one kind of program reads should lie together.
for (const name of STUDENT_PROGRAMS) {
    const reads = await runSample(name);
    groups.push(compiler.reads(), reads);
}
const tour = await compileAndRun(compiler, [`${repository}/vm/jdk/java/rehearsal/Tour.java`], Infinity);
groups.push(compiler.reads(), tour.reads);
const examples = below(`${repository}/web/examples`).filter(path => statSync(path).isDirectory());
const ordinary = [];
// The assembler is no part of an ordinary program.
for (const paths of examples.map(below).filter(paths => !paths.some(path => path.endsWith(".j")))) {
    ordinary.push(...(await compileAndRun(compiler, paths.filter(path => path.endsWith(".java")))).reads);
}
groups.push(ordinary, compiler.reads(), libraryHost.reads(), javacHost.reads(), await runSample("Everyday"));
writeFileSync(`${work}/reads.json`, JSON.stringify(groups));

/** @type {(root: string, path: string) => File[]} */
const filesBelow = (root, path) => statSync(`${root}/${path}`).isDirectory()
    ? readdirSync(`${root}/${path}`).flatMap(name => filesBelow(root, `${path}/${name}`))
    : [{ path, bytes: readFileSync(`${root}/${path}`) }];
const ownClasses = filesBelow(`${repository}/vm/jdk/java/classes`, "siphon");
const types = await compileAndRun(compiler, [`${samples}/ListTypes.java`], Infinity, ownClasses);
if (!types.hasSucceeded) {
    throw new Error(`The types could not be listed:\n${types.printed}`);
}
writeFileSync(`${work}/types.txt`, types.printed);
