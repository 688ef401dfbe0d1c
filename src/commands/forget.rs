//! `querent forget`

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ArgGroup;
use querent_answering::InterviewId;
use querent_asking::open_store;
use querent_core::{Millis, text};
use querent_store::{Forgotten, Scope};
use querent_system::{clock, paths};

use crate::output;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("scope").required(true).multiple(true))]
pub struct Options {
    /// One interview
    #[arg(group = "scope", value_parser = crate::machines::local_id)]
    id: Option<InterviewId>,
    /// Every interview of this project, or of the one at FOLDER
    #[arg(long, group = "scope", value_name = "FOLDER", num_args = 0..=1, default_missing_value = ".")]
    project: Option<PathBuf>,
    /// Every interview that was last touched before this day, such as 2026-01-20
    #[arg(long, group = "scope", value_name = "DATE", value_parser = day)]
    before: Option<Millis>,
    /// Print the ids, and delete nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let store = open_store()?;
    let had_traces = store.has_traces() && !options.dry_run;
    // The run that left an interview's traces has deleted it already.
    if let Some(id) = options.id.as_ref().filter(|id| !(had_traces && store.has_traces_of(id))) {
        store.ensure_exists(id)?;
    }
    // A project that has been deleted can still be forgotten.
    let located = |folder: &PathBuf| folder.canonicalize().or_else(|_| std::path::absolute(folder));
    let project = options.project.as_ref().map(located).transpose()?;
    let project = project.map(|folder| match folder.exists() {
        true => paths::project_of(&folder),
        false => folder.components().collect::<PathBuf>().to_string_lossy().into_owned(),
    });
    let scope = Scope { id: options.id.clone(), project, before: options.before };
    let Forgotten { ids, awaited, left_behind } =
        if options.dry_run { store.to_forget(&scope)? } else { store.forget(&scope)? };
    if options.dry_run {
        ids.iter().try_for_each(|id| output::print(id))?;
    } else if had_traces && ids.is_empty() && left_behind.is_empty() {
        output::print("Erased the traces that an earlier `forget` had left.")?;
    } else {
        output::print(&format!("Forgot {}.", text::count(ids.len(), "interview")))?;
    }
    let awaited = awaited.iter().map(|id| format!("{id}: an agent is waiting for it"));
    let kept: Vec<String> = awaited.chain(left_behind).map(|it| format!("\n- {it}")).collect();
    if !kept.is_empty() {
        bail!("not deleted:{}", kept.concat());
    }
    Ok(())
}

fn day(date: &str) -> Result<Millis, &'static str> {
    clock::start_of(date).ok_or("expected a day such as 2026-01-20")
}
