//! Past decisions: keeping their index, searching it, and finding a question's previous answer.

use std::collections::HashMap;
use std::sync::Arc;

use querent_core::{
    AnswerReport, AnswerStatus, Entry, Interview, InterviewMeta, Millis, PreviousAnswer, Question,
};
use rusqlite::{Connection, OptionalExtension, Row, named_params, params};
use serde::Serialize;

use crate::{Listing, Record, Result, Store, clock, digest, rows};

/// The start of a long answer is enough to find it by.
const MOST_WORDS: usize = 16_000;
/// A short word that starts more trigrams than this is common, and a scan soon finds enough of it.
const MOST_TRIGRAMS: usize = 64;

/// Serialised, this is an item of `querent log --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Remembered {
    pub interview: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub project: String,
    pub host: String,
    pub at: Millis,
    pub date: String,
    #[serde(flatten)]
    pub answer: AnswerReport,
}

impl Store {
    /// The latest decisions that hold every one of `words`, newest first.
    pub fn decisions(
        &self,
        words: &str,
        project: Option<&str>,
        most: u32,
    ) -> Result<Listing<Remembered>> {
        let mut reach = most;
        loop {
            let reads = self.search(words, project, reach)?;
            let is_all = reads.len() < reach as usize;
            let mut found = Listing::of(reads)?;
            if is_all || found.records.len() >= most as usize {
                found.records.truncate(most as usize);
                return Ok(found);
            }
            // Damaged ones took the places of some.
            reach = reach.saturating_mul(2);
        }
    }

    fn search(
        &self,
        words: &str,
        project: Option<&str>,
        most: u32,
    ) -> Result<Vec<Result<Remembered>>> {
        let (words, place) = (words.to_lowercase(), project.map(short_digest));
        let (long, short): (Vec<&str>, Vec<&str>) =
            words.split_whitespace().partition(|word| word.chars().count() >= 3);
        let phrase = |column, text: &str| format!("{column}: \"{}\"", text.replace('"', "\"\""));
        let mut phrases: Vec<String> = long.iter().map(|word| phrase("words", word)).collect();
        for word in &short {
            let trigrams = self.trigrams_starting(word)?;
            let any: Vec<String> = trigrams.iter().map(|it| phrase("words", it)).collect();
            match any.len() {
                0 => return Ok(Vec::new()),
                1..=MOST_TRIGRAMS => phrases.push(format!("({})", any.join(" OR "))),
                _ => {}
            }
        }
        let scans = phrases.is_empty();
        phrases.extend(place.iter().map(|it| phrase("place", it)));
        // Every source names every parameter, and yields its rows newest first without a sort.
        let source = match (scans, &place) {
            (false, _) => {
                "decision_words JOIN decisions AS it ON it.number = decision_words.rowid \
                WHERE decision_words MATCH :phrases AND :place IS :place"
            }
            (true, Some(_)) => "decisions AS it WHERE it.place = :place AND :phrases IS :phrases",
            (true, None) => "decisions AS it WHERE :place IS NULL AND :phrases IS :phrases",
        };
        let order = if scans { "it.number" } else { "decision_words.rowid" };
        let mut query = self.db.prepare(&format!(
            "SELECT found.at, id, brief, project, host, live IS NOT NULL AS live, question, response
             FROM (SELECT it.* FROM {source}
                   AND NOT EXISTS (SELECT 1 FROM json_each(:short) WHERE instr(it.words, value) = 0)
                   ORDER BY {order} DESC LIMIT :most) AS found
             JOIN entries USING (interview, position)
             JOIN interviews ON interviews.number = found.interview
             ORDER BY found.number DESC"
        ))?;
        let (phrases, short) = (phrases.join(" AND "), serde_json::to_string(&short)?);
        let values =
            named_params![":phrases": phrases, ":place": place, ":short": short, ":most": most];
        let read = |row: &Row<'_>| remembered(row).or_else(|why| Err(why.within(row.get("id")?)));
        Ok(query.query_and_then(values, read)?.collect())
    }

