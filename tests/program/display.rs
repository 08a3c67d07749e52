//! An X server of a test's own, its input, and what it shows.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::{Folder, Running, wait_until};

pub struct Display {
    name: String,
    size: (usize, usize),
    _server: Running,
}

impl Display {
    pub fn start(width: usize, height: usize) -> Self {
        let mut xvfb = Command::new("sh");
        xvfb.args([
            "-c",
            &format!("exec Xvfb -displayfd 1 -noreset -nolisten tcp -screen 0 {width}x{height}x24 2>/dev/null"),
        ]);
        let mut server = Running::start(xvfb);
        Self { name: format!(":{}", server.wait_for("")), size: (width, height), _server: server }
    }

    /// In a window that fills it.
    pub fn open(&self, folder: &Folder, line: &str) -> Running {
        self.show(folder, folder.command(line))
    }

    /// Starts a program that takes `--size`.
    pub fn show(&self, folder: &Folder, mut command: Command) -> Running {
        command.args(["--size", &format!("{}x{}", self.size.0, self.size.1)]);
        self.start_program(folder, command)
    }

    pub fn start_program(&self, folder: &Folder, mut command: Command) -> Running {
        command.env("DISPLAY", &self.name).env("XDG_DATA_HOME", folder.path("../data"));
        Running::start(command)
    }

    pub fn play(&self, folder: &Folder, flags: &str) -> Running {
        self.open(folder, &format!("run game {flags}"))
    }

    pub fn output(&self, program: &str, arguments: &str) -> Vec<u8> {
        let output = Command::new(program).args(arguments.split(' ')).env("DISPLAY", &self.name).output().unwrap();
        assert!(output.status.success(), "{program} {arguments}");
        output.stdout
    }

    /// Types a line with no spaces, and Enter.
    pub fn enter(&self, text: &str) {
        self.output("xdotool", &format!("type {text}"));
        self.output("xdotool", "key Return");
    }

    /// An X window dump ends with its pixels, as blue, green, red and a spare byte.
    #[track_caller]
    pub fn wait_for_pixel(&self, (x, y): (usize, usize), is_right: impl Fn([u8; 3]) -> bool) {
        let (width, height) = self.size;
        wait_until(|| {
            let dump = self.output("xwd", "-root -silent");
            let pixel = &dump[dump.len() - 4 * width * height + 4 * (y * width + x)..];
            is_right([pixel[2], pixel[1], pixel[0]])
        });
    }
}
