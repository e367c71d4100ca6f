// What debugger.js and web/engine/src/debugger.rs say to each other.

import type { Report } from "./protocol.js";

export interface Moment {
    beat: number;
    step: number;
}

export interface Breakpoint {
    file: string;
    line: number;
    condition: string;
    hitCount: number;
}

/** `Goal` in vm/inspect/src/debugger/goal.rs. */
export interface Goal {
    test: string | { event: number } | { next: string };
    from: Moment;
    until?: Moment;
    origin?: object;
    breakpoints?: [string, number][];
    entersLibrary?: boolean;
}

export type Move =
    | { kind: "continue" | "pause" | "out" }
    | { kind: "into" | "over" | "back"; of: "line" | "bytecode" }
    | { kind: "next"; of: string }
    | { kind: "event"; of: number }
    | { kind: "moment"; of: Moment };

export type Standing = "running" | "ended" | { paused: { moment: Moment; cause?: string } };

/** How the VM stands after it has run to the end of a turn, or to a pause in one. */
export interface Turn {
    /** How many turns have ended. */
    number: number;
    moment: Moment;
    /** The number of the latest event. */
    events: number;
    pause?: { isSpoiled: boolean; spot?: object; cause?: string };
    latestMatch?: Moment;
    exitCode?: number;
    /** Whether no thread can run. */
    isIdle: boolean;
    /** If so, the milliseconds until one wakes by itself. */
    sleep?: number;
    wantsInput: boolean;
    output: ["stdout" | "stderr", Uint8Array][];
    reports: Report[];
}
