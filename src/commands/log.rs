//! `querent log`

use anyhow::Result;
use querent_answering::{Answering, PastDecision, Search};
use querent_asking::open_store;
use querent_config::folders;
use querent_core::Millis;
use querent_core::text::{self, literal_markdown, one_line};
use querent_system::{clock, console, paths};

use crate::output;

#[derive(clap::Args)]
pub struct Options {
    /// Keep the decisions whose question, answer, note or title holds all of these
    words: Vec<String>,
    /// Keep those since a day, such as 2026-01-20, or of the last 30m, 12h, 2d or 3w
    #[arg(long, value_name = "WHEN", value_parser = since)]
    since: Option<Millis>,
    /// Search every project, not only this one
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print Markdown
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print at most this many, the newest first
    #[arg(long, short = 'n', value_name = "COUNT", default_value_t = 100)]
    limit: u32,
}

pub fn run(options: &Options) -> Result<()> {
    let project = if options.all { None } else { Some(paths::project_of(&folders::current()?)) };
    let search =
        Search { words: options.words.join(" "), project, limit: options.limit.saturating_add(1) };
    let listing = open_store()?.search(&search)?;
    listing.damage_note().inspect(|note| console::warn(note));
    let mut found = listing.items;
    // The newest come first, so the limit has cut off none that this would keep.
    found.retain(|it| options.since.is_none_or(|since| it.sent.at >= since));
    let has_more = found.len() > options.limit as usize;
    found.truncate(options.limit as usize);
    if options.json {
        output::print_json(&found)?;
    } else if found.is_empty() && !has_more {
        let wider = if options.all { "" } else { " in this project; --all searches every project" };
        let recent = if options.since.is_some() { " since then" } else { "" };
        console::tell(&format!("No decision was found{recent}{wider}."));
    } else {
        let groups = found.chunk_by(|a, b| (&a.interview, &a.date) == (&b.interview, &b.date));
        let groups: Vec<String> = groups.map(|group| written(group, options)).collect();
        output::print(&groups.join("\n\n"))?;
    }
    if has_more {
        console::tell(&format!("These are the newest {}; --limit shows more.", options.limit));
    }
    Ok(())
}

fn since(written: &str) -> Result<Millis, &'static str> {
    let ago = clock::duration(written).map(|duration| clock::now() - duration);
    ago.or_else(|| clock::start_of(written))
        .ok_or("expected a day such as 2026-01-20, or a duration such as 30m, 12h, 2d or 3w")
}

/// The decisions of one interview on one day, in the order in which they were made.
fn written(group: &[PastDecision], options: &Options) -> String {
    let plain = |words: &str| one_line(&text::clean(words));
    let PastDecision { interview, title, project, host, date, .. } = &group[0];
    let interview = interview.to_string();
    let project = Some(project).filter(|_| options.all);
    let parts = [Some(date), title.as_ref(), project, Some(host), Some(&interview)];
    let heading = plain(&parts.into_iter().flatten().cloned().collect::<Vec<_>>().join(" · "));
    let decisions = group.iter().rev().map(|PastDecision { sent, earlier, .. }| {
        let (question, answer) = (plain(&sent.answer.question), sent.answer.summary());
        let comments = sent.answer.content.comments.iter().flatten();
        let comments =
            comments.map(|it| format!("{}: {}", it.place.in_words(), text::quote(&it.text)));
        let changes = earlier
            .iter()
            .rev()
            .map(|it| format!("changed from: {}", it.answer.summary_without_mark()));
        let changes = comments.chain(changes);
        if options.markdown {
            let changes: String =
                changes.map(|it| format!("\n  - {}", literal_markdown(&it))).collect();
            return format!(
                "\n- **{}** {}{changes}",
                literal_markdown(&question),
                literal_markdown(&answer)
            );
        }
        let changes: String = changes.map(|it| format!("\n    {it}")).collect();
        format!("\n  {question}\n    {answer}{changes}")
    });
    let heading = match options.markdown {
        true => format!("## {}\n", literal_markdown(&heading)),
        false => heading,
    };
    let notes = group[0].interview_notes.iter().map(|note| match options.markdown {
        true => format!("\n- Note on the whole: {}", literal_markdown(&text::quote(note))),
        false => format!("\n  Note on the whole: {}", text::quote(note)),
    });
    decisions.chain(notes).fold(heading, |all, line| all + &line)
}
