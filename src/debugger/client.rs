//! The editor at the other end: answering its requests, and telling it what the game does.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use orrery_api::debugging::{Debugger, Frontend, Resume, Stop, StopReason, Variable};
use orrery_api::host::Console;
use orrery_content::{Content, Diagnostic, Result};
use serde_json::{Value, json};

use super::launch::Launch;
use super::sources::Sources;
use super::wire::{Request, Wire};
use crate::window::{SteeredWindow, WindowMode};

/// A game's scripts and tasks take turns, and so are shown as one thread.
const THREAD: u64 = 1;

pub struct Client {
    pub wire: Wire,
    pub debugger: RefCell<Weak<Debugger>>,
    pub window: RefCell<Option<SteeredWindow>>,
    /// What the client has asked to be run, until that starts.
    pub launch: RefCell<Option<Launch>>,
    /// The packs as they were launched, which stand in for the game's until there is one.
    content: RefCell<Option<Rc<Content>>>,
    sources: RefCell<Sources>,
    pub is_configured: Cell<bool>,
    pub stops_at_errors: Cell<bool>,
    /// Whether the client has asked for the run to end, and whether it has gone too.
    pub wants_end: Cell<bool>,
    pub has_left: Cell<bool>,
    /// Whether the game is past going back in, because it is ending.
    pub is_ending: Cell<bool>,
}

fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsLogPoints": true,
        "supportsEvaluateForHovers": true,
        "supportsSetVariable": true,
        "supportsSetExpression": true,
        "supportsStepBack": true,
        "supportsExceptionInfoRequest": true,
        "supportsTerminateRequest": true,
        "exceptionBreakpointFilters": [{ "filter": "error", "label": "Script errors", "default": true }],
    })
}

fn resume_of(command: &str) -> Option<Resume> {
    Some(match command {
        "continue" => Resume::Continue,
        "next" => Resume::StepOver,
        "stepIn" => Resume::StepIn,
        "stepOut" => Resume::StepOut,
        "stepBack" => Resume::StepBack,
        "reverseContinue" => Resume::ReverseContinue,
        _ => return None,
    })
}

fn describe(Variable { name, value, kind, reference, path }: Variable) -> Value {
    let mut row =
        json!({ "name": name, "value": value, "result": value, "type": kind, "variablesReference": reference });
    path.into_iter().for_each(|path| row["evaluateName"] = path.into());
    row
}

impl Client {
    pub fn connect() -> Rc<Self> {
        let (debugger, window, launch, content, sources, is_configured, wants_end, has_left, is_ending) =
            Default::default();
        let (wire, stops_at_errors) = (Wire::open(), Cell::new(true));
        Rc::new(Self {
            wire,
            debugger,
            window,
            launch,
            content,
            sources,
            is_configured,
            stops_at_errors,
            wants_end,
            has_left,
            is_ending,
        })
    }

