// HEIGHTS WIDTH ERROR COUNT: meshes a file of 32-bit floats with delatin, and writes how many triangles that took.
const { readFile, writeFile } = require("node:fs/promises");
const { pathToFileURL } = require("node:url");

async function main([heightsPath, width, error, countPath]) {
  // delatin is an ES module, and import() does not search NODE_PATH.
  const Delatin = (await import(pathToFileURL(require.resolve("delatin")))).default;
  const { buffer, byteOffset, length } = await readFile(heightsPath);
  const heights = new Float32Array(buffer, byteOffset, length / Float32Array.BYTES_PER_ELEMENT);
  const mesh = new Delatin(heights, Number(width), heights.length / Number(width));
  mesh.run(Number(error));
  await writeFile(countPath, String(mesh.triangles.length / 3));
}

main(process.argv.slice(2));
