// The messages of web/protocol, as far as JavaScript looks into them.

import type { Breakpoint, Move } from "./turns.js";

export interface File {
    path: string;
    bytes: Uint8Array;
}

export interface Compilation {
    sources: File[];
    classes: File[];
    options: string[];
    keepsNames: boolean;
}

export interface Launch {
    compiled: File[];
    classes: File[];
    files: File[];
    mainClass: string | undefined;
    args: string[];
    observe: boolean;
}

export type Command =
    | { kind: "startCompiler"; isRoomy?: boolean }
    | ({ kind: "compile" } & Compilation)
    | { kind: "startAssistant" }
    | { kind: "ask"; program: Compilation; question: string[] }
    | { kind: "startStandby"; options: string[]; jars: string[]; isRecorded: boolean }
    | ({ kind: "run" } & Launch)
    | { kind: "input"; bytes: Uint8Array }
    | { kind: "move"; to: Move; focus: object }
    | { kind: "inspect"; focus: object }
    | { kind: "setBreakpoints"; breakpoints: Breakpoint[] }
    | { kind: "endInput" | "outputHeard" };

export interface Compiled {
    kind: "compiled";
    succeeded: boolean;
    diagnostics: string;
    classes: File[];
}

export type Report =
    | { kind: "downloading"; loaded: number; total: number }
    | { kind: "compiling" | "started" | "activity" | "snapshot" }
    | { kind: "writtenFiles" | "writtenFilesAtPause" }
    | { kind: "seeking"; share: number }
    | { kind: "events"; lines: string }
    | Compiled
    | { kind: "answered"; json: string }
    | { kind: "output"; pieces: { stream: "stdout" | "stderr"; text: string }[] }
    | { kind: "step"; number: number; activity: string }
    | { kind: "exited"; code: number }
    | { kind: "failed"; message: string };

/** The first message to a Worker, which worker.js reads itself. */
export interface Setup {
    kind: "setup";
    module: WebAssembly.Module;
    jdk: object;
    /** The addresses of the files that are fetched on demand, by their kind. */
    folders: Record<string, string>;
    /** Of the boot image. The first is for every VM, and the second for the compiler's. */
    layers: Uint8Array[];
    /** Those that are downloaded ahead. */
    bundles: Uint8Array[];
}

/** A bundle as the host has sent it. A Worker tells the page of it, and the page tells the other Workers. */
export interface Fetched {
    kind: "fetched";
    url: string;
    bytes: Uint8Array;
}

/** A file in the zlib format, and its size in bytes. */
export interface Download {
    path: string;
    size: number;
}

/** manifest.json, which `siphon-site build` writes. */
export interface Manifest {
    engine: Download;
    jdk: object;
    folders: Setup["folders"];
    layers: Download[];
    bundles: Download[];
}
