// What wasm-bindgen makes of web/engine/src/lib.rs.

import type { Command } from "./protocol.js";

export function initSync(options: { module: WebAssembly.Module }): unknown;

export class Host {
    constructor(jdk: object, fetchChunk: (number: number) => Uint8Array);
    receive(command: Command): void;
    advance(): number | undefined;
}
