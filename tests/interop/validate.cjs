// Runs the Khronos validator on each argument. Prints its errors and warnings, and fails on any.
const { readFile } = require("node:fs/promises");
const { dirname, resolve } = require("node:path");
const { validateBytes } = require("gltf-validator");

const WARNING = 1;

async function complaintsAbout(file) {
  const { issues } = await validateBytes(await readFile(file), {
    externalResourceFunction: (uri) => readFile(resolve(dirname(file), decodeURIComponent(uri))),
  });
  return issues.messages
    .filter(({ severity }) => severity <= WARNING)
    .map(({ pointer, message }) => `${file} ${pointer}: ${message}`);
}

async function main() {
  const complaints = [];
  for (const file of process.argv.slice(2)) complaints.push(...(await complaintsAbout(file)));
  console.log(complaints.join("\n"));
  process.exitCode = complaints.length > 0 ? 1 : 0;
}

main();
