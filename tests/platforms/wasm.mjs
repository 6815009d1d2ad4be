// Runs the `main` of a WebAssembly module, and exits with its status.

import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const main = /** @type {(count: number, values: number) => number} */ (instance.exports.main);
process.exitCode = main(0, 0);
