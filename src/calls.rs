//! The way in for every door: reading a call from a file, and finding the interview that it is for.

use std::io::Read;
use std::path::Path;

use anyhow::Result;
use querent_core::{Call, Interview, limits};
use querent_store::{Asker, Error};

use crate::exit::bad_input;
use crate::hosts::identity;
use crate::live::Receipt;
use crate::session::{Session, Wake};
use crate::settings::Settings;
use crate::{folders, now, snapshots};

/// `-` is standard input.
pub fn read(file: &Path) -> Result<Call> {
    if snapshots::is_snapshot(file) {
        return snapshots::revive(file);
    }
    let unreadable = |error| bad_input(format!("cannot read {}: {error}", file.display()));
    let source: Box<dyn Read> = if file == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(file).map_err(unreadable)?)
    };
    // One byte past the limit is enough for the reader to refuse it.
    let mut bytes = Vec::new();
    source.take(limits::REQUEST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(querent_core::read(&bytes)?)
}

/// Starts, joins or adds to the interview that a call is for. With `asks_itself`, this process has
/// a surface, and can ask even if the store cannot be used.
pub fn take(
    call: Call,
    asker: &Asker,
    asks_itself: bool,
    settings: &Settings,
    wake: impl Wake,
) -> Result<(Session, Option<Receipt>)> {
    let author = identity::author(asker);
    let Some(id) = &call.request.interview else {
        let mut interview = Interview::new(call, settings.policy, now());
        interview.credit_to(author.as_deref().filter(|_| interview.is_live()));
        let receipt = interview.is_live().then(|| Receipt {
            asked: interview.entries.iter().map(|entry| entry.question.id.clone()).collect(),
            withdrawn: Vec::new(),
            repairs: interview.meta.repairs.clone(),
            ends: false,
        });
        return Ok((Session::ask(asker, interview, asks_itself, settings, wake)?, receipt));
    };
    let store = folders::open_store()?;
    let keywords = &settings.converge_keywords;
    let (record, done) = match store.amend(id, &call.request, author.as_deref(), keywords, now()) {
        Err(Error::Refused(refusal)) => return Err(refusal.into()),
        amended => amended?,
    };
    let session = Session::collect(store, record, settings, wake);
    let ends = call.request.plan.is_some();
    if ends {
        session.keep_copies();
    }
    let withdrawn = call.request.withdraw.iter().map(|it| it.id.clone()).collect();
    let repairs = [call.repairs, done.repairs].concat();
    Ok((session, Some(Receipt { asked: done.asked, withdrawn, repairs, ends })))
}