    /// Waits up to so long for a request, and answers it. Returns None if none came, and else how it has a game that has
    /// stopped go on, if it does.
    pub fn serve(&self, patience: Duration, stop: Option<&Stop>) -> Option<Option<Resume>> {
        match self.wire.requests.recv_timeout(patience) {
            Ok(request) => Some(self.answer(&request, stop)),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                self.end(true);
                None
            }
        }
    }

    pub fn end(&self, has_left: bool) {
        self.wants_end.set(true);
        self.has_left.update(|had| had || has_left);
        self.debugger.borrow().upgrade().inspect(|debugger| debugger.let_go());
    }

    pub fn show(&self, category: &str, text: &str) {
        self.wire.send_event("output", json!({ "category": category, "output": format!("{text}\n") }));
    }

    fn content(&self) -> Option<Rc<Content>> {
        self.debugger
            .borrow()
            .upgrade()
            .and_then(|debugger| debugger.content())
            .or_else(|| self.content.borrow().clone())
    }

    /// Brings the debugger up to date with what the client has set.
    pub fn configure(&self, debugger: &Debugger) {
        debugger.stops_at_errors.set(self.stops_at_errors.get());
        self.content().inspect(|content| self.sources.borrow_mut().place_breakpoints(debugger, content));
    }

    fn answer(&self, request: &Request, stop: Option<&Stop>) -> Option<Resume> {
        let (command, arguments) = (&*request.command, &request.arguments);
        let resume = resume_of(command);
        let outcome = match (resume, stop) {
            (Some(Resume::StepBack | Resume::ReverseContinue), _) if self.is_ending.get() => {
                Err(Diagnostic::error("the game is ending, and can no longer go back"))
            }
            (Some(_), Some(_)) | (Some(Resume::Continue), None) => Ok(json!({ "allThreadsContinued": true })),
            _ => self
                .answer_at_any_time(command, arguments)
                .unwrap_or_else(|| self.answer_at_stop(command, arguments, stop)),
        };
        let resume = resume.filter(|_| outcome.is_ok());
        self.wire.respond(request, outcome);
        if command == "initialize" {
            self.wire.send_event("initialized", json!({}));
        }
        resume
    }

    /// Returns None for a request that needs a game which has stopped.
    fn answer_at_any_time(&self, command: &str, arguments: &Value) -> Option<Result<Value>> {
        let mut answer = json!({});
        match command {
            "initialize" => {
                self.sources.borrow_mut().first_line = u32::from(arguments["linesStartAt1"] != false);
                answer = capabilities();
            }
            "launch" => {
                let start = |launch: Launch| {
                    self.window.replace(launch.open_window()?);
                    self.content.replace(Some(Rc::new(launch.content.clone())));
                    self.launch.replace(Some(launch));
                    Ok(answer)
                };
                return Some(Launch::read(arguments).and_then(start));
            }
            "setBreakpoints" => {
                answer["breakpoints"] =
                    self.sources.borrow_mut().set_breakpoints(self.content().as_deref(), arguments).into()
            }
            "setExceptionBreakpoints" => {
                self.stops_at_errors.set(arguments["filters"].as_array().is_some_and(|it| !it.is_empty()))
            }
            "configurationDone" => self.is_configured.set(true),
            "threads" => answer["threads"] = json!([{ "id": THREAD, "name": "game" }]),
            "pause" => drop(self.debugger.borrow().upgrade().inspect(|debugger| debugger.stop_soon(StopReason::Pause))),
            "source" => {
                let reference = arguments["sourceReference"].as_u64().unwrap_or(0) as usize;
                let source = self.content().and_then(|content| self.sources.borrow().referred_to(&content, reference));
                return Some(
                    source
                        .map(|it| json!({ "content": it.text }))
                        .ok_or_else(|| Diagnostic::error("that code is in no file")),
                );
            }
            "terminate" | "disconnect" => self.end(command == "disconnect"),
            _ => return None,
        }
        Some(Ok(answer))
    }

    fn answer_at_stop(&self, command: &str, arguments: &Value, stop: Option<&Stop>) -> Result<Value> {
        let stop = || stop.ok_or_else(|| Diagnostic::error("the game is running").help("pause it first"));
        let (number, text) = (
            |key: &str| arguments[key].as_u64().map(|it| it as usize),
            |key: &str| arguments[key].as_str().unwrap_or_default(),
        );
        // Frames are numbered from 1, since some clients take 0 for none.
        let (frame, reference) =
            (number("frameId").and_then(|id| id.checked_sub(1)), number("variablesReference").unwrap_or(0));
        Ok(match command {
            "stackTrace" => {
                let (frames, content, sources) = (stop()?.frames(), stop()?.content(), &mut *self.sources.borrow_mut());
                let wanted = frames.iter().enumerate().skip(number("startFrame").unwrap_or(0));
                let described = wanted.take(number("levels").filter(|&levels| levels > 0).unwrap_or(usize::MAX)).map(
                    |(index, it)| {
                        let (line, source) = (sources.line_for_client(it.line), sources.describe(&content, &it.label));
                        json!({ "id": index + 1, "name": it.name, "source": source, "line": line, "column": 1 })
                    },
                );
                json!({ "stackFrames": described.collect::<Value>(), "totalFrames": frames.len() })
            }
            "scopes" => {
                let scope =
                    |(name, reference)| json!({ "name": name, "variablesReference": reference, "expensive": false });
                json!({ "scopes": stop()?.scopes(frame.unwrap_or(0)).into_iter().map(scope).collect::<Value>() })
            }
            "variables" => {
                json!({ "variables": stop()?.variables(reference)?.into_iter().map(describe).collect::<Value>() })
            }
            "setVariable" => describe(stop()?.set_variable(reference, text("name"), text("value"))?),
            "setExpression" => describe(stop()?.assign(frame, text("expression"), text("value"))?),
            "evaluate" => {
                describe(stop()?.evaluate(frame, text("expression"), !["watch", "hover"].contains(&text("context")))?)
            }
            "exceptionInfo" => match &stop()?.reason {
                StopReason::Error(error) => {
                    json!({ "exceptionId": "error", "description": error.brief(), "breakMode": "unhandled" })
                }
                _ => return Err(Diagnostic::error("the game did not stop at an error")),
            },
            _ if resume_of(command).is_some() => stop().map(|_| Value::Null)?,
            _ => return Err(Diagnostic::error(format!("Orrery does not know the request `{command}`"))),
        })
    }
}

impl Frontend for Client {
    fn poll(&self, debugger: &Debugger) {
        while self.serve(Duration::ZERO, None).is_some() {}
        self.configure(debugger);
    }

    fn stopped(&self, debugger: &Debugger, stop: &Stop) -> Resume {
        let (reason, text) = match &stop.reason {
            StopReason::Breakpoint => ("breakpoint", None),
            StopReason::Step => ("step", None),
            StopReason::Pause => ("pause", None),
            StopReason::Entry => ("entry", None),
            StopReason::Error(error) => ("exception", Some(&error.message)),
        };
        let description = format!("Stopped in tick {}", stop.tick());
        let mut body =
            json!({ "reason": reason, "description": description, "threadId": THREAD, "allThreadsStopped": true });
        text.into_iter().for_each(|text| body["text"] = text.as_str().into());
        self.wire.send_event("stopped", body);
        while !self.wants_end.get() {
            let mut patience = Duration::MAX;
            if let Some(window) = &mut *self.window.borrow_mut() {
                // The pointer is the editor's while the game stands still.
                (window.view().mode, patience) = (WindowMode::default(), Duration::from_millis(10));
                if window.pump().is_closed {
                    self.end(false);
                }
            }
            while let Some(resume) = self.serve(patience, Some(stop)).filter(|_| !self.wants_end.get()) {
                if let Some(resume) = resume {
                    self.configure(debugger);
                    return resume;
                }
            }
        }
        Resume::Continue
    }

    fn log(&self, text: &str) {
        self.show("console", text);
    }
}

/// What the game puts out goes to the editor, since standard output carries the protocol.
impl Console for Client {
    fn print(&self, line: &[u8]) {
        if self.debugger.borrow().upgrade().is_none_or(|debugger| !debugger.is_travelling()) {
            self.show("stdout", &String::from_utf8_lossy(line));
        }
    }

    fn log(&self, diagnostic: &Diagnostic) {
        if self.debugger.borrow().upgrade().is_none_or(|debugger| !debugger.is_travelling()) {
            self.show("stderr", &diagnostic.to_string());
        }
    }
}
