// The messages of web/protocol, as far as JavaScript looks into them.

export interface File {
    path: string;
    bytes: Uint8Array;
}

export interface Compilation {
    sources: File[];
    classes: File[];
    options: string[];
}

export interface Launch {
    compiled: File[];
    classes: File[];
    mainClass: string | undefined;
    args: string[];
    observe: boolean;
}

export type Command =
    | { kind: "startCompiler" }
    | ({ kind: "compile" } & Compilation)
    | { kind: "startStandby"; options: string[]; jars: string[] }
    | ({ kind: "run" } & Launch)
    | { kind: "input"; bytes: Uint8Array }
    | { kind: "endInput" | "outputHeard" };

export interface Compiled {
    kind: "compiled";
    succeeded: boolean;
    diagnostics: string;
    classes: File[];
}

export type Report =
    | { kind: "downloading"; loaded: number; total: number }
    | { kind: "compiling" | "started" | "activity" }
    | Compiled
    | { kind: "output"; pieces: { stream: "stdout" | "stderr"; text: string }[] }
    | { kind: "exited"; code: number }
    | { kind: "failed"; message: string };

/** The first message to a Worker, which worker.js reads itself. */
export interface Setup {
    kind: "setup";
    module: WebAssembly.Module;
    jdk: object;
    /** The address of the folder of chunks. */
    chunkFolder: string;
    bundles: Uint8Array[];
}

/** A file with parts of the class library that are sure to be read, and its size in bytes. */
export interface Bundle {
    path: string;
    size: number;
}

/** manifest.json, which `siphon-site build` writes. */
export interface Manifest {
    engineSize: number;
    chunkFolder: string;
    jdk: object;
    boot: Bundle;
    javac: Bundle;
}
