//! Packs in temporary folders, and running the program on them.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use orrery_content::{Content, LoadRequest};
use send_ctrlc::{Interruptible, InterruptibleChild, InterruptibleCommand};

/// Only a hang is this slow.
pub const PATIENCE: Duration = Duration::from_secs(60);

#[cfg(unix)]
#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < PATIENCE, "it never came about");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A temporary folder with the pack `game` in it, which the program is run from.
pub struct Folder(tempfile::TempDir);

impl Folder {
    /// Paths are within `game`.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("pack.toml", "name = \"game\"\n");
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    /// A scene with one object, which has the behaviour `main`.
    pub fn with_script(script: &str) -> Self {
        Self::with(&[("scenes/main.toml", "[objects.thing]\nbehaviours.main = {}\n"), ("behaviours/main.lua", script)])
    }

    pub fn path(&self, in_game: &str) -> PathBuf {
        self.0.path().join("game").join(in_game)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.0.path().join("game")).unwrap();
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        command(self.0.path(), line)
    }

    pub fn orrery(&self, line: &str) -> Ran {
        Ran::from(self.command(line))
    }

    /// Runs the program after some shell commands, such as `ulimit`.
    #[cfg(unix)]
    pub fn orrery_after(&self, setup: &str, line: &str) -> Ran {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("{setup}; exec \"$0\" {line}"), env!("CARGO_BIN_EXE_orrery")])
            .current_dir(self.0.path());
        Ran::from(shell)
    }

    /// Runs it as on a disk that is full once a file has 512 bytes.
    #[cfg(unix)]
    pub fn orrery_on_a_full_disk(&self, line: &str) -> Ran {
        self.orrery_after("trap '' XFSZ; ulimit -f 1", line)
    }

    /// Runs the game flat out.
    pub fn play(&self, ticks: u32) -> Ran {
        self.orrery(&format!("run game --headless --ticks {ticks}"))
    }

    pub fn stats(&self, flags: &str) -> serde_json::Value {
        self.orrery(&format!("run game --headless --stats game/stats.json {flags}")).succeeds();
        serde_json::from_slice(&fs::read(self.path("stats.json")).unwrap()).unwrap()
    }
}

/// With no display, unless the caller sets one.
pub fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_orrery"));
    command.current_dir(folder).args(line.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.env_remove("CI");
    command
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl From<Command> for Ran {
    fn from(mut command: Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code().unwrap(), out: text(&output.stdout), err: text(&output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.ends_with(0, &[])
    }

    /// Each of `phrases` must be on standard error.
    #[track_caller]
    pub fn ends_with(self, status: i32, phrases: &[&str]) -> Self {
        let is_right = self.status == status && phrases.iter().all(|phrase| self.err.contains(phrase));
        assert!(is_right, "wanted status {status} and {phrases:?}, got {}:\n{}\n{}", self.status, self.out, self.err);
        self
    }
}

/// A process that is ended with the test.
pub struct Running {
    pub child: InterruptibleChild,
    /// Of standard output and standard error together.
    lines: Receiver<String>,
    pub seen: Vec<String>,
}

impl Running {
    pub fn start(mut command: Command) -> Self {
        let spawned = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn_interruptible();
        let mut child =
            spawned.unwrap_or_else(|error| panic!("{command:?}: {error}; tools/test installs what the tests need"));
        let (sender, lines) = mpsc::channel();
        let pipes: [Box<dyn Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        for pipe in pipes {
            let sender = sender.clone();
            std::thread::spawn(move || {
                BufReader::new(pipe).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
            });
        }
        Self { child, lines, seen: Vec::new() }
    }

    /// The next line that holds `phrase`.
    #[track_caller]
    pub fn wait_for(&mut self, phrase: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        while let Some(line) =
            deadline.checked_duration_since(Instant::now()).and_then(|left| self.lines.recv_timeout(left).ok())
        {
            self.seen.push(line.clone());
            if line.contains(phrase) {
                return line;
            }
        }
        panic!("never saw {phrase:?}; the last lines were {:#?}", &self.seen[self.seen.len().saturating_sub(20)..]);
    }

    pub fn has_said(&self, phrase: &str) -> bool {
        self.seen.iter().any(|line| line.contains(phrase))
    }

    #[cfg(target_os = "linux")]
    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh").args(["-c", &format!("kill -{name} {}", self.child.id())]).status().unwrap().success()
        );
    }

    /// Asks it to end, as Ctrl-C does, and returns its status.
    pub fn interrupt(&mut self) -> i32 {
        // Windows can send one process only Ctrl-Break, which the program takes as Ctrl-C.
        if cfg!(windows) { self.child.terminate() } else { self.child.interrupt() }.unwrap();
        self.seen.extend(self.lines.iter());
        self.child.wait().unwrap().code().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// The folder of a small game that holds every kind of thing that a snapshot must.
pub fn vault() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/format-1/vault")
}

/// Opens a pack in this process, with the mods in its folder and the checkout's `std`.
pub fn open(pack: &Path) -> Content {
    let std = Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/std");
    LoadRequest { pack: pack.into(), mods: vec![std], with_mods_folder: true, ..LoadRequest::default() }.open().unwrap()
}
