// Games in temporary folders, and a client of `orrery debug`. `tools/test-debugger` sets ORRERY to the program.

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

/** Only a hang is this slow, in milliseconds. */
const PATIENCE = 60_000;

/** A game whose one object has the behaviour `main`, and the editor that debugs it. */
class Editor extends DebugClient {
  output = "";

  constructor(test, files) {
    super("", "", "orrery");
    this.defaultTimeout = PATIENCE;
    this.folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "orrery-debug-")));
    this.write({ "pack.toml": 'name = "game"', "scenes/main.toml": "objects.ship.behaviours.main = {}", ...files });
    const adapter = spawn(process.env.ORRERY, ["debug"], { stdio: ["pipe", "pipe", "inherit"] });
    this.connect(adapter.stdout, adapter.stdin);
    this.on("output", (event) => (this.output += event.body.output));
    this.ended = new Promise((resolve) => adapter.on("exit", resolve));
    test.after(() => {
      adapter.kill();
      fs.rmSync(this.folder, { recursive: true });
    });
  }

  write(files) {
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(this.folder, name)), { recursive: true });
      fs.writeFileSync(path.join(this.folder, name), text);
    }
  }

  async breakAt(breakpoints, file = "behaviours/main.lua") {
    const source = { path: path.join(this.folder, file) };
    const wanted = breakpoints.map((it) => (typeof it === "number" ? { line: it } : it));
    return (await this.setBreakpointsRequest({ source, breakpoints: wanted })).body.breakpoints;
  }

  /** Does all but start the game, which `configurationDoneRequest` then does. */
  async prepare(settings, breakpoints = [], file = undefined) {
    await Promise.all([this.waitForEvent("initialized"), this.initializeRequest()]);
    await this.launchRequest({ pack: this.folder, headless: true, ...settings });
    return this.breakAt(breakpoints, file);
  }

  /** Sends a request, such as `next`, and returns why and where the game then stops, as "step main.lua:3". */
  async go(command) {
    const [event] = await Promise.all([this.waitForEvent("stopped"), this.send(command, { threadId: 1 })]);
    this.frames = (await this.stackTraceRequest({ threadId: 1 })).body.stackFrames;
    const [top] = this.frames;
    return top ? `${event.body.reason} ${top.source.name}:${top.line}` : event.body.reason;
  }

  /** Sends a request, and returns the status that the game then ends with. */
  async finish(command = "continue") {
    const events = ["exited", "terminated"].map((name) => this.waitForEvent(name));
    const [exited] = await Promise.all([...events, this.send(command, { threadId: 1 })]);
    return exited.body.exitCode;
  }

  async value(expression, frame = 0, context = "watch") {
    return (await this.evaluateRequest({ expression, frameId: this.frames[frame]?.id, context })).body.result;
  }

  async rows(variablesReference) {
    const { variables } = (await this.variablesRequest({ variablesReference })).body;
    return Object.fromEntries(variables.map((row) => [row.name, row]));
  }

  async scope(name, frame = 0) {
    const { scopes } = (await this.scopesRequest({ frameId: this.frames[frame].id })).body;
    return scopes.find((scope) => scope.name === name).variablesReference;
  }
}

module.exports = { Editor };
