// Checks that three.js, in headless Chromium, draws our GLB files as `meshkiln preview` does.
// usage: node compare.cjs MESHKILN [FOLDER]     FOLDER, if given, keeps the pictures.
const { execFileSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const { createServer } = require("node:http");
const { tmpdir } = require("node:os");
const path = require("node:path");
const { chromium } = require("playwright-core");
const { PNG } = require("pngjs");

const SIZE = { width: 1024, height: 768 };
const BACKGROUND = Buffer.from([0x30, 0x32, 0x36]);

// In sRGB codes of 255. A right picture differs by up to 1.0, mostly at edges, which the two renderers
// sample differently; the mildest fault below differs by 12.7. Twice the former allows for another Chromium.
const MOST_DIFFERENCE = 2;

// A case with a fault must exceed the limit.
const CASES = [
  { preset: "alpine" },
  { preset: "lowpoly" },
  { preset: "alpine", fault: "flipped texture" },
  { preset: "alpine", fault: "linear texture" },
  { preset: "alpine", fault: "mirrored normals" },
];

function launchChromium() {
  const executablePath = process.env.PATH.split(path.delimiter)
    .map((folder) => path.resolve(folder, "chromium"))
    .find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error("chromium is not on PATH; ./dev test-viewer installs it");
  return chromium.launch({
    executablePath,
    // Playwright passes --no-sandbox unless told otherwise, and only root needs it.
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--disable-sync"],
  });
}

// Serves /page/, /three/ and /models/ on a free loopback port.
async function serve(models) {
  const roots = { page: __dirname, three: path.resolve(require.resolve("three"), "../.."), models };
  const types = { ".html": "text/html", ".js": "text/javascript" };
  const server = createServer((request, response) => {
    const [, root, ...rest] = path.posix.normalize(request.url).split("/");
    if (!Object.hasOwn(roots, root)) return response.writeHead(404).end();
    fs.readFile(path.join(roots[root], ...rest), (error, bytes) => {
      const type = types[path.extname(request.url)] ?? "application/octet-stream";
      response.writeHead(error ? 404 : 200, { "Content-Type": type }).end(bytes);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

// The mean absolute difference of a channel. Background in both pictures is left out: it would dilute it.
function meanDifference(...files) {
  const [ours, theirs] = files.map((file) => PNG.sync.read(fs.readFileSync(file)).data);
  let sum = 0;
  let count = 0;
  for (let at = 0; at < ours.length; at += 4) {
    if ([ours, theirs].every((pixels) => BACKGROUND.equals(pixels.subarray(at, at + 3)))) continue;
    for (let i = at; i < at + 3; ++i, ++count) sum += Math.abs(ours[i] - theirs[i]);
  }
  return sum / count;
}

async function passes({ preset, fault }, binary, folder, page) {
  const name = fault ? `${preset}, ${fault}` : preset;
  const model = path.join(folder, `${preset}.glb`);
  const ours = path.join(folder, `${preset} by meshkiln.png`);
  const theirs = path.join(folder, `${name} by three.png`);
  execFileSync(binary, ["terrain", path.join(__dirname, `../../presets/${preset}.json`), "-q", "-o", model]);
  execFileSync(binary, ["preview", model, "--size", `${SIZE.width},${SIZE.height}`, "-q", "-o", ours]);
  const job = { url: `/models/${preset}.glb`, fault, ...SIZE };
  fs.writeFileSync(theirs, await page.evaluate((job) => window.draw(job), job), "base64");
  const difference = meanDifference(ours, theirs);
  const passed = fault ? difference > MOST_DIFFERENCE : difference <= MOST_DIFFERENCE;
  const wanted = `${fault ? "over" : "at most"} ${MOST_DIFFERENCE}`;
  console.log(`${passed ? "ok  " : "FAIL"} ${name}: differs by ${difference.toFixed(2)}, wanted ${wanted}`);
  return passed;
}

async function compareAll(binary, folder) {
  const server = await serve(folder);
  let browser;
  try {
    browser = await launchChromium();
    const page = await browser.newPage();
    page.on("pageerror", console.error);
    await page.goto(`http://127.0.0.1:${server.address().port}/page/page.html`);
    for (const one of CASES) if (!(await passes(one, binary, folder, page))) process.exitCode = 1;
  } finally {
    await browser?.close();
    server.close();
  }
}

async function main(binary, keptFolder) {
  if (!binary) throw new Error("usage: node compare.cjs MESHKILN [FOLDER]");
  const folder = keptFolder ?? fs.mkdtempSync(path.join(tmpdir(), "meshkiln-viewer-"));
  try {
    await compareAll(binary, folder);
  } finally {
    if (!keptFolder) fs.rmSync(folder, { recursive: true });
  }
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
