// HEIGHTS SIDE OUT: makes a square grid from a file of 32-bit floats, and writes it with three.js's exporter.
const { readFile, writeFile } = require("node:fs/promises");
const { pathToFileURL } = require("node:url");

// GLTFExporter expects a browser's.
globalThis.FileReader = class {
  async readAsArrayBuffer(blob) {
    this.result = await blob.arrayBuffer();
    this.onloadend();
  }
};

const addon = (name) => import(pathToFileURL(require.resolve(`three/addons/exporters/${name}.js`)));

async function main([heightsPath, side, out]) {
  const { Mesh, MeshStandardMaterial, PlaneGeometry } = require("three");
  const { buffer, byteOffset } = await readFile(heightsPath);
  const grid = new PlaneGeometry(side - 1, side - 1, side - 1, side - 1).rotateX(-Math.PI / 2);
  new Float32Array(buffer, byteOffset, side * side).forEach((height, i) => grid.attributes.position.setY(i, 30 * height));
  grid.computeVertexNormals();
  const mesh = new Mesh(grid, new MeshStandardMaterial());
  if (out.endsWith(".obj")) return writeFile(out, new (await addon("OBJExporter")).OBJExporter().parse(mesh));
  const exporter = new (await addon("GLTFExporter")).GLTFExporter();
  return writeFile(out, Buffer.from(await exporter.parseAsync(mesh, { binary: true })));
}

main(process.argv.slice(2));