    /// How the index finds a word of one or two characters, as most are in Chinese.
    fn trigrams_starting(&self, word: &str) -> Result<Vec<String>> {
        let mut next =
            self.db.prepare_cached("SELECT term FROM decision_trigrams WHERE term >= ? LIMIT 1")?;
        let mut found: Vec<String> = Vec::new();
        while found.len() <= MOST_TRIGRAMS {
            let from = found.last().map_or(word.to_owned(), |last| format!("{last}\u{1}"));
            match next.query_row([from], |row| row.get::<_, String>(0)).optional()? {
                Some(trigram) if trigram.starts_with(word) => found.push(trigram),
                _ => break,
            }
        }
        Ok(found)
    }
}

/// Brings the index in line with `after`, which `record` is about to become.
pub fn index(db: &Connection, record: &Record, after: &Interview, now: Millis) -> Result<()> {
    let (old, new) = (record.interview.decisions(), after.decisions());
    for (position, _) in old.iter().filter(|decision| !new.contains(decision)) {
        db.prepare_cached("DELETE FROM decisions WHERE interview = ? AND position = ?")?
            .execute([record.number, *position as i64])?;
    }
    for (position, answer) in new.iter().filter(|decision| !old.contains(decision)) {
        let question = after.entries[*position].as_asked();
        let (place, words) = (short_digest(&record.project), words_of(after, question, answer));
        db.prepare_cached(
            "INSERT OR IGNORE INTO decisions (interview, position, at, place, gist, words)
             VALUES (?, ?, ?, ?, ?, ?)",
        )?
        .execute(params![
            record.number,
            *position as i64,
            now,
            place,
            gist(question),
            words
        ])?;
    }
    Ok(())
}

/// Looked up on every load and never stored, so that what is forgotten stops showing.
pub fn previous_answers(
    db: &Connection,
    number: i64,
    project: &str,
    interview: &Interview,
) -> Result<Arc<HashMap<String, PreviousAnswer>>> {
    let mut found = HashMap::new();
    if !interview.is_open() {
        return Ok(Arc::new(found));
    }
    let mut query = db.prepare_cached(
        "SELECT at, question, response FROM decisions JOIN entries USING (interview, position)
         WHERE gist = ? AND place = ? AND interview != ? ORDER BY number DESC LIMIT 1",
    )?;
    let place = short_digest(project);
    for question in interview.entries.iter().map(Entry::as_asked) {
        // Damage there is another interview's, and must not cost this one.
        if let Some(row) = query.query(params![gist(question), place, number])?.next()?
            && let Ok(entry) = rows::entry(row)
        {
            let mut content = AnswerReport::decided(&entry).content;
            content.note = None;
            found.insert(
                question.id.clone(),
                PreviousAnswer { date: clock::date(row.get("at")?), content },
            );
        }
    }
    Ok(Arc::new(found))
}

fn remembered(row: &Row<'_>) -> Result<Remembered> {
    let (entry, at) = (rows::entry(row)?, row.get("at")?);
    let brief: InterviewMeta = serde_json::from_str(&row.get::<_, String>("brief")?)?;
    let answer = match row.get("live")? {
        true => AnswerReport::sent(&entry, AnswerStatus::Answered),
        false => AnswerReport::decided(&entry),
    };
    Ok(Remembered {
        interview: row.get("id")?,
        title: brief.title,
        project: row.get("project")?,
        host: row.get("host")?,
        at,
        date: clock::date(at),
        answer,
    })
}

fn words_of(interview: &Interview, question: &Question, answer: &AnswerReport) -> String {
    let content = &answer.content;
    let number = content.number.as_ref().map(ToString::to_string);
    let chosen = content.selected.iter().flatten();
    let chosen = chosen.flat_map(|it| [Some(&it.label), Some(&it.value), it.note.as_ref()]);
    let others = [
        &interview.meta.title,
        &question.header,
        &question.section,
        &number,
        &content.note,
        &content.text,
    ];
    let parts = [Some(&question.text)].into_iter().chain(chosen).chain(others.map(Option::as_ref));
    let all: Vec<&str> = parts.flatten().map(String::as_str).collect();
    // With two characters after it, the last one too starts a trigram.
    all.join("\n").chars().take(MOST_WORDS).collect::<String>().to_lowercase() + "\n\n"
}

fn gist(question: &Question) -> String {
    short_digest(&question.gist())
}

fn short_digest(text: &str) -> String {
    digest(text.as_bytes())[..16].to_owned()
}
