//! The Debug Adapter Protocol's messages, on standard input and output.

use std::cell::Cell;
use std::io::{BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};

use orrery_content::Result;
use serde_json::{Value, json};

/// No request comes near so many bytes, nor a line of a header so many.
const MAX_MESSAGE: u64 = 16 << 20;
const MAX_HEADER_LINE: u64 = 1 << 10;

pub struct Request {
    seq: Value,
    pub command: String,
    pub arguments: Value,
}

pub struct Wire {
    /// It is disconnected once the client has gone, or has sent what is not a message.
    pub requests: Receiver<Request>,
    sent: Cell<u64>,
}

fn read_message(input: &mut impl BufRead) -> Option<Value> {
    let mut length = None;
    loop {
        let mut line = String::new();
        input.by_ref().take(MAX_HEADER_LINE).read_line(&mut line).ok().filter(|&read| read > 0)?;
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            Some(_) => {}
            None => break,
        }
    }
    serde_json::from_reader(input.take(length.filter(|&length| length <= MAX_MESSAGE)?)).ok()
}

impl Wire {
    /// Starts to read requests, on a thread of its own.
    pub fn open() -> Self {
        let (sender, requests) = mpsc::channel();
        std::thread::spawn(move || {
            let mut input = std::io::stdin().lock();
            let mut messages =
                std::iter::from_fn(|| read_message(&mut input)).filter(|message| message["type"] == "request");
            messages.try_for_each(|mut message| {
                let command = message["command"].as_str().unwrap_or_default().to_owned();
                sender.send(Request { seq: message["seq"].take(), command, arguments: message["arguments"].take() })
            })
        });
        Self { requests, sent: Cell::new(0) }
    }

    pub fn respond(&self, Request { seq, command, .. }: &Request, outcome: Result<Value>) {
        let mut response =
            json!({ "type": "response", "request_seq": seq, "command": command, "success": outcome.is_ok() });
        match outcome {
            Ok(body) => response["body"] = body,
            Err(error) => response["message"] = error.brief().into(),
        }
        self.send(response);
    }

    pub fn send_event(&self, event: &str, body: Value) {
        self.send(json!({ "type": "event", "event": event, "body": body }));
    }

    /// A client that has gone is noticed by its requests' ending.
    fn send(&self, mut message: Value) {
        self.sent.update(|sent| sent + 1);
        message["seq"] = self.sent.get().into();
        let (text, mut output) = (message.to_string(), std::io::stdout().lock());
        write!(output, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| output.flush()).ok();
    }
}
