// Runs shapgame in Pyodide, off the page's thread. Each request gets one reply, in order.
import { loadPyodide } from "./pyodide/pyodide.mjs";

const here = (path) => new URL(path, import.meta.url).href;

async function start() {
  const engine = await (await fetch(here("engine.json"), { cache: "no-cache" })).json();
  const pyodide = await loadPyodide({ packageBaseUrl: here("pyodide/") });
  await pyodide.loadPackage(engine.wheels.map(here), { messageCallback() {} });
  pyodide.runPython(engine.source);
  return pyodide.globals.get("respond");
}

const started = start();

onmessage = async ({ data: { action, args } }) => {
  try {
    const respond = await started;
    postMessage({ reply: JSON.parse(respond(action, JSON.stringify(args))) });
  } catch (error) {
    postMessage({ failure: String(error).trim().split("\n").at(-1) });
  }
};
