// The playground's form. It passes text to the engine and shows the replies; it computes nothing.
// Names reach the page only as text nodes, or inside HTML that the library has escaped.
const $ = (id) => document.getElementById(id);
const inputs = (id) => [...$(id).querySelectorAll("input")];
const first = JSON.parse($("first-state").textContent);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// The engine takes one request at a time. Of those that wait, only the newest of each topic counts.

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const waiting = new Map();
let running = null;

function ask(topic, action, args, show) {
  waiting.set(topic, { topic, action, args, show });
  $(topic).ariaBusy = "true";
  if (!running) sendNext();
}

function sendNext() {
  [running] = waiting.values();
  if (!running) return;
  waiting.delete(running.topic);
  worker.postMessage({ action: running.action, args: running.args });
}

function setStatus(state, text) {
  $("lab").dataset.state = state;
  $("status").textContent = text;
}

worker.onerror = () => setStatus("failed", "The engine did not load. Reload the page to try again.");
worker.onmessage = ({ data: { reply, failure } }) => {
  if (failure) {
    setStatus("failed", `The engine stopped, so results may be out of date: ${failure}`);
  } else if (!waiting.has(running.topic)) {
    running.show(reply);
    $(running.topic).ariaBusy = "false";
    setStatus("ready", "The engine is running in your browser.");
  }
  sendNext();
};

// Fields

function field(id) {
  const input = make("input", { id, type: "text", autocomplete: "off", spellcheck: false });
  input.setAttribute("aria-describedby", `${id}-error`);
  const error = make("span", { id: `${id}-error`, className: "error", role: "alert" });
  return make("div", { className: "field" }, make("label", { htmlFor: id }), input, error);
}

// Existing fields are kept, so that the one being typed in keeps the focus.
function setFields(container, prefix, labels) {
  if (container.children.length !== labels.length) {
    container.replaceChildren(...labels.map((_, i) => field(`${prefix}-${i}`)));
  }
  labels.forEach((label, i) => (container.children[i].firstChild.textContent = label));
}

function showReply(section, { errors, panels }) {
  for (const note of $(section).querySelectorAll(".error")) {
    const id = note.id.replace(/-error$/, "");
    note.textContent = errors[id] ?? "";
    if ($(id).matches("input")) $(id).ariaInvalid = String(id in errors);
  }
  for (const panel of $(section).querySelectorAll(".panel")) {
    panel.innerHTML = panels[panel.id] ?? "";
  }
}

// The game

const readForm = () => ({
  players: inputs("players").map((input) => input.value),
  values: inputs("values").map((input) => input.value),
  cost: $("cost").checked,
  method: $("method").value,
});

function linkTo({ players, values, cost, method }) {
  const query = new URLSearchParams([
    ...players.map((name) => ["player", name]),
    ...values.map((value) => ["v", value]),
    ...(cost ? [["cost", "1"]] : []),
    ["method", method],
  ]);
  return new URL(`?${query}`, location).href;
}

function showGame(reply) {
  const { players } = reply.form;
  setFields($("players"), "player", players.map((_, i) => `Player ${i + 1}`));
  setFields($("values"), "value", reply.coalitions);
  setFields($("answers"), "answer", players);
  $("orders").hidden = reply.orders.length === 0;
  if ($("marginals").children.length !== reply.orders.length) {
    const row = () => make("fieldset", {}, make("legend"), make("div", { className: "fields" }));
    $("marginals").replaceChildren(...reply.orders.map(row));
  }
  reply.orders.forEach((order, k) => {
    const [legend, fields] = $("marginals").children[k].children;
    legend.textContent = order;
    setFields(fields, `marginal-${k}`, players.map((name) => `${name} adds`));
  });
  $("link").value = linkTo(reply.form);
  showReply("game", reply);
}

function fillGame(reply) {
  const { players, values, cost, method } = reply.form;
  showGame(reply);
  inputs("players").forEach((input, i) => (input.value = players[i]));
  inputs("values").forEach((input, i) => (input.value = values[i]));
  $("size").value = players.length;
  $("cost").checked = cost;
  $("method").value = method;
  $("entries").disabled = false;
}

function changeGame(action, args, show) {
  clearMarking();
  ask("game", action, args, (reply) => {
    show(reply);
    history.replaceState(null, "", $("link").value);
  });
}

// The fields are about to be replaced, so anything typed into them meanwhile would be lost.
function replaceGame(action, ...args) {
  $("entries").disabled = true;
  $("answer").reset();
  replacing = (method) => replaceGame(action, { ...args[0], method }, ...args.slice(1));
  changeGame(action, args, fillGame);
}
let replacing = null;

$("entries").oninput = () => {
  $("preset").value = "";
  changeGame("solve", [readForm()], showGame);
};
$("method").onchange = () => {
  if ($("entries").disabled) replacing($("method").value);
  else changeGame("solve", [readForm()], showGame);
};
$("size").onchange = () => {
  $("preset").value = "";
  replaceGame("resize", readForm(), Number($("size").value));
};
$("preset").onchange = () =>
  replaceGame("solve", { ...first.presets[$("preset").value], method: $("method").value });
$("link").onfocus = () => $("link").select();

// Marking

const clearMarking = () => showReply("answer", { errors: {}, panels: {} });

$("answer").oninput = clearMarking;
$("answer").onsubmit = (event) => {
  event.preventDefault();
  const request = () => [readForm(), Object.fromEntries(inputs("answer").map((i) => [i.id, i.value]))];
  const sent = request();
  ask("answer", "mark", sent, (reply) => {
    if (JSON.stringify(sent) === JSON.stringify(request())) showReply("answer", reply);
  });
};

// The interaction

function showInteraction(reply) {
  const chart = $("chart");
  chart.style.setProperty("--mean", reply.mean);
  chart.replaceChildren(
    ...reply.trips.flatMap(([label, effect]) => {
      const track = make("div", { className: "track" }, make("span", { className: "dot" }));
      track.style.setProperty("--effect", effect);
      return [make("span", {}, label), track];
    }),
    make("span"),
    make("div", { className: "caption" }, make("span", {}, `global mean: ${reply.mean} min`)),
  );
  showReply("interaction", reply);
}

$("strength").oninput = () => {
  $("strength-shown").value = $("strength").value;
  ask("interaction", "interact", [$("strength").value], showInteraction);
};

// The first state, and then the game of the link if there is one

$("preset").append(...Object.keys(first.presets).map((name) => new Option(name, name)));
fillGame(first.game);
showInteraction(first.interaction);

const query = new URLSearchParams(location.search);
if (query.has("player") || query.has("v")) {
  setStatus("loading", "Loading the engine (about 25 MB). The game of your link will replace this example.");
  $("preset").value = "";
  replaceGame("load", {
    players: query.getAll("player"),
    values: query.getAll("v"),
    cost: query.has("cost"),
    method: query.get("method") ?? first.game.form.method,
  });
} else {
  $("preset").selectedIndex = 1;
}
$("strength").oninput(); // its reply also says that the engine is ready
