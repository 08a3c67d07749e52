//! `orrery check`.

use orrery_content::{Request, Result};

use crate::output;

/// Returns the exit status. A pack that cannot load is a finding too, unless there is no such pack.
pub fn run(request: &Request) -> Result<u8> {
    let findings = match request.open().and_then(orrery_api::check::findings) {
        Err(error) if !request.pack.exists() && error.location.is_none() => return Err(error),
        found => found.unwrap_or_else(|error| vec![error]),
    };
    findings.iter().for_each(output::tell);
    output::say(&match findings.len() {
        0 => "no problems found".to_owned(),
        1 => "1 problem found".to_owned(),
        count => format!("{count} problems found"),
    });
    Ok((!findings.is_empty()).into())
}
