// Starts `orrery debug` for VS Code, which does all the rest by the Debug Adapter Protocol.

const vscode = require("vscode");

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("orrery", {
      createDebugAdapterDescriptor(session) {
        const program = vscode.workspace.getConfiguration("orrery").get("program", "orrery");
        return new vscode.DebugAdapterExecutable(program, ["debug"], { cwd: session.workspaceFolder?.uri.fsPath });
      },
    }),
    // With no launch.json, the folder that is open is played.
    vscode.debug.registerDebugConfigurationProvider("orrery", {
      resolveDebugConfiguration: (_folder, settings) =>
        settings.type ? settings : { type: "orrery", request: "launch", name: "Play", pack: "${workspaceFolder}" },
    }),
  );
};
